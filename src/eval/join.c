#include "eval/join.h"

#include <inttypes.h>

#include "json/compare.h"
#include "json/write.h"

enum { LONGEST_ID_SHOWN = 80 };

/* Records that call for one warning. */
typedef struct {
    uint64_t count;
    const RunRecord *first;
} JoinWarning;

typedef struct {
    Join *join;
    const Gold *gold;
    JoinWarning unmatched, surplus, other_type;
    size_t matched;
    Arena *arena;
} Joiner;

static void note(JoinWarning *warning, const RunRecord *answer) {
    if (warning->count++ == 0)
        warning->first = answer;
}

static const char *shown_id(const Json *id, Arena *arena) {
    return arena_copy(arena, json_abridge(id, LONGEST_ID_SHOWN, &(bool){false}, arena)).data;
}

static const char *place_of(const RunRecord *answer, Arena *arena) {
    return arena_printf(arena, "%.*s:%" PRIu64 ", %s%s", TEXT_ARG(answer->source), answer->line,
                        answer->id ? "id " : "which has no id",
                        answer->id ? shown_id(answer->id, arena) : "")
        .data;
}

static void warn_of(const JoinWarning *warning, const char *run, const char *what, Arena *arena) {
    if (warning->count)
        diag_warn("%s: %s: %" PRIu64 ", first at %s", run, what, warning->count,
                  place_of(warning->first, arena));
}

/* Repeated cases may share an id. With different answers, the pairing would be a guess. */
static bool check_repeated_ids(const Gold *gold, Arena *arena, Error *error) {
    for (const GoldCase *one = gold->cases; one < gold->cases + gold->count; one++) {
        const GoldCase *other = one->next_same_id ? &gold->cases[one->next_same_id] : one;
        if (one->expected != other->expected &&
            !(one->expected && other->expected &&
              json_equal(one->expected, other->expected, arena)))
            return fail(error,
                        "%s:%" PRIu64 ": the id %s has another answer on line %" PRIu64
                        "; make the ids unique, or join with --by-line",
                        gold->path, other->line, shown_id(one->id, arena), one->line);
    }
    return true;
}

static void pair(Joiner *joiner, size_t index, const RunRecord *answer) {
    joiner->join->answers[index] = answer;
    joiner->matched++;
}

static void join_by_id(Joiner *joiner, const RunRecords *answers) {
    const Gold *gold = joiner->gold;
    /* For the first case of each id, the last case with that id to have been given a record. */
    size_t *latest = ARENA_ARRAY(joiner->arena, size_t, gold->count);
    Arena scratch = {0};
    for (size_t i = 0; i < answers->count; i++, arena_reset(&scratch)) {
        const RunRecord *answer = &answers->items[i];
        const GoldCase *found = answer->id ? gold_find_id(gold, answer->id, &scratch) : NULL;
        if (!found) {
            note(&joiner->unmatched, answer);
            continue;
        }
        if (found->id->type != answer->id->type)
            note(&joiner->other_type, answer);
        size_t first = (size_t)(found - gold->cases);
        if (!joiner->join->answers[first])
            pair(joiner, latest[first] = first, answer);
        else if (gold->cases[latest[first]].next_same_id)
            pair(joiner, latest[first] = gold->cases[latest[first]].next_same_id, answer);
        else
            note(&joiner->surplus, answer);
    }
    arena_free(&scratch);
}

static bool refuse_line(Joiner *joiner, const RunRecord *answer, const char *cause, Error *error) {
    return fail(error, "cannot join by line number: %.*s:%" PRIu64 " %s %s; give both files ids",
                TEXT_ARG(answer->source), answer->line, cause, joiner->gold->path);
}

/* One stray blank line would shift every later case, so any sign of one stops the run. */
static bool join_by_line(Joiner *joiner, const RunRecords *answers, Error *error) {
    const Gold *gold = joiner->gold;
    for (const RunRecord *answer = answers->items; answer < answers->items + answers->count;
         answer++) {
        const GoldCase *found = gold_find_line(gold, answer->line);
        if (!found && answer->line < gold->cases[gold->count - 1].line)
            return refuse_line(joiner, answer, "falls on a blank line of", error);
        if (!found)
            note(&joiner->unmatched, answer);
        else if (joiner->join->answers[found - gold->cases])
            return refuse_line(joiner, answer, "is a second record for its line of", error);
        else
            pair(joiner, (size_t)(found - gold->cases), answer);
    }
    return !joiner->unmatched.count || joiner->matched == gold->count ||
           refuse_line(joiner, joiner->unmatched.first,
                       "suggests a blank line in the input, as it is past the end of", error);
}

static bool ids_on_both_sides(const Gold *gold, const RunRecords *answers, const char *run) {
    bool has_ids = false;
    for (size_t i = 0; i < answers->count; i++)
        has_ids |= answers->items[i].id != NULL;
    if (answers->count && gold->cases->id && !has_ids)
        diag_warn("%s: joined by line number, as no record has an id; see jlsift --id", run);
    if (!gold->cases->id && has_ids)
        diag_warn("%s: joined by line number, as %s has no ids; see --gold-id", run, gold->path);
    return gold->cases->id && has_ids;
}

bool join_answers(Join *join, const Gold *gold, const RunRecords *answers, bool by_line,
                  const char *run, Arena *arena, Error *error) {
    *join = (Join){.answers = ARENA_ARRAY(arena, const RunRecord *, gold->count),
                   .by_line = by_line || !ids_on_both_sides(gold, answers, run)};
    Joiner joiner = {.join = join, .gold = gold, .arena = arena};
    if (answers->count == 0) {
        diag_warn("%s: there are no records, so every case is wrong", run);
        return true;
    }
    if (join->by_line ? !join_by_line(&joiner, answers, error)
                      : !check_repeated_ids(gold, arena, error))
        return false;
    if (!join->by_line)
        join_by_id(&joiner, answers);
    if (!join->by_line && joiner.matched == 0)
        return fail(
            error, "%s: no record has the id of a case; the first is %s, and %s starts with %s",
            run, place_of(answers->items, arena), gold->path, shown_id(gold->cases->id, arena));
    warn_of(&joiner.other_type, run, "ids matched as text with ids that are numbers", arena);
    warn_of(&joiner.unmatched, run, "records not scored, as they have no case", arena);
    warn_of(&joiner.surplus, run, "records not scored, as an earlier one has their id", arena);
    if (answers->reading.repeats)
        diag_warn("%s: records not scored, as an earlier one has their key: %" PRIu64, run,
                  answers->reading.repeats);
    join->unmatched = joiner.unmatched.count;
    join->surplus = joiner.surplus.count;
    return true;
}
