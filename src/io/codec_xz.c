#include "base/memory.h"
#include "io/codec_format.h"

#ifdef HAVE_LZMA
#include <lzma.h>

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
#ifdef HAVE_LZMA
    .frame_text = 8 << 20,
    .add_frame = add_frame,
#else
    .missing_library = "liblzma",
#endif
};
