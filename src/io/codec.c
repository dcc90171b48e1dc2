#include "io/codec_format.h"

static const Codec *const codecs[] = {&gzip_codec, &zstd_codec, &xz_codec, &bzip2_codec};

const Codec *codec_for_name(const char *path) {
    Text suffix = text_of(path ? strrchr(path, '.') : NULL);
    for (size_t i = 0; i < COUNT_OF(codecs); i++)
        if (text_equal_folded(suffix, text_of(codecs[i]->suffix)))
            return codecs[i];
    return NULL;
}

const char *codec_name(const Codec *codec) {
    return codec ? codec->name : "plain text";
}

bool codec_check(const Codec *codec, Error *error) {
    return !codec || !codec->missing_library ||
           fail(error, "%s needs %s, and this program was built without it", codec->name,
                codec->missing_library);
}

size_t codec_memory(const Codec *codec) {
    return codec ? codec->memory : 0;
}
