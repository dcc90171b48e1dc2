#include "report/locate.h"

#include "repair/candidate.h"
#include "repair/lexer.h"
#include "json/pointer.h"
#include "json/write.h"

/* Text that holds the judged value. */
typedef struct {
    Text text;
    size_t start;      /* of the JSON in it */
    const Json *root;  /* the tape of that JSON, mended if need be; or NULL */
    const Json *value; /* where on the tape paths start */
} ValueText;

typedef struct {
    const Finding *finding;
    RepairKinds repairs;
    JsonParser *parser;
    Arena *arena;
} Search;

static ValueText read_as_it_is(const Search *search, Text text) {
    Text json = text_skip_bom(text);
    const Json *root = json_parse(search->parser, json, search->arena).value;
    return (ValueText){text, text.length - json.length, root, root};
}

/* A letter does not say what its schema's root could be, so each case is tried. */
static ValueText read_repaired(const Search *search, Text text) {
    static const JsonTypes roots[] = {JSON_ANY_TYPE, JSON_TYPE_BIT(JSON_OBJECT),
                                      JSON_TYPE_BIT(JSON_ARRAY)};
    bool latex = search->repairs & REPAIR_BIT(REPAIR_LATEX);
    for (size_t i = 0; i < COUNT_OF(roots); i++) {
        Candidate found;
        candidate_choose(&found,
                         &(CandidateSearch){text, roots[i], latex ? ESCAPES_LATEX : ESCAPES_SAFE,
                                            .parser = search->parser, .arena = search->arena});
        if (found.kind != CANDIDATE_ONE)
            continue;
        const Json *root = read_as_it_is(search, buffer_text(&found.span->mended)).root;
        if (root)
            return (ValueText){text, found.span->from, root, root};
    }
    return (ValueText){0};
}

/* Text that was judged after a repair is not JSON as it is, unless it holds LaTeX. */
static ValueText read_as_judged(const Search *search, Text text) {
    ValueText holder = read_as_it_is(search, text);
    if (!(search->repairs & REPAIRS_OF_TEXT))
        return holder;
    bool may_be_json = (search->repairs & REPAIRS_OF_TEXT) == REPAIR_BIT(REPAIR_LATEX);
    return holder.root && !may_be_json ? (ValueText){0} : read_repaired(search, text);
}

/* Whether the finding could be about this value, which may be NULL. */
static bool fits(const Search *search, const Json *value) {
    const Finding *finding = search->finding;
    if (!finding->got.data)
        return value && value->type >= JSON_ARRAY;
    const Json *found = pointer_get(value, finding->path);
    /* What a rule got may be worked out from the member, as its size is. */
    if (!found || finding->shortened || text_equal(finding->stage, STAGE_RULES))
        return found;
    if (search->repairs & REPAIR_BIT(REPAIR_NUMBERS) &&
        text_equal(json_string(found), finding->got))
        return true;
    return found->span <= finding->got.length && found->length <= finding->got.length &&
           text_equal(json_to_text(found, search->arena), finding->got);
}

static ValueText payload_at(const Search *search, ValueText line, Text pointer) {
    line.value = pointer_get(line.root, pointer);
    return json_is(line.value, JSON_STRING) ? read_as_judged(search, json_text(line.value)) : line;
}

/* For a letter without `payload_at`, as release 1.0 wrote them. The payload is taken to be the one
 * string that the finding fits or, if no string does, the one container. */
static ValueText guess_payload(const Search *search, ValueText line) {
    if (!line.root)
        return line;
    ValueText string = {0}, container = line;
    size_t strings = 0, containers = 0;
    for (const Json *node = line.root + 1; node < json_next(line.root); node++) {
        if (node->type == JSON_STRING) {
            ValueText inner = read_as_judged(search, json_text(node));
            /* An envelope may give its answer twice, whole and in a summary. */
            if (fits(search, inner.value) && !(strings && text_equal(inner.text, string.text))) {
                string = inner;
                strings++;
            }
        } else if (node->type >= JSON_ARRAY && fits(search, node)) {
            container.value = node;
            containers++;
        }
    }
    if (strings == 1)
        return string;
    bool was_text = strings || search->repairs & REPAIRS_OF_TEXT;
    return containers == 1 && !was_text ? container : (ValueText){0};
}

/* Mending adds no token and drops only commas and comments, so the nodes of a tape stand in the
 * order of these tokens. */
static Token next_node(Lexer *lexer) {
    Token token;
    do
        token = lexer_next_significant(lexer);
    while (token.kind == TOKEN_COMMA || token.kind == TOKEN_COLON || token.kind == TOKEN_CLOSE);
    return token;
}

/* From the token of `first` to the end of `value`, which is that node or the next. */
static TextRange range_of(const ValueText *holder, const Json *first, const Json *value) {
    Lexer lexer = {holder->text, holder->start};
    for (const Json *node = holder->root; node < first; node++)
        next_node(&lexer);
    Token token = next_node(&lexer);
    size_t from = token.from;
    if (value != first)
        token = next_node(&lexer);
    for (size_t depth = token.kind == TOKEN_OPEN; depth && token.kind != TOKEN_END;) {
        token = lexer_next_significant(&lexer);
        depth += token.kind == TOKEN_OPEN;
        depth -= token.kind == TOKEN_CLOSE;
    }
    return (TextRange){holder->text, from, token.to};
}

static TextRange follow(const ValueText *holder, Text path) {
    const Json *node = holder->value;
    bool is_member = false;
    for (Text token; node && pointer_next_token(&path, &token);) {
        const Json *inner = pointer_step(node, token);
        is_member = node->type == JSON_OBJECT;
        if (!inner && is_member && path.length == 0) {
            size_t closer = range_of(holder, node, node).to - 1;
            return (TextRange){holder->text, closer, closer};
        }
        node = inner;
    }
    return node ? range_of(holder, node - is_member, node) : (TextRange){0};
}

static ValueText find_value(const Record *record, Text text, const Finding *finding,
                            JsonParser *parser, Arena *arena) {
    Search search = {finding, record->judgement.repairs.kinds, parser, arena};
    bool is_envelope = record->checks & CHECK_BIT(CHECK_PAYLOAD) && text.data == record->raw.data;
    ValueText holder = read_as_it_is(&search, text);
    if (is_envelope && record->payload_at.data)
        holder = payload_at(&search, holder, record->payload_at);
    else if (is_envelope)
        holder = guess_payload(&search, holder);
    else if (!holder.root)
        holder = read_as_judged(&search, text);
    return holder;
}

TextRange locate_member(const Record *record, Text text, const Finding *finding, JsonParser *parser,
                        Arena *arena) {
    ValueText holder = find_value(record, text, finding, parser, arena);
    return follow(&holder, finding->path);
}

bool payload_was_text(const Record *record, const Finding *finding, JsonParser *parser,
                      Arena *arena) {
    if (!(record->checks & CHECK_BIT(CHECK_PAYLOAD)) || !record->raw.data)
        return false;
    if (record->payload_at.data) {
        const Json *line = json_parse(parser, text_skip_bom(record->raw), arena).value;
        return json_is(pointer_get(line, record->payload_at), JSON_STRING);
    }
    Error ignored;
    if (!finding->path.data || !pointer_check(finding->path, &ignored))
        return false;
    Text text = find_value(record, record->raw, finding, parser, arena).text;
    return text.data && text.data != record->raw.data;
}
