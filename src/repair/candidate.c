#include "repair/candidate.h"

#include "repair/fragment.h"
#include "repair/lexer.h"
#include "repair/scan.h"

static Span *spare_span(Candidate *candidate) {
    return &candidate->storage[candidate->span == &candidate->storage[0]];
}

static Span *read_span(Candidate *candidate, Scanner *scanner, size_t from) {
    Span *span = spare_span(candidate);
    span_mend(span, scanner->text, from);
    scanner->at = span->to;
    return span;
}

static JsonTypes type_opened_by(char bracket) {
    return JSON_TYPE_BIT(bracket == '{' ? JSON_OBJECT : JSON_ARRAY);
}

/* A span that never ends, such as "[0, 1)" starts, may have swallowed the real answer. It stands
 * for each kind of span within it, so that an earlier draft is not taken in that answer's place. */
static JsonTypes types_of(const Span *span, Text text) {
    char bracket = text.data[span->from], other = bracket == '{' ? '[' : '{';
    const char *end = text.data + span->to;
    for (const char *at = text.data + span->from;
         !span->ended && (at = memchr(at, other, (size_t)(end - at))); at++)
        if (span_opens(text, (size_t)(at - text.data)))
            return type_opened_by(bracket) | type_opened_by(other);
    return type_opened_by(bracket);
}

static void choose(Candidate *candidate, CandidateKind kind, Span *span, bool fenced) {
    candidate->kind = kind;
    candidate->span = span;
    candidate->fenced = fenced;
}

static bool is_cut(Candidate *candidate, const Span *span, JsonParser *parser, Arena *arena) {
    if (span->ended)
        return false;
    candidate->cut = json_parse(parser, buffer_text(&span->mended), arena);
    JsonFaultKind fault = candidate->cut.fault.kind;
    return !candidate->cut.value && (fault == JSON_TRUNCATED || fault == JSON_LIMIT);
}

/* Where a copy of the candidate stands. */
typedef struct {
    size_t from;
    size_t to;
    bool enclosed;
} Occurrence;

static bool is_fragment_at(Text text, Occurrence place) {
    return is_fragment(text_slice(text, 0, place.from), text_from(text, place.to), place.enclosed);
}

/* Returns whether the span has become the candidate, or is a copy of it. */
static bool consider_span(Candidate *candidate, Span *span, bool fenced) {
    if (!candidate->span || (fenced && !candidate->fenced)) {
        choose(candidate, CANDIDATE_ONE, span, fenced);
        return true;
    }
    if (fenced != candidate->fenced || candidate->kind != CANDIDATE_ONE)
        return false;
    if (text_equal(buffer_text(&span->mended), buffer_text(&candidate->span->mended)))
        return true;
    candidate->kind = CANDIDATE_AMBIGUOUS;
    candidate->rival = span->from;
    return false;
}

void candidate_find(Candidate *candidate, Text text, JsonTypes root_types, JsonParser *parser,
                    Arena *arena) {
    for (size_t i = 0; i < COUNT_OF(candidate->storage); i++)
        span_init(&candidate->storage[i], arena);
    choose(candidate, CANDIDATE_NONE, NULL, false);
    candidate->start = 0;
    Occurrence first = {0}, last = {0};
    Scanner scanner = {.text = text};
    for (Piece piece; (piece = scanner_next(&scanner)).kind != PIECE_END;) {
        if (piece.kind == PIECE_REASONING_END) {
            choose(candidate, CANDIDATE_NONE, NULL, false);
            candidate->start = piece.to;
        } else if (piece.kind == PIECE_REASONING_CUT) {
            choose(candidate, CANDIDATE_THINKING, NULL, false);
        } else if (piece.kind == PIECE_SPAN) {
            Span *span = read_span(candidate, &scanner, piece.from);
            if (is_cut(candidate, span, parser, arena)) {
                choose(candidate, CANDIDATE_CUT, span, piece.fenced);
            } else if ((types_of(span, text) & root_types) &&
                       consider_span(candidate, span, piece.fenced)) {
                last = (Occurrence){span->from, span->to, piece.enclosed};
                first = span == candidate->span ? last : first;
            }
        }
    }
    /* Only the outermost copies are looked at, since each look takes linear time. */
    if (candidate->kind == CANDIDATE_ONE &&
        (is_fragment_at(text, first) || (last.from != first.from && is_fragment_at(text, last))))
        candidate->kind = CANDIDATE_FRAGMENT;
}

/* Whether prose is all comments as C has them, none of which goes on over what follows it.
 * Outside a span, '#' is more likely to start a heading. */
static bool is_only_comments(Text text, Piece prose) {
    Lexer lexer = {.text = text_slice(text, 0, prose.to), .at = prose.from};
    Token token;
    while ((token = lexer_next(&lexer)).kind == TOKEN_COMMENT)
        if (text.data[token.from] != '/' || (token.cut && prose.to < text.length))
            return false;
    return token.kind == TOKEN_END;
}

static RepairKind kind_that_drops(Text text, Piece piece) {
    switch (piece.kind) {
    case PIECE_FENCE:
        return REPAIR_FENCE;
    case PIECE_PROSE:
        return is_only_comments(text, piece) ? REPAIR_COMMENTS : REPAIR_PROSE;
    case PIECE_SPAN:
        return REPAIR_PROSE;
    default:
        return REPAIR_REASONING;
    }
}

void candidate_list_repairs(Candidate *candidate, Text text, RepairMarks *marks) {
    marks_clear(marks);
    if (candidate->start)
        marks_add(marks, REPAIR_REASONING, 0);
    const Span *chosen = candidate->span;
    bool in_prose = false;
    Scanner scanner = {.text = text, .at = candidate->start};
    for (Piece piece; (piece = scanner_next(&scanner)).kind != PIECE_END;) {
        if (chosen && piece.from == chosen->from) {
            for (size_t i = 0; i < chosen->marks.count; i++)
                marks_add(marks, chosen->marks.items[i].kind, chosen->marks.items[i].at);
            scanner.at = chosen->to;
            in_prose = false;
            continue;
        }
        if (piece.kind == PIECE_SPAN)
            read_span(candidate, &scanner, piece.from);
        RepairKind kind = kind_that_drops(text, piece);
        bool closes_fence = kind == REPAIR_FENCE && !scanner.in_fence;
        if (!closes_fence && !(kind == REPAIR_PROSE && in_prose))
            marks_add(marks, kind, piece.from);
        in_prose = kind == REPAIR_PROSE;
    }
}
