#include "io/input.h"

#include <errno.h>

#include "base/memory.h"
#include "codec/format.h"
#include "io/decoder.h"

enum { TAR_MAGIC_AT = 257, SNIFFED = TAR_MAGIC_AT + 8 };

struct Input {
    Source source;
    uint64_t length;
    bool has_archive_name;
    bool sniffed;
    char start[SNIFFED];
    Text unread_start;
    size_t gap_at;       /* where in `start` the decoder's last read began, if it followed a gap */
    bool gave_own_bytes; /* the last read was from elsewhere in `start` */
    const Codec *codec;
    Decoder *decoder;    /* NULL for plain input, and if this build lacks the codec */
    const char *foreign; /* why it is unreadable, if it is in some other format */
    Error advice;        /* holds that, if it is no constant */
};

static const char tar_advice[] = "it is a tar archive; unpack it with tar -xOf";

/* None of these can stand there in JSON. */
static const struct {
    size_t at;
    Text magic;
    const char *advice;
} foreign_formats[] = {
    {0, TEXT_INIT("PK\3\4"), "it is a zip archive or a spreadsheet, not text"},
    {0, TEXT_INIT("PAR1\x15"), "it is a Parquet file, not text"},
    {TAR_MAGIC_AT, TEXT_INIT("ustar\00000"), tar_advice},
    {TAR_MAGIC_AT, TEXT_INIT("ustar  \0"), tar_advice},
};

Input *input_open(const char *path, const Cancel *cancel) {
    Input *input = NEW(Input);
    source_open(&input->source, path, cancel);
    input->has_archive_name = codec_for_name(path) != NULL;
    return input;
}

void input_close(Input *input) {
    if (!input)
        return;
    decoder_free(input->decoder);
    source_close(&input->source);
    free(input);
}

void input_drain_when_stopping(Input *input) {
    input->source.drains = true;
}

static size_t read_on(Input *input, char *bytes, size_t capacity) {
    return input->decoder ? decoder_read(input->decoder, bytes, capacity)
                          : source_read(&input->source, bytes, capacity);
}

/* Stops at a newline, and at a codec's magic, so that a short first line is not held back. */
static Text read_start(Input *input) {
    Text start = {input->start, 0};
    size_t count;
    do {
        count = read_on(input, input->start + start.length, SNIFFED - start.length);
        start.length += count;
        if (input_follows_gap(input)) {
            input->gap_at = start.length - count;
            break;
        }
    } while (count && start.length < SNIFFED && !text_find(start, TEXT("\n")) &&
             !codec_for_content(start));
    return start;
}

/* Returns the start of the text within. */
static Text open_archive(Input *input, Text start) {
    const Codec *codec = input->codec;
    if (codec_check(codec, &input->advice)) {
        input->decoder = decoder_new(codec, &input->source, start);
        start = read_start(input);
        const Codec *inner = codec_for_content(start);
        if (!inner)
            return start;
        fail(&input->advice, "it is %s twice; pipe it through %s -dc",
             codec == &gzip_codec && inner == codec ? "gzipped" : "compressed", codec->name);
    }
    input->foreign = input->advice.message;
    return start;
}

static void sniff(Input *input) {
    Text start = read_start(input);
    input->codec = codec_for_content(start);
    if (input->codec)
        start = open_archive(input, start);
    input->sniffed = true;
    input->unread_start = start;
    for (size_t i = 0; i < COUNT_OF(foreign_formats); i++)
        if (foreign_formats[i].at < start.length &&
            text_starts_with(text_from(start, foreign_formats[i].at), foreign_formats[i].magic))
            input->foreign = foreign_formats[i].advice;
}

const Codec *input_codec(Input *input) {
    if (!input->sniffed)
        sniff(input);
    return input->codec;
}

bool input_is_empty_archive(const Input *input) {
    const Source *source = &input->source;
    return input->has_archive_name && source->ended && !source->failure && source->consumed == 0;
}

static size_t read_decoded(Input *input, char *bytes, size_t capacity) {
    if (!input->sniffed)
        sniff(input);
    if (input->foreign)
        return 0;
    Text unread = input->unread_start;
    input->gave_own_bytes = false;
    if (unread.length == 0)
        return read_on(input, bytes, capacity);
    size_t at = (size_t)(unread.data - input->start);
    input->gave_own_bytes = at != input->gap_at;
    size_t held = at < input->gap_at ? input->gap_at - at : unread.length;
    held = held < capacity ? held : capacity;
    memcpy(bytes, unread.data, held);
    input->unread_start = text_from(unread, held);
    if (held == capacity || input->source.may_wait || input->decoder)
        return held;
    return held + source_read(&input->source, bytes + held, capacity - held);
}

bool input_follows_gap(const Input *input) {
    return input->decoder && !input->gave_own_bytes && decoder_follows_gap(input->decoder);
}

bool input_ended_a_cut_line(const Input *input) {
    return input_follows_gap(input) && decoder_ended_a_cut_line(input->decoder);
}

bool input_broke_off(const Input *input) {
    return input->source.failure || (input->decoder && decoder_broke_off(input->decoder));
}

InputStatus input_status(const Input *input) {
    if (input->source.failure == EINTR)
        return INPUT_INTERRUPTED;
    if (input->source.failure || input->foreign)
        return INPUT_UNREADABLE;
    return input->decoder && decoder_damage(input->decoder) ? INPUT_DAMAGED : INPUT_OK;
}

const char *input_problem(const Input *input) {
    if (input->source.failure)
        return strerror(input->source.failure);
    return input->foreign || !input->decoder ? input->foreign : decoder_damage(input->decoder);
}

bool input_check(const Input *input, const char *name, Error *error) {
    return input_status(input) == INPUT_OK || fail(error, "%s: %s", name, input_problem(input)) ||
           fail_as(error, ERROR_UNREADABLE);
}

uint64_t input_first_unverified_line(const Input *input) {
    return input->decoder && !input->foreign ? decoder_first_unverified_line(input->decoder) : 0;
}

uint64_t input_consumed(const Input *input) {
    return input->source.consumed;
}

size_t input_read(Input *input, char *bytes, size_t capacity) {
    size_t count = read_decoded(input, bytes, capacity);
    input->length += count;
    return count;
}

uint64_t input_length(const Input *input) {
    return input->length;
}
