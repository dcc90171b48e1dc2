#include "base/memory.h"
#include "io/codec_format.h"

#ifdef HAVE_BZIP2
#include <bzlib.h>

enum { LEVEL = 9 }; /* blocks of 900 kB, as bzip2 makes them */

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
#ifdef HAVE_BZIP2
    .frame_text = 2650000, /* a little under three blocks */
    .add_frame = add_frame,
#else
    .missing_library = "libbz2",
#endif
};
