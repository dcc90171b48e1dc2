#define ZLIB_CONST
#include <zlib.h>

#include "base/memory.h"
#include "io/codec_format.h"

enum { RAW_WINDOW_BITS = -15, MEMORY_LEVEL = 8, FLUSH_MARK_ROOM = 16 };

void gzip_encode_piece(Text text, EncodedPiece *piece) {
    Buffer *out = &piece->bytes;
    z_stream stream = {.next_in = (const Bytef *)text.data, .avail_in = (uInt)text.length};
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, RAW_WINDOW_BITS, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        memory_exhausted();
    stream.avail_out = (uInt)(deflateBound(&stream, text.length) + FLUSH_MARK_ROOM);
    stream.next_out = (Bytef *)buffer_reserve(out, stream.avail_out);
    /* The flush ends the piece on a byte boundary. With this much room it cannot fail. */
    deflate(&stream, Z_SYNC_FLUSH);
    out->length += stream.total_out;
    deflateEnd(&stream);
    piece->crc = (uint32_t)crc32_z(0, (const Bytef *)text.data, text.length);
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

const Codec gzip_codec = {.name = "gzip", .suffix = ".gz", .memory = 2 << 20};
