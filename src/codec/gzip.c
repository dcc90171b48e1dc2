#include "base/memory.h"
#include "base/recovery.h"
#include "codec/inflater.h"

#ifdef HAVE_ISAL
#include <isa-l/crc.h>
#endif

enum { GZIP_WRAPPER = 16, FIELD_SIZE = 4, MEMORY_LEVEL = 8, FLUSH_MARK_ROOM = 16 };

static uint32_t extend_crc(uint32_t crc, Text text) {
#ifdef HAVE_ISAL
    return crc32_gzip_refl(crc, (const unsigned char *)text.data, text.length);
#else
    return (uint32_t)crc32_z(crc, (const Bytef *)text.data, text.length);
#endif
}

/* Reading */

typedef struct {
    enum { GZIP_IN_HEADER, GZIP_IN_BLOCKS, GZIP_IN_TRAILER } part;
    z_stream header; /* reads nothing else */
    Inflater *inflater;
    GzipSum sum;
    uint64_t trailer;
    unsigned trailer_length;
} GzipMember;

static void end_stream(void *stream) {
    inflateEnd(stream);
}

static void *new_state(void) {
    GzipMember *member = NEW(GzipMember);
    if (inflateInit2(&member->header, GZIP_WRAPPER + MAX_WBITS) != Z_OK)
        memory_exhausted();
    recovery_note(&member->header, end_stream);
    member->inflater = inflater_new();
    recovery_forget(&member->header);
    return member;
}

static void free_state(void *state) {
    GzipMember *member = state;
    inflateEnd(&member->header);
    inflater_free(member->inflater);
    free(member);
}

static void start_frame(void *state) {
    GzipMember *member = state;
    *member = (GzipMember){.header = member->header, .inflater = member->inflater};
    inflateReset(&member->header);
    inflater_reset(member->inflater);
}

static Decoded read_header(GzipMember *member, CodecBuffers *transfer) {
    Decoded result = inflate_with_zlib(&member->header, transfer, Z_BLOCK);
    if (result == DECODED_SOME && member->header.data_type & ZLIB_AT_BLOCK)
        member->part = GZIP_IN_BLOCKS;
    return result;
}

static Decoded read_blocks(GzipMember *member, CodecBuffers *transfer) {
    const char *out = transfer->out;
    Decoded result = inflater_run(member->inflater, transfer);
    Text text = {out, (size_t)(transfer->out - out)};
    member->sum = (GzipSum){extend_crc(member->sum.crc, text), member->sum.length + text.length};
    if (result != DECODED_UNCHECKED_FRAME)
        return result;
    member->part = GZIP_IN_TRAILER;
    return DECODED_SOME;
}

/* The problems have zlib's words, like all others. */
static Decoded read_trailer(GzipMember *member, CodecBuffers *transfer) {
    while (transfer_input(transfer)) {
        member->trailer |= (uint64_t)(unsigned char)*transfer->in++ << 8 * member->trailer_length++;
        if (member->trailer_length == FIELD_SIZE && member->trailer != member->sum.crc)
            return transfer_fail(transfer, "incorrect data check");
        if (member->trailer_length == 2 * FIELD_SIZE)
            return member->trailer >> 32 == (uint32_t)member->sum.length
                       ? DECODED_CHECKED_FRAME
                       : transfer_fail(transfer, "incorrect length check");
    }
    return DECODED_ALL_INPUT;
}

static Decoded decode(void *state, CodecBuffers *transfer) {
    GzipMember *member = state;
    return member->part == GZIP_IN_HEADER   ? read_header(member, transfer)
           : member->part == GZIP_IN_BLOCKS ? read_blocks(member, transfer)
                                            : read_trailer(member, transfer);
}

/* Writing */

/* Half the search of zlib's default level. On JSON Lines that takes about three quarters of the
 * time, for at most 3% more bytes. Level 5 costs up to 13%, and ISA-L's best level 25%. */
enum { GOOD_MATCH = 4, LAZY_MATCH = 16, LONGEST_MATCH = 258, LONGEST_CHAIN = 64 };

void gzip_encode_piece(Text text, EncodedPiece *piece) {
    Buffer *out = &piece->bytes;
    z_stream stream = {.next_in = (const Bytef *)text.data, .avail_in = (uInt)text.length};
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, -MAX_WBITS, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        memory_exhausted();
    deflateTune(&stream, GOOD_MATCH, LAZY_MATCH, LONGEST_MATCH, LONGEST_CHAIN);
    stream.avail_out = (uInt)(deflateBound(&stream, text.length) + FLUSH_MARK_ROOM);
    stream.next_out = (Bytef *)buffer_reserve(out, stream.avail_out);
    /* The flush ends the piece on a byte boundary. With this much room it cannot fail. */
    deflate(&stream, Z_SYNC_FLUSH);
    out->length += stream.total_out;
    deflateEnd(&stream);
    piece->crc = extend_crc(0, text);
}

void gzip_extend_sum(GzipSum *sum, GzipSum piece) {
    sum->crc = (uint32_t)crc32_combine(sum->crc, piece.crc, (z_off_t)piece.length);
    sum->length += piece.length;
}

static void add_little_endian(Buffer *out, uint32_t value) {
    for (int shift = 0; shift < 32; shift += 8)
        buffer_add_byte(out, (char)(value >> shift));
}

void gzip_add_trailer(Buffer *out, GzipSum sum) {
    buffer_add(out, TEXT("\x03\0")); /* an empty last block */
    add_little_endian(out, sum.crc);
    add_little_endian(out, (uint32_t)sum.length);
}

const Codec gzip_codec = {
    .name = "gzip",
    .suffix = ".gz",
    .memory = 2 << 20,
    /* The magic, deflate, five flags, a time, and a level of 0, 2 or 4. */
    .signatures = {{TEXT_INIT("\x1F\x8B\x08\0\0\0\0\0\0"),
                    {0, 0, 0, 0x1F, 0xFF, 0xFF, 0xFF, 0xFF, 6}}},
    .magic_length = 2,
    .stray_bytes = "what follows a member is not gzip",
    .new_state = new_state,
    .free_state = free_state,
    .start_frame = start_frame,
    .decode = decode,
};
