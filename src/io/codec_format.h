/* What each format of compression supplies. Only the codecs' own files include this. */
#ifndef JLSIFT_IO_CODEC_FORMAT_H
#define JLSIFT_IO_CODEC_FORMAT_H

#include "io/codec.h"

struct Codec {
    const char *name;
    const char *suffix;
    size_t memory;
    const char *missing_library; /* if not NULL, no member below is set */

    /* All but gzip are written as a series of whole frames, each of about this much text. */
    size_t frame_text;
    void (*add_frame)(Buffer *out, Text text);
};

extern const Codec gzip_codec, zstd_codec, xz_codec, bzip2_codec;

/* gzip is written as one member, since some readers stop after the first. */

/* No name and no time, so that the same input gives the same archive. */
#define GZIP_HEADER TEXT("\x1F\x8B\x08\0\0\0\0\0\0\x03")

/* What the trailer says of the bytes before compression. Zero is that of no bytes. */
typedef struct {
    uint32_t crc;
    uint64_t length;
} GzipSum;

/* Compresses `text` as a piece that may follow any other. */
void gzip_encode_piece(Text text, EncodedPiece *piece);

void gzip_extend_sum(GzipSum *sum, GzipSum piece);

/* Appends what must follow the last piece. */
void gzip_add_trailer(Buffer *out, GzipSum sum);

#endif
