#include "repair/candidate.h"

#include "repair/elision.h"
#include "repair/enclosure.h"
#include "repair/fragment.h"
#include "repair/lexer.h"
#include "repair/rival.h"

/* Each bracket that is given up on has cost a reading of the rest of the text. */
enum { MOST_FALSE_STARTS = 8, LONGEST_MARKER_SHOWN = 40 };

/* One reading of the text. Every reading meets the same pieces. */
typedef struct {
    Candidate *candidate;
    const CandidateSearch *search;
    PieceReader pieces;
    size_t false_starts;
} Reading;

static Span *spare_span(Candidate *candidate) {
    return &candidate->storage[candidate->span == &candidate->storage[0]];
}

static bool is_cut(const Reading *reading, Span *span) {
    if (span->ended)
        return false;
    const JsonResult *result = span_parse(span, reading->search->parser, reading->search->arena);
    return !result->value &&
           (result->fault.kind == JSON_TRUNCATED || result->fault.kind == JSON_LIMIT);
}

/* A bracket that is never closed, and goes wrong before it holds a quoted key or an object, belongs
 * to prose such as "[1, 2 and so on". Its span ends at the fault, so as to hide nothing. */
static void end_false_start(Reading *reading, Span *span) {
    Text text = reading->search->text;
    if (reading->false_starts == MOST_FALSE_STARTS)
        return;
    size_t end = span_source_of(span, text, span->parsed.fault.at);
    Text read = text_slice(text, span->from, end);
    if (text.data[span->from] == '[' ? text_find(read, TEXT("{")) != NULL
                                     : text_find(read, TEXT("\"")) || text_find(read, TEXT("'")))
        return;
    reading->false_starts++;
    span->to = end > span->from ? end : span->from + 1;
    span->abandoned = true;
}

static Span *read_span(Reading *reading, size_t from) {
    Span *span = spare_span(reading->candidate);
    span_mend(span, reading->search->text, from);
    if (!span->ended && !is_cut(reading, span))
        end_false_start(reading, span);
    pieces_pass_span(&reading->pieces, span->to, span->abandoned);
    return span;
}

static JsonTypes type_opened_by(char bracket) {
    return JSON_TYPE_BIT(bracket == '{' ? JSON_OBJECT : JSON_ARRAY);
}

/* A span that never ends may have swallowed the real answer. It stands for each type of span
 * within it, so that an earlier draft is not taken in that answer's place. */
static JsonTypes types_of(const Span *span, Text text) {
    char bracket = text.data[span->from], other = bracket == '{' ? '[' : '{';
    const char *end = text.data + span->to;
    for (const char *at = text.data + span->from;
         !span->ended && (at = memchr(at, other, (size_t)(end - at))); at++)
        if (span_opens(text, (size_t)(at - text.data)))
            return type_opened_by(bracket) | type_opened_by(other);
    return type_opened_by(bracket);
}

static bool can_be_answer(const Reading *reading, const Span *span) {
    return types_of(span, reading->search->text) & reading->search->root_types;
}

static void choose(Candidate *candidate, CandidateKind kind, Span *span, bool fenced) {
    candidate->kind = kind;
    candidate->span = span;
    candidate->fenced = fenced;
}

static void consider_span(Reading *reading, const Piece *piece) {
    Candidate *candidate = reading->candidate;
    Span *span = read_span(reading, piece->from);
    if (is_cut(reading, span)) {
        choose(candidate, CANDIDATE_CUT, span, piece->fenced);
        candidate->cut = span->parsed;
    } else if (!can_be_answer(reading, span)) {
        candidate->has_other_type |= span->ended;
    } else if (!candidate->span || (piece->fenced && !candidate->fenced)) {
        choose(candidate, CANDIDATE_ONE, span, piece->fenced);
    }
}

void candidate_choose(Candidate *candidate, const CandidateSearch *search) {
    for (size_t i = 0; i < COUNT_OF(candidate->storage); i++)
        span_init(&candidate->storage[i], search->escapes, search->arena);
    choose(candidate, CANDIDATE_NONE, NULL, false);
    candidate->start = candidate->false_starts = 0;
    candidate->has_other_type = false;
    Reading reading = {candidate, search, .pieces.text = search->text};
    for (Piece piece; (piece = pieces_next(&reading.pieces)).kind != PIECE_END;) {
        if (piece.marker.kind == MARKER_REASONING_END) {
            choose(candidate, CANDIDATE_NONE, NULL, false);
            candidate->start = piece.to;
            candidate->false_starts = reading.false_starts;
            candidate->has_other_type = false;
        } else if (piece.marker.kind == MARKER_REASONING_CUT) {
            choose(candidate, CANDIDATE_THINKING, NULL, false);
        } else if (piece.kind == PIECE_SPAN) {
            consider_span(&reading, &piece);
        }
    }
}

/* The second reading, which gathers what speaks against the candidate. */
typedef struct {
    Reading reading;
    RepairMarks *marks;
    Rivals rivals;
    Enclosure enclosure;
    Piece first_copy; /* of the candidate, which counts as one */
    Piece last_copy;
    size_t repeated;    /* where a copy stands that may be a record of its own, or 0 */
    size_t elided;      /* where a comment stands for data, or 0 */
    size_t prose_from;  /* the prose before this has been searched */
    size_t announced;   /* where another answer is announced after the last copy, or 0 */
    size_t empty_fence; /* where the last piece opens a fence for one, or 0 */
    Setting setting;
    bool in_prose;
} Examination;

/* Searches the prose up to a piece that is not prose. */
static void end_prose(Examination *exam, size_t from, size_t to) {
    Candidate *candidate = exam->reading.candidate;
    if (candidate->kind == CANDIDATE_ONE && exam->prose_from < from)
        rivals_search_prose(&exam->rivals, exam->prose_from, from, spare_span(candidate));
    exam->prose_from = to;
}

/* A model may restate its answer; but values that follow one another, or share a line of a log,
 * may be equal records. */
static void see_copy(Examination *exam, Piece copy, const Span *span) {
    const CandidateSearch *search = exam->reading.search;
    copy.to = span->to;
    exam->elided = exam->elided ? exam->elided : span->elided;
    if (exam->first_copy.kind == PIECE_END) {
        exam->first_copy = copy;
    } else if (!exam->repeated) {
        Text gap = text_trim(text_slice(search->text, exam->last_copy.to, copy.from));
        if (!search->in_payload || !gap.length || text_is(gap, ","))
            exam->repeated = copy.from;
    }
    exam->last_copy = copy;
    exam->announced = 0;
    end_prose(exam, copy.from, copy.to);
}

static void see_candidate(Examination *exam, const Piece *piece) {
    const Span *span = exam->reading.candidate->span;
    for (size_t i = 0; i < span->marks.count; i++)
        marks_add(exam->marks, span->marks.items[i].kind, span->marks.items[i].at);
    exam->reading.false_starts += span->abandoned;
    pieces_pass_span(&exam->reading.pieces, span->to, span->abandoned);
    exam->in_prose = false;
    enclosure_see_candidate(&exam->enclosure);
    see_copy(exam, *piece, span);
}

static void see_other_span(Examination *exam, const Piece *piece) {
    Span *span = read_span(&exam->reading, piece->from);
    if (exam->reading.candidate->kind == CANDIDATE_ONE && can_be_answer(&exam->reading, span) &&
        rivals_weigh_span(&exam->rivals, span, piece->fenced))
        see_copy(exam, *piece, span);
}

static Text language_of(const Examination *exam, const Piece *fence) {
    size_t at = fence->from;
    while (at < fence->to && !is_letter(exam->rivals.text.data[at]))
        at++;
    return text_slice(exam->rivals.text, at, fence->to);
}

/* A bare fence right after the answer closes one that the prompt opened, or is one too many. */
static void see_fence(Examination *exam, const Piece *piece) {
    Text language = language_of(exam, piece);
    enclosure_see_fence(&exam->enclosure, piece, language);
    bool opens = exam->reading.pieces.in_fence;
    bool is_yaml =
        text_equal_folded(language, TEXT("yaml")) || text_equal_folded(language, TEXT("yml"));
    exam->setting = !opens || !language.length ? SETTING_PROSE
                    : is_yaml                  ? SETTING_YAML
                                               : SETTING_CODE;
    if (opens && exam->first_copy.kind &&
        (language.length || (exam->in_prose && exam->reading.candidate->fenced)))
        exam->empty_fence = piece->from;
}

/* What follows the answer may correct it, in a form that is no JSON. */
static void see_later_prose(Examination *exam, const Piece *piece) {
    Candidate *candidate = exam->reading.candidate;
    if (candidate->kind != CANDIDATE_ONE || !exam->first_copy.kind)
        return;
    Text text = exam->rivals.text;
    const char *correction = correction_in(text_slice(text, piece->from, piece->to));
    if (correction)
        exam->announced = (size_t)(correction - text.data);
    rivals_search_bare_keys(&exam->rivals, piece->from, piece->to, exam->setting,
                            spare_span(candidate));
}

/* Returns the kind of repair that drops the piece. */
static RepairKind see_piece(Examination *exam, const Piece *piece) {
    switch (piece->kind) {
    case PIECE_FENCE:
        see_fence(exam, piece);
        return REPAIR_FENCE;
    case PIECE_REASONING:
        end_prose(exam, piece->from, piece->to);
        return REPAIR_REASONING;
    case PIECE_COMMENTS:
        if (!exam->elided && exam->first_copy.kind &&
            elision_of(text_slice(exam->rivals.text, piece->from, piece->to)) == ELISION_SURE)
            exam->elided = piece->from;
        return REPAIR_COMMENTS;
    case PIECE_MARKER:
        enclosure_see_marker(&exam->enclosure, piece);
        return REPAIR_PROSE;
    case PIECE_SPAN:
        see_other_span(exam, piece);
        return REPAIR_PROSE;
    default:
        see_later_prose(exam, piece);
        return REPAIR_PROSE;
    }
}

static bool is_fragment_at(Text text, const Piece *copy) {
    return is_fragment(text_slice(text, 0, copy->from), text_from(text, copy->to), copy->enclosed);
}

/* Only the outermost copies are looked at, since each look takes linear time. */
static bool has_fragment(const Examination *exam) {
    Text text = exam->reading.search->text;
    return is_fragment_at(text, &exam->first_copy) ||
           (exam->last_copy.from != exam->first_copy.from &&
            is_fragment_at(text, &exam->last_copy));
}

static Doubt doubt_of_call(size_t at) {
    return (Doubt){REASON_SYNTAX, CAUSE_TOOL_CALL,
                   TEXT("the text holds a tool call in the model's own markup, which the "
                        "server did not parse"),
                   at};
}

static Doubt doubt_of_marker(const CandidateSearch *search, const Piece *piece) {
    if (piece->marker.kind == MARKER_CALL)
        return doubt_of_call(piece->from);
    Text marker = text_trim(text_slice(search->text, piece->from, piece->to));
    Text message = arena_printf(
        search->arena,
        "the value may be a draft or a part: jlsift cannot tell what %.*s encloses%s",
        TEXT_ARG(text_clip(marker, LONGEST_MARKER_SHOWN)),
        piece->marker.name.data
            ? "; if it is the answer, remove the tag, or have the prompt ask for <answer> instead"
            : "");
    return (Doubt){REASON_SYNTAX, CAUSE_UNKNOWN_MARKER, message, piece->from};
}

/* Has no reason if nothing speaks against the candidate. */
static Doubt first_doubt(const Examination *exam) {
    const Candidate *candidate = exam->reading.candidate;
    const Piece *marker = enclosure_doubt(&exam->enclosure);
    if (marker && marker->marker.kind == MARKER_CALL)
        return doubt_of_marker(exam->reading.search, marker);
    if (candidate->kind == CANDIDATE_NONE)
        return (Doubt){0};
    bool fragment = has_fragment(exam);
    if (exam->rivals.found && !(fragment && exam->rivals.is_member))
        return (Doubt){REASON_AMBIGUOUS, CAUSE_SEVERAL_VALUES, exam->rivals.message,
                       exam->rivals.at};
    Text text = exam->rivals.text;
    const Span *span = candidate->span;
    if (exam->reading.search->in_payload &&
        is_argument(text_slice(text, 0, span->from), text_from(text, span->to)))
        return doubt_of_call(candidate->span->from);
    if (fragment)
        return (Doubt){REASON_SYNTAX, CAUSE_FRAGMENT,
                       TEXT("the value here is only a part of a larger one, which is broken"),
                       candidate->span->from};
    if (exam->repeated)
        return (Doubt){REASON_AMBIGUOUS, CAUSE_SEVERAL_VALUES,
                       TEXT("the same value stands here again, and may be a record of its own"),
                       exam->repeated};
    if (exam->announced || exam->empty_fence)
        return (Doubt){REASON_AMBIGUOUS, CAUSE_SEVERAL_VALUES,
                       TEXT("the text goes on to announce another answer, which cannot be read"),
                       exam->announced ? exam->announced : exam->empty_fence};
    if (exam->elided)
        return (Doubt){REASON_SYNTAX, CAUSE_ELIDED,
                       TEXT("a comment stands in place of data that was left out"), exam->elided};
    return marker ? doubt_of_marker(exam->reading.search, marker) : (Doubt){0};
}

void candidate_examine(Candidate *candidate, const CandidateSearch *search, RepairMarks *marks) {
    Text text = search->text;
    Examination exam = {
        .reading = {candidate,
                    search,
                    {.text = text, .at = candidate->start},
                    candidate->false_starts},
        .marks = marks,
        .rivals = {text, candidate->span, candidate->fenced, search->parser, search->arena},
        .enclosure = {text, text_skip_space(text, candidate->start), search->in_payload},
        .prose_from = candidate->start,
    };
    marks_clear(marks);
    if (candidate->start)
        marks_add(marks, REPAIR_REASONING, 0);
    for (Piece piece; (piece = pieces_next(&exam.reading.pieces)).kind != PIECE_END;) {
        exam.empty_fence = 0;
        if (candidate->span && piece.from == candidate->span->from) {
            see_candidate(&exam, &piece);
            continue;
        }
        RepairKind kind = see_piece(&exam, &piece);
        bool closes_fence = kind == REPAIR_FENCE && !exam.reading.pieces.in_fence;
        if (!closes_fence && !(kind == REPAIR_PROSE && exam.in_prose))
            marks_add(marks, kind, piece.from);
        exam.in_prose = kind == REPAIR_PROSE;
    }
    end_prose(&exam, text.length, text.length);
    rivals_free(&exam.rivals);
    if (candidate->kind != CANDIDATE_ONE && candidate->kind != CANDIDATE_NONE)
        return;
    candidate->doubt = first_doubt(&exam);
    if (candidate->doubt.reason)
        candidate->kind =
            candidate->doubt.cause == CAUSE_FRAGMENT ? CANDIDATE_FRAGMENT : CANDIDATE_AMBIGUOUS;
}

void candidate_find(Candidate *candidate, Text text, JsonTypes root_types, JsonParser *parser,
                    Arena *arena) {
    CandidateSearch search = {text, root_types, ESCAPES_LEFT, .in_payload = true, parser, arena};
    RepairMarks marks;
    candidate_choose(candidate, &search);
    candidate_examine(candidate, &search, &marks);
}
