/* The bytes of a file or of standard input, decompressed if their content is compressed. */
#ifndef JLSIFT_IO_INPUT_H
#define JLSIFT_IO_INPUT_H

#include "base/cancel.h"
#include "codec/codec.h"

typedef struct Input Input;

typedef enum {
    INPUT_OK,          /* more may come, or it ended as it should */
    INPUT_UNREADABLE,  /* it could not be opened or read */
    INPUT_DAMAGED,     /* a cut or corrupt archive */
    INPUT_INTERRUPTED, /* it was cancelled */
} InputStatus;

/* "-" is standard input. A file that cannot be opened is empty and unreadable. Borrows `cancel`,
 * which ends the input early, and may be NULL. */
Input *input_open(const char *path, const Cancel *cancel);

/* Takes NULL. */
void input_close(Input *input);

/* Reading then goes on after it is cancelled, until it has waited two seconds in all. */
void input_drain_when_stopping(Input *input);

/* How it is compressed, by its content. Reads its start, if that has not been read. */
const Codec *input_codec(Input *input);

/* Whether it has ended without a byte, though its name has a codec's suffix. No such archive is
 * empty, so its writer probably failed. Its status stays INPUT_OK. */
bool input_is_empty_archive(const Input *input);

/* Waits for at least one byte, and no longer. Returns 0 at the end, whatever its cause. */
size_t input_read(Input *input, char *bytes, size_t capacity);

/* Whether bytes were lost to damage just before the last read. No read spans such a gap. */
bool input_follows_gap(const Input *input);

/* Whether the first newline of the last read is not the input's own, but stands for damage. */
bool input_ended_a_cut_line(const Input *input);

/* Of an input that has ended within a line: whether more of that line may have been lost. */
bool input_broke_off(const Input *input);

InputStatus input_status(const Input *input);

/* Why it is unreadable or damaged, without the file's name. NULL if its status is INPUT_OK.
 * Valid until the input is next read or closed. */
const char *input_problem(const Input *input);

/* Fails with that problem, if there is one. */
bool input_check(const Input *input, const char *name, Error *error);

/* Of an archive: the first line that no checksum vouches for. 0 for plain input. */
uint64_t input_first_unverified_line(const Input *input);

/* The bytes taken from the file so far, before decompression; and those that they came to. */
uint64_t input_consumed(const Input *input);
uint64_t input_length(const Input *input);

#endif
