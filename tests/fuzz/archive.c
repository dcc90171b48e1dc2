/* Any bytes as an archive: reading ends, and what comes out does not depend on the size of reads.
 * Of damaged xz and bzip2, that holds only for whether the damage is reported.
 * A whole gzip member that is appended to a damaged archive comes out whole. */
#include "fuzz.h"

#include "codec/format.h"
#include "io/input.h"

enum { MOST_TEXT = 1 << 20, LARGEST_READ = 1 << 16 };

typedef struct {
    Text text;
    Text problem;
} Contents;

/* The text is absent if there is too much of it. */
static Contents read_archive(Text archive, size_t read_size, Arena *arena) {
    Input *input = input_open(file_of(archive, arena), NULL);
    Buffer text = buffer_in(arena);
    for (size_t count = 1; count && text.length < MOST_TEXT; text.length += count) {
        char *bytes = buffer_reserve(&text, read_size);
        count = input_read(input, bytes, read_size);
        assert(!input_ended_a_cut_line(input) || (count && *bytes == '\n'));
    }
    Contents contents = {text.length < MOST_TEXT ? buffer_text(&text) : NO_TEXT};
    if (input_status(input) == INPUT_DAMAGED)
        contents.problem = arena_printf(arena, "%s", input_problem(input));
    input_close(input);
    return contents;
}

static void check_appended_member(Text damaged, Arena *arena) {
    Text line = TEXT("\"appended\"\n");
    Buffer archive = buffer_in(arena);
    buffer_add(&archive, damaged);
    EncodedPiece piece = {0};
    codec_encode_piece(&gzip_codec, line, &piece);
    Encoder *encoder = encoder_new(&gzip_codec);
    buffer_add(&archive, encoder_add(encoder, line, &piece));
    buffer_add(&archive, encoder_finish(encoder));
    encoder_free(encoder);
    encoded_piece_free(&piece);
    Contents contents = read_archive(buffer_text(&archive), LARGEST_READ, arena);
    assert(!contents.text.data || !contents.problem.data || text_ends_with(contents.text, line));
}

static void fuzz(Text input, Arena *arena) {
    const Codec *codec = codec_for_content(input);
    if (!codec)
        return;
    Contents large = read_archive(input, LARGEST_READ, arena);
    if (!large.text.data)
        return;
    Contents small = read_archive(input, 1 + input.length % 500, arena);
    /* How far liblzma and libbz2 get in a corrupt block depends on the room that they are given. */
    if ((codec == &xz_codec || codec == &bzip2_codec) && large.problem.data)
        assert(small.problem.data);
    else
        assert(text_equal(large.text, small.text) && text_equal(large.problem, small.problem));
    if (codec == &gzip_codec && large.problem.data)
        check_appended_member(input, arena);
}
