/* Says why a rule failed, by running its parts again to find the one that decided. */
#include "base/suggest.h"
#include "expr/function.h"
#include "expr/loops.h"
#include "expr/place.h"
#include "json/pointer.h"
#include "json/write.h"

enum { SHOWN_VALUE = 60, SHOWN_SOURCE = 100, SHOWN_ALTERNATIVES = 4, LONGEST_LIMIT = 1024 };

typedef struct {
    Run *run;
    const Expr *expr;
    Arena *arena;
    Buffer message;
    const Json *place; /* so far */
    Value missing_key; /* below `place`; its kind is 0 if there is none */
    const Json *got, *limit;
} Explainer;

static void say(Explainer *explainer, const char *words) {
    buffer_add_string(&explainer->message, words);
}

/* On one line. */
static void say_source(Explainer *explainer, const ExprNode *node) {
    Text shown = text_clip(node->source, SHOWN_SOURCE);
    for (size_t i = 0; i < shown.length; i++)
        if (!is_space(shown.data[i]))
            buffer_add_byte(&explainer->message, shown.data[i]);
        else if (i && !is_space(shown.data[i - 1]))
            buffer_add_byte(&explainer->message, ' ');
    say(explainer, shown.length < node->source.length ? "…" : "");
}

/* NULL for a value that JSON cannot hold, or that repeats a part of the record very often. */
static const Json *tape_of(Explainer *explainer, const Value *value) {
    if (!value->node && value_weight(value) > RUN_MOST_MEMORY / TAPE_BYTES_PER_WEIGHT)
        return NULL;
    return value_to_json(value, explainer->arena);
}

/* The same, but it outlasts the run and the tables' rows. */
static const Json *lasting_tape_of(Explainer *explainer, const Value *value) {
    const Json *tape = tape_of(explainer, value);
    if (!tape || tape_holds(explainer->run->input->root, tape))
        return tape;
    return json_copy(tape, explainer->arena);
}

static void say_value(Explainer *explainer, const Value *value) {
    const Json *tape = tape_of(explainer, value);
    bool shortened;
    buffer_add(&explainer->message,
               tape ? json_abridge(tape, SHOWN_VALUE, &shortened, explainer->arena)
                    : kinds_name(value->kind, explainer->arena));
}

/* Whether it is date(), timestamp() or duration(), which give what the record says. */
static bool reads_time(const ExprNode *node) {
    return node->op == OP_CALL && !(node->kinds & ~(unsigned)KIND_TIME);
}

/* "the subtotal" for `self.subtotal`, and "the end" for `date(self.end)`. */
static void say_name(Explainer *explainer, const ExprNode *node) {
    const ExprNode *read = reads_time(node) ? node->operands[0] : node;
    if (node->op == OP_TABLE)
        say(explainer, "the table ");
    if (read->op == OP_SELECT && read->operands[0]->op == OP_VARIABLE &&
        read->operands[0]->index <= EXPR_ROOT && node_string(read->operands[1]).data) {
        say(explainer, "the ");
        buffer_add(&explainer->message, text_clip(node_string(read->operands[1]), SHOWN_SOURCE));
    } else {
        say_source(explainer, node);
    }
}

static void set_limit(Explainer *explainer, const Value *value) {
    if (value_weight(value) > LONGEST_LIMIT)
        return;
    const Json *limit = lasting_tape_of(explainer, value);
    if (limit && json_to_text(limit, explainer->arena).length <= LONGEST_LIMIT)
        explainer->limit = limit;
}

static void move_to(Explainer *explainer, const Json *place) {
    if (place)
        explainer->place = place;
}

static const Json *locate(Explainer *explainer, const ExprNode *node) {
    const Json *place = place_of(explainer->run, node, false);
    return place ? place : place_of(explainer->run, node, true);
}

static void move_to_absent(Explainer *explainer, const Json *within, const Value *key) {
    if (tape_holds(explainer->run->input->root, within)) {
        explainer->place = within;
        explainer->missing_key = *key;
    }
}

/* `self.?a.b.orValue(0)` is about the first of /a and /a/b that is absent, if one is. */
static void follow_optional(Explainer *explainer, const ExprNode *node) {
    if (node->op == OP_CALL && node->function->parameters[0] & KIND_NONE)
        node = node->operands[0];
    Value value, operands[2];
    if (!node->optional || !evaluate(explainer->run, node, &value) || value.kind != KIND_NONE)
        return;
    for (; node->optional && evaluate_operands(explainer->run, node, 2, operands);
         node = node->operands[0])
        if (operands[0].kind != KIND_NONE) {
            move_to_absent(explainer, operands[0].node, &operands[1]);
            return;
        }
}

/* Starts on "GOT WORDS LIMIT", with `side` as what is wrong. */
static void state(Explainer *explainer, const ExprNode *node, const Value values[2], size_t side,
                  const char *words) {
    const Json *place = place_of(explainer->run, node->operands[side], false);
    move_to(explainer, place ? place : locate(explainer, node));
    explainer->got = lasting_tape_of(explainer, &values[side]);
    const ExprNode *subject = node->operands[side];
    follow_optional(explainer, subject);
    say_value(explainer, &values[side]);
    /* The path alone would not say what a computed value is. */
    if (!values[side].node && subject->op != OP_CONSTANT && !reads_time(subject)) {
        say(explainer, ", which is ");
        say_source(explainer, subject);
        say(explainer, ",");
    }
    say(explainer, words);
}

static void say_limit(Explainer *explainer, const ExprNode *node, const Value *value) {
    set_limit(explainer, value);
    if (node->op != OP_CONSTANT) {
        say_name(explainer, node);
        say(explainer, ", ");
    }
    say_value(explainer, value);
}

/* The left side, unless only the right is the record's: `0 < self.qty`. */
static size_t side_at_fault(Run *run, const ExprNode *node) {
    return !place_of(run, node->operands[0], false) && place_of(run, node->operands[1], false);
}

/* How the side at fault stands to the other, and should not. */
static const char *wrong_order(Op op, bool truth, const Value values[2], size_t side) {
    static const char *const words[][4] = {
        {" is below ", " is above ", " is not above ", " is not below "},
        {" is before ", " is after ", " is not after ", " is not before "},
    };
    bool left_is_high = (op == OP_GREATER || op == OP_AT_LEAST) == truth;
    bool is_high = left_is_high == (side == 0);
    bool must_differ = (op == OP_LESS || op == OP_GREATER) != truth;
    return words[values[0].kind == KIND_TIMESTAMP][2 * must_differ + is_high];
}

static void explain_comparison(Explainer *explainer, const ExprNode *node, const Value values[2],
                               bool truth) {
    size_t side = side_at_fault(explainer->run, node);
    const char *words;
    if (node->op == OP_EQUAL || node->op == OP_UNEQUAL)
        words = truth == (node->op == OP_EQUAL) ? " must differ from " : " is not ";
    else
        words = wrong_order(node->op, truth, values, side);
    state(explainer, node, values, side, words);
    say_limit(explainer, node->operands[!side], &values[!side]);
}

static void explain_membership(Explainer *explainer, const ExprNode *node, const Value values[2],
                               bool truth) {
    const ExprNode *among = node->operands[1];
    if (side_at_fault(explainer->run, node)) {
        state(explainer, node, values, 1, truth ? " must not hold " : " does not hold ");
        say_limit(explainer, node->operands[0], &values[0]);
    } else if (among->op == OP_CONSTANT) {
        state(explainer, node, values, 0, truth ? " must not be one of " : " is not one of ");
        say_limit(explainer, among, &values[1]);
    } else {
        state(explainer, node, values, 0, truth ? " must not be in " : " is not in ");
        say_name(explainer, among);
        if (values[1].kind == KIND_LIST)
            set_limit(explainer, &values[1]);
    }
}

static void explain_search(Explainer *explainer, const ExprNode *node, const Value values[2],
                           bool truth) {
    /* In `text.contains(self.quote)` it is the quote that may be invented. */
    if (text_is(TEXT("contains"), node->function->name) &&
        place_of(explainer->run, node->operands[1], false)) {
        state(explainer, node, values, 1, truth ? " must not be in " : " is not in ");
        say_name(explainer, node->operands[0]);
        return;
    }
    state(explainer, node, values, 0, truth ? " must not " : " does not ");
    say(explainer, node->function->verb);
    say(explainer, " ");
    say_limit(explainer, node->operands[1], &values[1]);
}

/* Either the rule or the record may have misspelt it. */
static void say_near_member(Explainer *explainer, const Json *object, Text name) {
    if (!json_is(object, JSON_OBJECT))
        return;
    Suggestion suggestion = {.wrong = name};
    JSON_EACH_MEMBER (key, object)
        if (!expr_selects_member(explainer->expr, json_text(key)))
            suggest_offer(&suggestion, json_text(key));
    if (suggestion.nearest.data) {
        say(explainer, ", though it has ");
        json_write_string(&explainer->message, suggestion.nearest);
    }
}

static void explain_absence(Explainer *explainer, const ExprNode *selection, const Json *within,
                            const Value *key) {
    move_to_absent(explainer, within, key);
    say_source(explainer, selection->operands[0]);
    say(explainer, key->kind == KIND_STRING ? " has no member " : " has no element ");
    say_value(explainer, key);
    if (key->kind == KIND_STRING && explainer->place == within)
        say_near_member(explainer, within, key->text);
}

static void explain_has(Explainer *explainer, const ExprNode *node, const Value values[2],
                        bool truth) {
    if (!truth) {
        explain_absence(explainer, node, values[0].node, &values[1]);
        return;
    }
    if (tape_holds(explainer->run->input->root, values[0].node) && values[1].kind == KIND_STRING)
        move_to(explainer, explainer->got = json_member(values[0].node, values[1].text));
    say_source(explainer, node->operands[0]);
    say(explainer, " must not have a member ");
    say_value(explainer, &values[1]);
}

static void explain_whole(Explainer *explainer, const ExprNode *node, bool truth) {
    const Json *place = locate(explainer, node);
    move_to(explainer, place);
    follow_optional(explainer, node);
    if (node->op == OP_SELECT && json_is(place, JSON_BOOLEAN))
        explainer->got = place;
    if (!truth && (node->op == OP_EXISTS || node->op == OP_EXISTS_ONE)) {
        bool several = node->op == OP_EXISTS_ONE && loop_seek(explainer->run, node, true);
        say(explainer, several ? "more than one element of " : "no element of ");
        say_source(explainer, node->operands[0]);
        say(explainer, " has ");
        say_source(explainer, node->operands[1]);
    } else {
        say_source(explainer, node);
        say(explainer, truth ? " must be false" : " is false");
    }
}

static bool gives(Run *run, const ExprNode *node, bool truth) {
    RunMark mark = run_mark(run);
    Value value;
    bool given = evaluate_as(run, node, KIND_BOOL, &value) && value.truth == truth;
    run_rewind(run, &mark);
    return given;
}

/* The operand that decided; or, where all had to agree, the last, since in `!has(x) || x > 0` the
 * earlier ones often say when it applies. */
static const ExprNode *deciding_operand(Run *run, const ExprNode *node, bool truth) {
    size_t i = 0;
    while (i + 1 < node->count &&
           !(truth == (node->op == OP_OR) && gives(run, node->operands[i], truth)))
        i++;
    return node->operands[i];
}

/* Where all operands agreed, a change in any would have done: names those before the last. */
static void say_alternatives(Explainer *explainer, const ExprNode *node, bool truth) {
    size_t said = 0;
    for (size_t i = 0; i + 1 < node->count && said <= SHOWN_ALTERNATIVES; i++) {
        const ExprNode *operand = node->operands[i];
        /* To leave a member out is no way to mend it. */
        const ExprNode *guard = operand->op == OP_NOT ? operand->operands[0] : operand;
        if (guard->op == OP_HAS && (guard == operand) == truth)
            continue;
        say(explainer, !said ? ", and " : truth ? " && " : " || ");
        if (said++ < SHOWN_ALTERNATIVES)
            say_source(explainer, operand);
        else
            say(explainer, "…");
    }
    if (said)
        say(explainer, truth ? " is true too" : " is false too");
}

/* `node` gave `truth`, and should not have. */
static void find_cause(Explainer *explainer, const ExprNode *node, bool truth) {
    Run *run = explainer->run;
    Value values[2];
    run_rehearse(run);
    const Value *item =
        node->op == (truth ? OP_EXISTS : OP_ALL) ? loop_seek(run, node, truth) : NULL;
    if (node->op == OP_NOT) {
        find_cause(explainer, node->operands[0], !truth);
    } else if (node->op == OP_AND || node->op == OP_OR) {
        find_cause(explainer, deciding_operand(run, node, truth), truth);
        if (truth == (node->op == OP_AND))
            say_alternatives(explainer, node, truth);
    } else if (node->op == OP_CONDITIONAL) {
        bool test = gives(run, node->operands[0], true);
        const ExprNode *branch = node->operands[test ? 1 : 2];
        if (branch->op == OP_CONSTANT)
            find_cause(explainer, node->operands[0], test);
        else
            find_cause(explainer, branch, truth);
    } else if (item) {
        if (tape_holds(run->input->root, item->node))
            explainer->place = item->node;
        find_cause(explainer, node->operands[1], truth);
    } else if (op_loops(node->op) || node->count != 2 || !evaluate_operands(run, node, 2, values)) {
        explain_whole(explainer, node, truth);
    } else if (op_compares(node->op)) {
        explain_comparison(explainer, node, values, truth);
    } else if (node->op == OP_IN) {
        explain_membership(explainer, node, values, truth);
    } else if (node->op == OP_HAS) {
        explain_has(explainer, node, values, truth);
    } else if (node->op == OP_CALL && node->function->verb) {
        explain_search(explainer, node, values, truth);
    } else {
        explain_whole(explainer, node, truth);
    }
}

static void explain_fault(Explainer *explainer, const RunError *fault) {
    const Value *value = &fault->value;
    move_to(explainer, fault->element);
    if (fault->node && !fault->in_loop) {
        move_to(explainer, place_of(explainer->run, fault->node, false));
        follow_optional(explainer, fault->node);
    }
    if (fault->selection && fault->selection->operands[1]->op == OP_CONSTANT) {
        explain_absence(explainer, fault->selection, fault->within, value);
        return;
    }
    bool is_named = fault->node && (fault->node->op != OP_CONSTANT || !value->kind);
    if (is_named) {
        say_source(explainer, fault->node);
        say(explainer, " is ");
    }
    if (value->kind) {
        if (tape_holds(explainer->run->input->root, value->node))
            explainer->place = explainer->got = value->node;
        say_value(explainer, value);
        say(explainer, is_named ? ", which is " : " is ");
    }
    if (fault->complaint) {
        say(explainer, fault->complaint);
    } else if (fault->selection) {
        say(explainer, "not in ");
        say_name(explainer, fault->selection->operands[0]);
    } else {
        /* A record has no times or types to offer. */
        Kind wanted = fault->wanted & KIND_JSON ? fault->wanted & KIND_JSON : fault->wanted;
        say(explainer, "not ");
        buffer_add(&explainer->message, kinds_name(wanted, explainer->arena));
    }
    if (fault->advice) {
        say(explainer, "; ");
        say(explainer, fault->advice);
    }
}

ExprExplanation expr_explain(ExprEvaluator *evaluator, const Expr *expr, const ExprInput *input,
                             Arena *arena) {
    Explainer explainer = {.run = evaluator,
                           .expr = expr,
                           .arena = arena,
                           .message = buffer_in(arena),
                           .place = input->self};
    RunError fault = evaluator->fault;
    run_rehearse(evaluator);
    evaluator->input = input;
    evaluator->memory = 0;
    if (fault.outcome == EXPR_FALSE) {
        run_clear_scratch(evaluator);
        find_cause(&explainer, expr->root, false);
    } else if (fault.outcome == EXPR_FAILED) {
        explain_fault(&explainer, &fault);
    } else {
        if (fault.node)
            say_source(&explainer, fault.node);
        say(&explainer, fault.node ? " " : "the rule ");
        say(&explainer, fault.complaint);
    }
    Buffer path = buffer_in(arena);
    pointer_add_path(&path, input->root, explainer.place);
    if (explainer.missing_key.kind & KIND_KEY)
        pointer_add_key(&path, value_spell(&explainer.missing_key, arena));
    return (ExprExplanation){buffer_text(&path), explainer.got, explainer.limit,
                             buffer_text(&explainer.message)};
}
