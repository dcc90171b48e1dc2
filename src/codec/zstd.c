#include "base/memory.h"
#include "codec/format.h"

#ifdef HAVE_ZSTD
#include <zstd.h>
#include <zstd_errors.h>

enum { DESCRIPTOR_AT = 4, CHECKSUM_FLAG = 4, FIRST_OF_MAGIC = ZSTD_MAGICNUMBER & 0xFF };

typedef struct {
    ZSTD_DCtx *context;
    size_t wanted;   /* bytes that complete the next block */
    bool holds_text; /* perhaps */
    unsigned char header[DESCRIPTOR_AT + 1];
    size_t header_length;
} ZstdFrame;

static void *new_state(void) {
    ZstdFrame *frame = NEW(ZstdFrame);
    if (!(frame->context = ZSTD_createDCtx()))
        memory_exhausted();
    /* Any window that zstd --long can make. Its memory is touched only as text fills it. */
    ZSTD_DCtx_setParameter(frame->context, ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    return frame;
}

static void free_state(void *state) {
    ZstdFrame *frame = state;
    ZSTD_freeDCtx(frame->context);
    free(frame);
}

static void start_frame(void *state) {
    ZstdFrame *frame = state;
    *frame = (ZstdFrame){frame->context, .wanted = sizeof frame->header};
    ZSTD_DCtx_reset(frame->context, ZSTD_reset_session_only);
}

static Decoded explain(CodecBuffers *transfer, size_t result) {
    switch (ZSTD_getErrorCode(result)) {
    case ZSTD_error_memory_allocation:
        memory_exhausted();
    case ZSTD_error_checksum_wrong:
        return transfer_fail(transfer, "its checksum is wrong");
    case ZSTD_error_frameParameter_windowTooLarge:
        return transfer_fail(transfer, "it asks for a window of more than 2 GiB");
    case ZSTD_error_dictionary_wrong:
        return transfer_fail(transfer, "it asks for a dictionary, which only zstd -D can supply");
    default:
        return transfer_fail(transfer, "its data are corrupt");
    }
}

/* A call that fails does not say what it had read or written. So each call either takes at most a
 * block's bytes or gives text, and never both. */
static Decoded decode(void *state, CodecBuffers *transfer) {
    ZstdFrame *frame = state;
    ZSTD_inBuffer in = {transfer->in, 0, 0};
    ZSTD_outBuffer out = {transfer->out, 0, 0};
    if (frame->holds_text)
        out.size = transfer_room(transfer);
    else if (transfer_input(transfer))
        in.size =
            transfer_input(transfer) < frame->wanted ? transfer_input(transfer) : frame->wanted;
    else
        return DECODED_ALL_INPUT;
    size_t result = ZSTD_decompressStream(frame->context, &out, &in);
    if (ZSTD_isError(result)) {
        transfer->in += in.size;
        return explain(transfer, result);
    }
    for (size_t i = 0; i < in.pos && frame->header_length < sizeof frame->header; i++)
        frame->header[frame->header_length++] = (unsigned char)transfer->in[i];
    transfer->in += in.pos;
    transfer->out += out.pos;
    frame->wanted = result;
    frame->holds_text = out.pos == out.size;
    if (result)
        return DECODED_SOME;
    return frame->header[0] == FIRST_OF_MAGIC && frame->header[DESCRIPTOR_AT] & CHECKSUM_FLAG
               ? DECODED_CHECKED_FRAME
               : DECODED_UNCHECKED_FRAME;
}

static void add_frame(Buffer *out, Text text) {
    ZSTD_CCtx *context = ZSTD_createCCtx();
    if (!context)
        memory_exhausted();
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    size_t room = ZSTD_compressBound(text.length);
    size_t size = ZSTD_compress2(context, buffer_reserve(out, room), room, text.data, text.length);
    if (ZSTD_isError(size)) /* with this much room, only memory can fail */
        memory_exhausted();
    out->length += size;
    ZSTD_freeCCtx(context);
}
#endif

const Codec zstd_codec = {
    .name = "zstd",
    .suffix = ".zst",
    .memory = 12 << 20,
    /* A frame with its two reserved bits clear, and a skippable frame of less than 16 MiB. */
    .signatures = {{TEXT_INIT("\x28\xB5\x2F\xFD\0"), {0, 0, 0, 0, 0xE7}},
                   {TEXT_INIT("\x50\x2A\x4D\x18\0\0\0\0"), {0x0F, 0, 0, 0, 0xFF, 0xFF, 0xFF}}},
    .magic_length = 4,
    .stray_bytes = "what follows a frame is not zstd",
#ifdef HAVE_ZSTD
    .new_state = new_state,
    .free_state = free_state,
    .start_frame = start_frame,
    .decode = decode,
    .frame_text = 4 << 20,
    .add_frame = add_frame,
#else
    .missing_library = "libzstd",
#endif
};
