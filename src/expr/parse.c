/* CEL's grammar, with a function for each production. Each returns NULL after a mistake. */
#include "base/suggest.h"
#include "expr/compiler.h"
#include "expr/function.h"

typedef struct {
    const char *symbol;
    Op op;
    int level; /* a higher one binds more tightly */
} Infix;

static const Infix infixes[] = {
    {"||", OP_OR, 1},    {"&&", OP_AND, 2},      {"==", OP_EQUAL, 3},   {"!=", OP_UNEQUAL, 3},
    {"<", OP_LESS, 3},   {"<=", OP_AT_MOST, 3},  {">", OP_GREATER, 3},  {">=", OP_AT_LEAST, 3},
    {"in", OP_IN, 3},    {"+", OP_ADD, 4},       {"-", OP_SUBTRACT, 4}, {"*", OP_MULTIPLY, 5},
    {"/", OP_DIVIDE, 5}, {"%", OP_REMAINDER, 5},
};

typedef enum { ALL, EXISTS, EXISTS_ONE, EXISTS_ONE_CAMEL, MAP, FILTER, HAS } Macro;

static const char *const macros[] = {"all", "exists", "exists_one", "existsOne",
                                     "map", "filter", "has"};

static ExprNode *parse_expression(CelCompiler *compiler);

static CelToken token_after(CelCompiler *compiler, const CelToken *token) {
    size_t end = (size_t)(token->source.data - compiler->source.data) + token->source.length;
    return cel_token(text_from(compiler->source, end), compiler->arena);
}

static void advance(CelCompiler *compiler) {
    compiler->end = compiler->token.source.data + compiler->token.source.length;
    compiler->token = token_after(compiler, &compiler->token);
}

static const char *here(const CelCompiler *compiler) {
    return compiler->token.source.data;
}

static bool is_symbol(const CelToken *token, const char *symbol) {
    return token->kind == CEL_SYMBOL && text_is(token->source, symbol);
}

static bool take(CelCompiler *compiler, const char *symbol) {
    bool found = is_symbol(&compiler->token, symbol);
    if (found)
        advance(compiler);
    return found;
}

static ExprNode *fail_expected(CelCompiler *compiler, const char *wanted) {
    const CelToken *token = &compiler->token;
    if (token->kind == CEL_MISTAKE)
        return cel_fail(compiler, here(compiler), "%s", token->mistake);
    if (text_equal_folded(token->source, TEXT("and")) ||
        text_equal_folded(token->source, TEXT("or")))
        return cel_fail(compiler, here(compiler), "write && for \"and\", and || for \"or\"");
    CelToken next = token_after(compiler, token);
    if ((text_is(token->source, "not") || is_symbol(token, "!")) && is_symbol(&next, "in"))
        return cel_fail(compiler, here(compiler), "write !(x in list)");
    return cel_fail(compiler, here(compiler), "expected %s", wanted);
}

static bool expect(CelCompiler *compiler, const char *symbol) {
    return take(compiler, symbol) ||
           fail_expected(compiler, arena_printf(compiler->arena, "\"%s\"", symbol).data);
}

/* False if `operand` is NULL. */
static bool add(CelCompiler *compiler, ExprNode *node, ExprNode *operand) {
    if (operand)
        *ARENA_PUSH(compiler->arena, node->operands, node->count) = operand;
    return operand;
}

/* `first` may be NULL. */
static ExprNode *begin(CelCompiler *compiler, Op op, ExprNode *first) {
    ExprNode *node = ARENA_NEW(compiler->arena, ExprNode);
    node->op = op;
    add(compiler, node, first);
    return node;
}

/* The node's source runs from `start` to the last token taken. */
static ExprNode *finish(CelCompiler *compiler, ExprNode *node, const char *start) {
    node->source = (Text){start, (size_t)(compiler->end - start)};
    return cel_check_node(compiler, node);
}

static ExprNode *constant(CelCompiler *compiler, Value value, const char *start) {
    ExprNode *node = begin(compiler, OP_CONSTANT, NULL);
    node->constant = value;
    return finish(compiler, node, start);
}

/* items = [item {"," item} [","]] closer, where a map's item is expression ":" expression */
static ExprNode *parse_items(CelCompiler *compiler, ExprNode *node, const char *closer,
                             const char *start) {
    while (!take(compiler, closer)) {
        if (!add(compiler, node, parse_expression(compiler)))
            return NULL;
        if (node->op == OP_MAP &&
            !(expect(compiler, ":") && add(compiler, node, parse_expression(compiler))))
            return NULL;
        if (!is_symbol(&compiler->token, closer) && !take(compiler, ","))
            return fail_expected(compiler,
                                 arena_printf(compiler->arena, "\",\" or \"%s\"", closer).data);
    }
    return finish(compiler, node, start);
}

static bool at_loop_variable(CelCompiler *compiler) {
    CelToken next = token_after(compiler, &compiler->token);
    return compiler->token.kind == CEL_WORD && is_symbol(&next, ",");
}

/* variable = WORD "," */
static bool parse_loop_variable(CelCompiler *compiler, const ExprNode *range) {
    if (!at_loop_variable(compiler))
        return fail_expected(compiler, "a name for each element, as in all(x, x > 0)");
    if (compiler->local_count == EXPR_MOST_LOCALS)
        return cel_fail(compiler, here(compiler), "loops are nested too deeply");
    Kind kinds = range->kinds == KIND_JSON ? KIND_JSON : KIND_ANY;
    compiler->locals[compiler->local_count++] = (Local){compiler->token.source, kinds};
    advance(compiler);
    return take(compiler, ",");
}

/* The rest of map(x, value), map(x, test, value) or filter(x, test), after the first expression. */
static bool complete_collect(CelCompiler *compiler, ExprNode *loop, Macro macro) {
    if (macro == FILTER) {
        ExprNode *element = begin(compiler, OP_LOCAL, NULL);
        cel_resolve(compiler, element, compiler->locals[loop->index].name);
        return add(compiler, loop, finish(compiler, element, compiler->end));
    }
    if (take(compiler, ","))
        return add(compiler, loop, parse_expression(compiler));
    add(compiler, loop, loop->operands[1]);
    loop->operands[1] =
        constant(compiler, (Value){.kind = KIND_BOOL, .truth = true}, compiler->end);
    return true;
}

/* loop = variable [variable] expression ["," expression] ")" */
static ExprNode *parse_loop(CelCompiler *compiler, Macro macro, ExprNode *range,
                            const char *start) {
    static const Op ops[] = {OP_ALL,        OP_EXISTS,  OP_EXISTS_ONE,
                             OP_EXISTS_ONE, OP_COLLECT, OP_COLLECT};
    ExprNode *loop = begin(compiler, ops[macro], range);
    loop->index = compiler->local_count;
    if (!parse_loop_variable(compiler, range))
        return NULL;
    loop->binds_two = loop->op != OP_COLLECT && at_loop_variable(compiler);
    if ((loop->binds_two && !parse_loop_variable(compiler, range)) ||
        !add(compiler, loop, parse_expression(compiler)) ||
        (loop->op == OP_COLLECT && !complete_collect(compiler, loop, macro)) ||
        !expect(compiler, ")"))
        return NULL;
    compiler->local_count = loop->index;
    return finish(compiler, loop, start);
}

/* has = expression ")", where the expression ends by selecting a member */
static ExprNode *parse_has(CelCompiler *compiler, const char *start) {
    const char *argument = here(compiler);
    ExprNode *node = parse_expression(compiler);
    if (!node || !expect(compiler, ")"))
        return NULL;
    if (node->op != OP_SELECT)
        return cel_fail(compiler, argument, "has() takes a member, as in has(self.name)");
    node->op = OP_HAS;
    return finish(compiler, node, start);
}

static Text nearest_function(Text name) {
    Text nearest = function_suggest(name);
    return nearest.data ? nearest : suggest_among(name, macros, COUNT_OF(macros));
}

/* What follows `name(`. `receiver` may be NULL. */
static ExprNode *parse_call(CelCompiler *compiler, Text name, ExprNode *receiver,
                            const char *start) {
    int macro = text_index(name, macros, COUNT_OF(macros));
    if (macro == HAS && !receiver)
        return parse_has(compiler, start);
    if (macro >= 0 && (macro == HAS || !receiver))
        return cel_fail(compiler, name.data, "write %s",
                        receiver ? "has(self.name)"
                                 : "the list first, as in self.items.all(x, x > 0)");
    if (macro >= 0)
        return parse_loop(compiler, (Macro)macro, receiver, start);
    if (!receiver && text_is(name, "now"))
        return cel_fail(compiler, name.data, "now is a variable; write it without ()");
    ExprNode *call = begin(compiler, OP_CALL, receiver);
    if (!(call->function = function_named(name)))
        return cel_fail_unknown(compiler, name.data, "function", name, nearest_function(name));
    return parse_items(compiler, call, ")", start);
}

/* CEL's libraries, of which some functions are here. */
static bool is_library(Text word) {
    static const char *const libraries[] = {"base64",   "cel",   "lists", "math",
                                            "optional", "regex", "sets",  "strings"};
    return text_index(word, libraries, COUNT_OF(libraries)) >= 0;
}

/* Takes a word, and those after it if together they are a name such as math.abs. */
static Text take_name(CelCompiler *compiler) {
    Text word = compiler->token.source;
    advance(compiler);
    if (cel_is_bound(compiler, word))
        return word;
    CelToken dot = compiler->token;
    for (int words = 1; words < 3 && is_symbol(&dot, "."); words++) {
        CelToken last = token_after(compiler, &dot);
        Text name = {word.data, (size_t)(last.source.data - word.data) + last.source.length};
        dot = token_after(compiler, &last);
        if (type_named(name) || (is_library(word) && is_symbol(&dot, "("))) {
            compiler->token = last;
            advance(compiler);
            return name;
        }
    }
    return word;
}

/* primary = LITERAL | name ["(" call] | "(" expression ")" | "[" items | "{" items */
static ExprNode *parse_primary(CelCompiler *compiler) {
    const char *start = here(compiler);
    if (compiler->token.kind == CEL_LITERAL) {
        Value value = compiler->token.value;
        advance(compiler);
        return constant(compiler, value, start);
    }
    if (compiler->token.kind == CEL_WORD) {
        Text name = take_name(compiler);
        if (take(compiler, "("))
            return parse_call(compiler, name, NULL, start);
        ExprNode *node = cel_resolve(compiler, begin(compiler, OP_CONSTANT, NULL), name);
        return node ? finish(compiler, node, start) : NULL;
    }
    if (take(compiler, "["))
        return parse_items(compiler, begin(compiler, OP_LIST, NULL), "]", start);
    if (take(compiler, "{"))
        return parse_items(compiler, begin(compiler, OP_MAP, NULL), "}", start);
    if (!take(compiler, "("))
        return fail_expected(compiler, "a value");
    ExprNode *inner = parse_expression(compiler);
    return inner && expect(compiler, ")") ? inner : NULL;
}

static ExprNode *begin_selection(CelCompiler *compiler, ExprNode *from) {
    ExprNode *node = begin(compiler, OP_SELECT, from);
    node->optional = take(compiler, "?") || from->kinds & KIND_NONE;
    return node;
}

/* dotted = ["?"] WORD | WORD "(" call */
static ExprNode *parse_dotted(CelCompiler *compiler, ExprNode *from, const char *start) {
    bool may_call = !is_symbol(&compiler->token, "?");
    ExprNode *node = begin_selection(compiler, from);
    CelToken name = compiler->token;
    if (name.kind != CEL_QUOTED_WORD) {
        /* A member may be called `in` or `null`. */
        if (name.kind != CEL_WORD && !(name.source.length && is_letter(name.source.data[0])))
            return fail_expected(compiler, "a member's name");
        set_string(&name.value, name.source);
    }
    advance(compiler);
    if (may_call && take(compiler, "("))
        return parse_call(compiler, name.source, from, start);
    add(compiler, node, constant(compiler, name.value, name.source.data));
    return finish(compiler, node, start);
}

/* index = ["?"] expression "]" */
static ExprNode *parse_index(CelCompiler *compiler, ExprNode *from, const char *start) {
    ExprNode *node = begin_selection(compiler, from);
    bool whole = add(compiler, node, parse_expression(compiler)) && expect(compiler, "]");
    return whole ? finish(compiler, node, start) : NULL;
}

/* member = primary {"." dotted | "[" index} */
static ExprNode *parse_member(CelCompiler *compiler) {
    const char *start = here(compiler);
    ExprNode *node = parse_primary(compiler);
    while (node) {
        if (take(compiler, "."))
            node = parse_dotted(compiler, node, start);
        else if (take(compiler, "["))
            node = parse_index(compiler, node, start);
        else
            break;
    }
    return node;
}

static ExprNode *parse_deeper(CelCompiler *compiler, ExprNode *production(CelCompiler *)) {
    if (++compiler->depth > EXPR_MOST_DEPTH)
        return cel_fail(compiler, here(compiler), "the expression is nested too deeply");
    ExprNode *node = production(compiler);
    compiler->depth--;
    return node;
}

/* unary = ("!" | "-") unary | member */
static ExprNode *parse_unary(CelCompiler *compiler) {
    const char *start = here(compiler);
    bool is_not = take(compiler, "!");
    if (!is_not && !take(compiler, "-"))
        return parse_member(compiler);
    ExprNode *node = begin(compiler, is_not ? OP_NOT : OP_NEGATE, NULL);
    bool whole = add(compiler, node, parse_deeper(compiler, parse_unary));
    return whole ? finish(compiler, node, start) : NULL;
}

static const Infix *take_infix(CelCompiler *compiler, int lowest_level) {
    for (size_t i = 0; i < COUNT_OF(infixes); i++)
        if (infixes[i].level >= lowest_level && take(compiler, infixes[i].symbol))
            return &infixes[i];
    return NULL;
}

/* binary = unary {INFIX binary}. A chain of && or || is one node, so that it has no depth. */
static ExprNode *parse_binary(CelCompiler *compiler, int lowest_level) {
    const char *start = here(compiler);
    ExprNode *left = parse_unary(compiler);
    for (const Infix *infix; left && (infix = take_infix(compiler, lowest_level));) {
        ExprNode *node = begin(compiler, infix->op, left);
        do {
            if (!add(compiler, node, parse_binary(compiler, infix->level + 1)))
                return NULL;
        } while ((node->op == OP_AND || node->op == OP_OR) && take(compiler, infix->symbol));
        left = finish(compiler, node, start);
    }
    return left;
}

/* conditional = binary ["?" expression ":" expression] */
static ExprNode *parse_conditional(CelCompiler *compiler) {
    const char *start = here(compiler);
    ExprNode *test = parse_binary(compiler, 0);
    if (!test || !take(compiler, "?"))
        return test;
    ExprNode *node = begin(compiler, OP_CONDITIONAL, test);
    bool whole = add(compiler, node, parse_expression(compiler)) && expect(compiler, ":") &&
                 add(compiler, node, parse_expression(compiler));
    return whole ? finish(compiler, node, start) : NULL;
}

static ExprNode *parse_expression(CelCompiler *compiler) {
    return parse_deeper(compiler, parse_conditional);
}

ExprNode *cel_parse(CelCompiler *compiler) {
    compiler->token = cel_token(compiler->source, compiler->arena);
    ExprNode *root = parse_expression(compiler);
    return !root || compiler->token.kind == CEL_END ? root : fail_expected(compiler, "an operator");
}
