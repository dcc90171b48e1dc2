/* What each format of compression supplies, for this folder and src/io. An archive is a series of
 * frames, which gzip calls members, and xz and bzip2 call streams. */
#ifndef JLSIFT_CODEC_FORMAT_H
#define JLSIFT_CODEC_FORMAT_H

#include "codec/codec.h"

enum { MOST_REWIND = 256 << 10, LONGEST_SIGNATURE = 10, MOST_SIGNATURES = 2 };

#define CUT_OFF "it is cut off"

/* One call of a decoder, which moves `in` and `out` on. There is always room for some output. */
typedef struct {
    const char *in, *in_end;
    char *out, *out_end;
    /* Asks for all the text that the input holds. Until then, a decoder may lag a little, and may
     * move `in` back within its frame, to at most MOST_REWIND bytes before its furthest place. */
    bool exact;
    const char *problem; /* static; set with DECODED_DAMAGE */
} CodecBuffers;

typedef enum {
    DECODED_SOME,      /* call again */
    DECODED_ALL_INPUT, /* call again with more */
    DECODED_CHECKED_FRAME,
    DECODED_UNCHECKED_FRAME, /* it has ended, and had no checksum */
    DECODED_DAMAGE,
} Decoded;

static inline size_t transfer_input(const CodecBuffers *transfer) {
    return (size_t)(transfer->in_end - transfer->in);
}

static inline size_t transfer_room(const CodecBuffers *transfer) {
    return (size_t)(transfer->out_end - transfer->out);
}

/* After a library has gone as far as it could within a frame. */
static inline Decoded transfer_outcome(const CodecBuffers *transfer) {
    return transfer_room(transfer) && !transfer_input(transfer) ? DECODED_ALL_INPUT : DECODED_SOME;
}

static inline Decoded transfer_fail(CodecBuffers *transfer, const char *problem) {
    transfer->problem = problem;
    return DECODED_DAMAGE;
}

/* How a frame's header starts: with enough fixed bits that it rarely stands anywhere by chance. */
typedef struct {
    Text bytes;
    unsigned char free_bits[LONGEST_SIGNATURE]; /* none in the second byte */
} Signature;

struct Codec {
    const char *name;
    const char *suffix;
    size_t memory;
    Signature signatures[MOST_SIGNATURES];
    size_t magic_length;         /* as much of a signature as is asked where a frame is due */
    const char *stray_bytes;     /* the damage, if something else stands there */
    const char *missing_library; /* if not NULL, no member below is set */

    void *(*new_state)(void);
    void (*free_state)(void *state);
    void (*start_frame)(void *state);
    Decoded (*decode)(void *state, CodecBuffers *transfer);

    /* All but gzip are written as a series of whole frames, each of about this much text. */
    size_t frame_text;
    void (*add_frame)(Buffer *out, Text text);
};

/* The codec of a file that starts so, or NULL. */
const Codec *codec_for_content(Text start);

/* Whether `bytes` agree with the codec's magic, as far as they go. */
bool codec_may_start(const Codec *codec, Text bytes);

/* The offset of the first header, with `found` set. Failing that, of the first place where more
 * bytes could complete one, which is the end if `bytes` are the last. A NULL `codec`
 * stands for all of them. */
size_t codec_find_header(const Codec *codec, Text bytes, bool are_last, bool *found);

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
