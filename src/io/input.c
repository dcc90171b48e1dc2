#include "io/input.h"

#include <errno.h>

#include "base/memory.h"
#include "io/codec_format.h"
#include "io/gunzip.h"

enum { TAR_MAGIC_AT = 257, SNIFFED = TAR_MAGIC_AT + 8 };

struct Input {
    Source source;
    bool has_archive_name;
    bool sniffed;
    char start[SNIFFED];
    Text unread_start;
    Gunzip *gunzip;      /* NULL for plain input */
    const char *foreign; /* why it is unreadable, if it is in some other format */
};

static const char tar_advice[] = "it is a tar archive; unpack it with tar -xOf";

/* None of these can stand there in JSON. */
static const struct {
    size_t at;
    Text magic;
    const char *advice;
} foreign_formats[] = {
    {0, TEXT_INIT("\x1F\x8B"), "it is gzipped twice; pipe it through gzip -dc"},
    {0, TEXT_INIT("\x28\xB5\x2F\xFD"), "it is compressed with zstd; pipe it through zstd -dc"},
    {0, TEXT_INIT("\3757zXZ\0"), "it is compressed with xz; pipe it through xz -dc"},
    {0, TEXT_INIT("BZh91AY&SY"), "it is compressed with bzip2; pipe it through bzip2 -dc"},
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
    gunzip_free(input->gunzip);
    source_close(&input->source);
    free(input);
}

void input_drain_when_stopping(Input *input) {
    input->source.drains = true;
}

static size_t read_on(Input *input, char *bytes, size_t capacity) {
    return input->gunzip ? gunzip_read(input->gunzip, bytes, capacity)
                         : source_read(&input->source, bytes, capacity);
}

/* Stops at a newline, and at gzip's magic, so that a short first line is not held back. */
static Text read_start(Input *input) {
    Text start = {input->start, 0};
    size_t count;
    do
        start.length += count = read_on(input, input->start + start.length, SNIFFED - start.length);
    while (count && start.length < SNIFFED && !text_find(start, TEXT("\n")) &&
           !text_starts_with(start, GZIP_MAGIC));
    return start;
}

static void sniff(Input *input) {
    Text start = read_start(input);
    if (text_starts_with(start, GZIP_MAGIC)) {
        input->gunzip = gunzip_new(&input->source, start);
        start = read_start(input);
    }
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
    return input->gunzip ? &gzip_codec : NULL;
}

bool input_is_empty_archive(const Input *input) {
    const Source *source = &input->source;
    return input->has_archive_name && source->ended && !source->failure && source->consumed == 0;
}

size_t input_read(Input *input, char *bytes, size_t capacity) {
    if (!input->sniffed)
        sniff(input);
    if (input->foreign)
        return 0;
    size_t held = input->unread_start.length < capacity ? input->unread_start.length : capacity;
    if (held == 0)
        return read_on(input, bytes, capacity);
    memcpy(bytes, input->unread_start.data, held);
    input->unread_start = text_from(input->unread_start, held);
    if (held == capacity || input->source.may_wait || input->gunzip)
        return held;
    return held + source_read(&input->source, bytes + held, capacity - held);
}

bool input_ended_a_cut_line(const Input *input) {
    return input->gunzip && gunzip_ended_a_cut_line(input->gunzip);
}

bool input_broke_off(const Input *input) {
    return input->source.failure || (input->gunzip && gunzip_broke_off(input->gunzip));
}

InputStatus input_status(const Input *input) {
    if (input->source.failure == EINTR)
        return INPUT_INTERRUPTED;
    if (input->source.failure || input->foreign)
        return INPUT_UNREADABLE;
    return input->gunzip && gunzip_damage(input->gunzip) ? INPUT_DAMAGED : INPUT_OK;
}

const char *input_problem(const Input *input) {
    if (input->source.failure)
        return strerror(input->source.failure);
    return input->foreign || !input->gunzip ? input->foreign : gunzip_damage(input->gunzip);
}

bool input_check(const Input *input, const char *name, Error *error) {
    return input_status(input) == INPUT_OK || fail(error, "%s: %s", name, input_problem(input)) ||
           fail_as(error, ERROR_UNREADABLE);
}

uint64_t input_first_unverified_line(const Input *input) {
    return input->gunzip && !input->foreign ? gunzip_first_unverified_line(input->gunzip) : 0;
}

uint64_t input_consumed(const Input *input) {
    return input->source.consumed;
}
