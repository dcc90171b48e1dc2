#include "base/memory.h"
#include "codec/format.h"

#ifdef HAVE_BZIP2
#include <bzlib.h>

enum { LEVEL = 9 }; /* blocks of 900 kB, as bzip2 makes them */

static void *new_state(void) {
    return NEW(bz_stream);
}

static void free_state(void *state) {
    BZ2_bzDecompressEnd(state);
    free(state);
}

static void start_frame(void *state) {
    BZ2_bzDecompressEnd(state); /* harmless before the first */
    if (BZ2_bzDecompressInit(state, 0, 0) != BZ_OK)
        memory_exhausted();
}

static Decoded decode(void *state, CodecBuffers *transfer) {
    bz_stream *stream = state;
    stream->next_in = (char *)transfer->in;
    stream->avail_in = (unsigned)transfer_input(transfer);
    stream->next_out = transfer->out;
    stream->avail_out = (unsigned)transfer_room(transfer);
    int result = BZ2_bzDecompress(stream);
    transfer->in = stream->next_in;
    transfer->out = stream->next_out;
    if (result == BZ_MEM_ERROR)
        memory_exhausted();
    if (result == BZ_STREAM_END)
        return DECODED_CHECKED_FRAME;
    return result == BZ_OK ? transfer_outcome(transfer)
                           : transfer_fail(transfer, "its data are corrupt");
}

static void add_frame(Buffer *out, Text text) {
    unsigned size = (unsigned)(text.length + text.length / 100 + 600); /* the manual's bound */
    if (BZ2_bzBuffToBuffCompress(buffer_reserve(out, size), &size, (char *)text.data,
                                 (unsigned)text.length, LEVEL, 0, 0) != BZ_OK)
        memory_exhausted(); /* with this much room, nothing else can fail */
    out->length += size;
}
#endif

const Codec bzip2_codec = {
    .name = "bzip2",
    .suffix = ".bz2",
    .memory = 16 << 20,
    /* The magic, a level, and the mark of a first block or of the end. */
    .signatures = {{TEXT_INIT("BZh01AY&SY"), {0, 0, 0, 0x0F}},
                   {TEXT_INIT("BZh0\x17rE8P\x90"), {0, 0, 0, 0x0F}}},
    .magic_length = 10,
    .stray_bytes = "what follows a stream is not bzip2",
#ifdef HAVE_BZIP2
    .new_state = new_state,
    .free_state = free_state,
    .start_frame = start_frame,
    .decode = decode,
    .frame_text = 2650000, /* a little under three blocks */
    .add_frame = add_frame,
#else
    .missing_library = "libbz2",
#endif
};
