/* The formats of compression, and writing in them. io/input.h reads them. */
#ifndef JLSIFT_CODEC_CODEC_H
#define JLSIFT_CODEC_CODEC_H

#include "base/buffer.h"
#include "base/diag.h"

/* gzip, zstd, xz or bzip2. Every function here takes NULL, which means plain text. */
typedef struct Codec Codec;

/* By the suffix, in any case, whether or not this build has that codec. `path` may be NULL. */
const Codec *codec_for_name(const char *path);

/* Also the name of the format's usual command. */
const char *codec_name(const Codec *codec);

/* Fails if this build lacks the codec. Only one that passes may encode. */
bool codec_check(const Codec *codec, Error *error);

/* About what a decoder and an encoder take together, in bytes, at the usual tool's default level.
 */
size_t codec_memory(const Codec *codec);

/* The part of compressing a text that does not depend on the texts before it. Zeroed is empty. */
typedef struct {
    Buffer bytes;
    uint32_t crc;
} EncodedPiece;

/* Fills an empty piece, on any thread. `text` is whole lines. */
void codec_encode_piece(const Codec *codec, Text text, EncodedPiece *piece);

void encoded_piece_clear(EncodedPiece *piece);
void encoded_piece_free(EncodedPiece *piece);

/* Makes one archive of texts that it is given in order. It returns the bytes to write now, which
 * may be none, and which are valid until its next call, and while the text and piece are. */
typedef struct Encoder Encoder;

Encoder *encoder_new(const Codec *codec);

/* `piece` is what `codec_encode_piece` made of `text`. */
Text encoder_add(Encoder *encoder, Text text, const EncodedPiece *piece);

/* Says that what `encoder_add` last returned could not be written. `encoder_finish` then ends the
 * archive after the whole lines that were. */
void encoder_take_back(Encoder *encoder);

Text encoder_finish(Encoder *encoder);

/* Takes NULL. */
void encoder_free(Encoder *encoder);

#endif
