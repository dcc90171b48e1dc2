/* Inflates one raw deflate stream, with the results of zlib, and faster if ISA-L is built in. */
#ifndef JLSIFT_CODEC_INFLATER_H
#define JLSIFT_CODEC_INFLATER_H

#define ZLIB_CONST
#include <zlib.h>

#include "codec/format.h"

/* Flags in `data_type`, which say where Z_BLOCK or Z_TREES has made inflate() pause. */
enum { ZLIB_AT_BLOCK = 128, ZLIB_AFTER_HEADER = 256 };

typedef struct Inflater Inflater;

Inflater *inflater_new(void);
void inflater_free(Inflater *inflater);
void inflater_reset(Inflater *inflater);

/* As a codec's `decode`. The stream's end is DECODED_UNCHECKED_FRAME. */
Decoded inflater_run(Inflater *inflater, CodecBuffers *transfer);

/* One call of zlib's inflate(), in the same terms. */
Decoded inflate_with_zlib(z_stream *stream, CodecBuffers *transfer, int flush);

#endif
