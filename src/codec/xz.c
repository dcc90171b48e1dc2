#include "base/memory.h"
#include "codec/format.h"

#ifdef HAVE_LZMA
#include <lzma.h>

#define MOST_MEMORY (UINT64_C(2) << 30) /* xz makes no dictionary of more than 1.5 GiB */

static void *new_state(void) {
    return NEW(lzma_stream);
}

static void free_state(void *state) {
    lzma_end(state);
    free(state);
}

static void start_frame(void *state) {
    if (lzma_stream_decoder(state, MOST_MEMORY, 0) != LZMA_OK)
        memory_exhausted();
}

static Decoded decode(void *state, CodecBuffers *transfer) {
    lzma_stream *stream = state;
    stream->next_in = (const uint8_t *)transfer->in;
    stream->avail_in = transfer_input(transfer);
    stream->next_out = (uint8_t *)transfer->out;
    stream->avail_out = transfer_room(transfer);
    lzma_ret result = lzma_code(stream, LZMA_RUN);
    transfer->in = (const char *)stream->next_in;
    transfer->out = (char *)stream->next_out;
    switch (result) {
    case LZMA_OK:
    case LZMA_BUF_ERROR:
        return transfer_outcome(transfer);
    case LZMA_STREAM_END: {
        lzma_check check = lzma_get_check(stream);
        return check != LZMA_CHECK_NONE && lzma_check_is_supported(check) ? DECODED_CHECKED_FRAME
                                                                          : DECODED_UNCHECKED_FRAME;
    }
    case LZMA_MEM_ERROR:
        memory_exhausted();
    case LZMA_MEMLIMIT_ERROR:
        return transfer_fail(transfer, "it asks for a window of more than 2 GiB");
    case LZMA_OPTIONS_ERROR:
        return transfer_fail(transfer, "it has options that liblzma does not know");
    default:
        return transfer_fail(transfer, "its data are corrupt");
    }
}

static void add_frame(Buffer *out, Text text) {
    lzma_options_lzma options;
    lzma_lzma_preset(&options, LZMA_PRESET_DEFAULT);
    /* A dictionary larger than the text would only cost time and memory, here and in a reader. */
    while (options.dict_size / 2 >= text.length && options.dict_size > LZMA_DICT_SIZE_MIN)
        options.dict_size /= 2;
    lzma_filter filters[] = {{LZMA_FILTER_LZMA2, &options}, {LZMA_VLI_UNKNOWN, NULL}};
    size_t room = lzma_stream_buffer_bound(text.length), size = 0;
    if (lzma_stream_buffer_encode(filters, LZMA_CHECK_CRC64, NULL, (const uint8_t *)text.data,
                                  text.length, (uint8_t *)buffer_reserve(out, room), &size,
                                  room) != LZMA_OK)
        memory_exhausted(); /* with this much room, nothing else can fail */
    out->length += size;
}
#endif

const Codec xz_codec = {
    .name = "xz",
    .suffix = ".xz",
    .memory = 116 << 20,
    .signatures = {{TEXT_INIT("\3757zXZ\0\0")}},
    .magic_length = 6,
    .stray_bytes = "what follows a stream is not xz",
#ifdef HAVE_LZMA
    .new_state = new_state,
    .free_state = free_state,
    .start_frame = start_frame,
    .decode = decode,
    .frame_text = 8 << 20,
    .add_frame = add_frame,
#else
    .missing_library = "liblzma",
#endif
};
