/* Reading letters again: what replay and retry have in common. */
#ifndef JLSIFT_JUDGE_REPLAY_H
#define JLSIFT_JUDGE_REPLAY_H

#include "judge/judge.h"
#include "record/stored.h"

typedef struct {
    const Contract *contract;
    bool force;         /* do not refuse a letter that had checks which the contract lacks */
    JsonParser *parser; /* with RECORD_DEEPEST */
} LetterReader;

/* As `stored_read`, but it also refuses a letter that had a check which the contract lacks. */
StoredKind letter_read(const LetterReader *reader, Text source, const Line *line, Record *record,
                       Arena *arena, Error *error);

/* Those of --strict and --unique that the letter was made with, and that the contract lacks. They
 * may be left out on purpose, so that is no reason to refuse it. None under `force`. */
Checks letter_dropped_checks(const LetterReader *reader, const Record *letter);

/* Whether judging its line again can tell anything. If not, it is passed on unchanged. */
bool letter_can_be_judged(const Record *letter);

/* The line that such a letter holds. */
Line letter_line(const Record *letter, const Contract *contract);

/* When it was first judged, which stays its rules' `now`. */
Instant letter_time(const Record *letter, Instant otherwise);

/* Gives a new judgement of the same line the id, model and usage that it did not find itself. */
void letter_keep_identity(Judgement *judgement, const Judgement *earlier);

#endif
