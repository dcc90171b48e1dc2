#include "base/memory.h"
#include "io/codec_format.h"

#ifdef HAVE_ZSTD
#include <zstd.h>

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
#ifdef HAVE_ZSTD
    .frame_text = 4 << 20,
    .add_frame = add_frame,
#else
    .missing_library = "libzstd",
#endif
};
