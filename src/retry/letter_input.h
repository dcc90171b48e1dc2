/* The letters of the inputs, each once. A thread does the reading, so that a slow input holds up
 * no call. */
#ifndef JLSIFT_RETRY_LETTER_INPUT_H
#define JLSIFT_RETRY_LETTER_INPUT_H

#include "record/summary.h"
#include "retry/checker.h"

typedef enum {
    EVENT_RECORD,
    EVENT_TORN,      /* a line that is no record: `record` is its new dead letter */
    EVENT_UNCOUNTED, /* a line that gives no record, and is counted in `tally` */
    EVENT_INPUT_END,
    EVENT_NOTHING, /* yet: wait for `letter_input_descriptor` */
    EVENT_END,
    EVENT_FAILED,
} InputEventKind;

/* It borrows from the input until the next one. */
typedef struct {
    Record record;
    Text text; /* the line that the record was read from */
    Tally tally;
    const InputSummary *input;
    uint64_t bytes_read;
} InputEvent;

typedef struct LetterInput LetterInput;

/* The inputs are drained when the program is stopping, so that their letters can be passed on. */
LetterInput *letter_input_open(AnswerChecker *checker, Error *error);

/* Before the end, this asks the program to stop. Takes NULL. */
void letter_input_close(LetterInput *input);

/* Never waits. */
InputEventKind letter_input_next(LetterInput *input, InputEvent *event, Error *error);

int letter_input_descriptor(const LetterInput *input);

#endif
