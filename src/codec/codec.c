#include "codec/format.h"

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

/* Of its first `length` bytes, how many there are to compare; 0 if one differs. */
static size_t agreement(const Signature *signature, Text bytes, size_t length) {
    size_t count = 0;
    for (; count < length && count < signature->bytes.length && count < bytes.length; count++)
        if ((unsigned char)(bytes.data[count] ^ signature->bytes.data[count]) &
            ~signature->free_bits[count])
            return 0;
    return count;
}

static size_t agreement_with_magic(const Codec *codec, Text bytes) {
    size_t count = 0;
    for (size_t i = 0; i < MOST_SIGNATURES && !count; i++)
        count = agreement(&codec->signatures[i], bytes, codec->magic_length);
    return count;
}

bool codec_may_start(const Codec *codec, Text bytes) {
    return bytes.length == 0 || agreement_with_magic(codec, bytes);
}

/* The first frame may have been cut within its very magic, and another appended. */
const Codec *codec_for_content(Text start) {
    for (size_t i = 0; i < COUNT_OF(codecs); i++)
        for (size_t cut = 0; cut < codecs[i]->magic_length && cut < start.length; cut++)
            if (codec_may_start(codecs[i], text_slice(start, 0, cut)) &&
                agreement_with_magic(codecs[i], text_from(start, cut)) == codecs[i]->magic_length)
                return codecs[i];
    return NULL;
}

/* The first place from `at` to `end` where the signature agrees as far as `bytes` go, or `end`. */
static size_t find_signature(const Signature *signature, Text bytes, size_t at, size_t end) {
    for (; at < end; at++) {
        size_t last = end < bytes.length ? end : end - 1; /* that has a second byte, plus one */
        const char *second = memchr(bytes.data + at + 1, signature->bytes.data[1], last - at);
        at = second ? (size_t)(second - bytes.data) - 1 : last;
        if (at < end && agreement(signature, text_from(bytes, at), LONGEST_SIGNATURE))
            return at;
    }
    return end;
}

static size_t find_any_signature(const Codec *only, Text bytes, size_t at, size_t end) {
    for (size_t i = 0; i < COUNT_OF(codecs); i++) {
        const Signature *signatures = codecs[i]->signatures;
        if (!only || only == codecs[i])
            for (size_t j = 0; j < MOST_SIGNATURES && signatures[j].bytes.length; j++)
                end = find_signature(&signatures[j], bytes, at, end);
    }
    return end;
}

size_t codec_find_header(const Codec *codec, Text bytes, bool are_last, bool *found) {
    /* A slice at a time, or a signature that is absent would be sought far ahead for each frame. */
    enum { SLICE = 2048, LEAST_OF_CUT_HEADER = 3 };
    *found = false;
    for (size_t at = 0; at < bytes.length;) {
        size_t end = bytes.length - at > SLICE ? at + SLICE : bytes.length;
        size_t first = find_any_signature(codec, bytes, at, end);
        if (first < end) {
            *found = bytes.length - first >= (are_last ? LEAST_OF_CUT_HEADER : LONGEST_SIGNATURE);
            return *found || !are_last ? first : bytes.length;
        }
        at = end;
    }
    return bytes.length;
}
