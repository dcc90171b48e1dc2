/* What a judged record gains before it is written. */
#ifndef JLSIFT_JUDGE_STAMP_H
#define JLSIFT_JUDGE_STAMP_H

#include "framing/framer.h"
#include "judge/contract.h"

/* Sets its key, unless it has one; its contract and checks; and a letter's `payload_at`. */
void stamp_record(Record *record, const Contract *contract, Arena *arena);

/* Gives the letter of a line that is too long its length, and as much of it as letters keep. */
void stamp_long_line(Record *letter, const Line *line);

#endif
