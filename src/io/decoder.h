/* Reads an archive of any number of frames, and goes on past damage to the next one. */
#ifndef JLSIFT_IO_DECODER_H
#define JLSIFT_IO_DECODER_H

#include "codec/codec.h"
#include "io/source.h"

typedef struct Decoder Decoder;

/* Borrows `source`. `start` is the few bytes that were already read from it. */
Decoder *decoder_new(const Codec *codec, Source *source, Text start);

/* Takes NULL. */
void decoder_free(Decoder *decoder);

/* As `source_read`. Where damage falls within a line, and a frame follows, a newline is put
 * between them, so that the ends of two lines are never joined. */
size_t decoder_read(Decoder *decoder, char *bytes, size_t capacity);

/* Whether damage came just before the last read. No read spans it. */
bool decoder_follows_gap(const Decoder *decoder);

/* Whether the last read started with such a newline. */
bool decoder_ended_a_cut_line(const Decoder *decoder);

/* Whether damage has cut the last line that was read, and no such newline has ended it yet. */
bool decoder_broke_off(const Decoder *decoder);

/* The first damage, its place, and how much has been passed over since; or NULL. */
const char *decoder_damage(const Decoder *decoder);

/* The first line that is not in an unbroken run of frames with good checksums. */
uint64_t decoder_first_unverified_line(const Decoder *decoder);

#endif
