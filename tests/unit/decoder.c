/* Archives that are cut, corrupt or nested, read from files and from pipes. */
#include "unit.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/memory.h"
#include "codec/inflater.h"
#include "io/input.h"

static const Codec *const codecs[] = {&gzip_codec, &zstd_codec, &xz_codec, &bzip2_codec};

static Arena arena;
static Random numbers = {1};

static size_t below(size_t bound) {
    return random_below(&numbers, bound);
}

static int free_arena(void **state) {
    (void)state;
    arena_free(&arena);
    return 0;
}

/* Making archives */

static Text lines_of(size_t size) {
    Buffer text = buffer_in(&arena);
    while (text.length < size)
        buffer_printf(&text, "{\"n\":%zu,\"amount\":%zu}\n", text.length, below(1000000));
    return buffer_text(&text);
}

static Text noise_of(size_t size) {
    Buffer text = buffer_in(&arena);
    while (text.length < size)
        buffer_add_byte(&text, (char)below(256));
    return buffer_text(&text);
}

static Text joined(Text first, Text second) {
    Buffer both = buffer_in(&arena);
    buffer_add(&both, first);
    buffer_add(&both, second);
    return buffer_text(&both);
}

/* A low memory level makes short blocks, and so many of them. */
static Text gzip_with(Text text, int level, int memory_level, int strategy) {
    z_stream stream = {.next_in = (const Bytef *)text.data, .avail_in = (uInt)text.length};
    assert_int_equal(deflateInit2(&stream, level, Z_DEFLATED, 31, memory_level, strategy), Z_OK);
    Buffer out = buffer_in(&arena);
    stream.avail_out = (uInt)deflateBound(&stream, text.length);
    stream.next_out = (Bytef *)buffer_reserve(&out, stream.avail_out);
    assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
    deflateEnd(&stream);
    return (Text){out.data, stream.total_out};
}

static Text gzip_at(Text text, int level) {
    return gzip_with(text, level, 8, Z_DEFAULT_STRATEGY);
}

static Text frame_of(const Codec *codec, Text text) {
    if (codec == &gzip_codec)
        return gzip_at(text, 6);
    Buffer out = buffer_in(&arena);
    codec->add_frame(&out, text);
    return buffer_text(&out);
}

/* Reading them */

typedef struct {
    int descriptor;
    Text parts[2];
    size_t piece;
} Feed;

static void *write_feed(void *argument) {
    const Feed *feed = argument;
    for (size_t i = 0; i < COUNT_OF(feed->parts); i++)
        for (Text rest = feed->parts[i]; rest.length;) {
            ssize_t count = write(feed->descriptor, rest.data,
                                  rest.length < feed->piece ? rest.length : feed->piece);
            if (count < 0)
                abort();
            rest = text_from(rest, (size_t)count);
        }
    return NULL;
}

static void *write_and_close(void *argument) {
    write_feed(argument);
    close(((Feed *)argument)->descriptor);
    return NULL;
}

typedef struct {
    Buffer text; /* without the newlines that stand for damage */
    size_t gap;  /* where in it the first gap is, or SIZE_MAX */
    Error problem;
} Reading;

/* From a file if `piece` is 0, and else from a pipe of packets of that size,
 * which must be no larger than the start that an Input sniffs. */
static Reading read_both(Text first, Text second, size_t piece) {
    int ends[2];
    pthread_t writer;
    if (piece)
        assert_int_equal(pipe2(ends, O_DIRECT), 0);
    else
        ends[0] = ends[1] = memfd_create("archive", 0);
    Feed feed = {ends[1], {first, second}, piece ? piece : SIZE_MAX};
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", ends[0]);
    Input *input = input_open(path, NULL);
    if (piece)
        assert_int_equal(pthread_create(&writer, NULL, write_and_close, &feed), 0);
    else
        write_feed(&feed);

    Reading reading = {.gap = SIZE_MAX};
    static char bytes[128 << 10];
    for (size_t count; (count = input_read(input, bytes, sizeof bytes >> below(6)));) {
        if (input_follows_gap(input) && reading.gap == SIZE_MAX)
            reading.gap = reading.text.length;
        buffer_add(&reading.text, text_from((Text){bytes, count}, input_ended_a_cut_line(input)));
    }
    if (input_status(input) != INPUT_OK)
        fail(&reading.problem, "%s", input_problem(input));
    if (piece)
        pthread_join(writer, NULL);
    input_close(input);
    close(ends[0]);
    return reading;
}

static void assert_whole(Text archive, Text text, size_t piece) {
    Reading reading = read_both(archive, NO_TEXT, piece);
    assert_string_equal(reading.problem.message, "");
    assert_true(text_equal(buffer_text(&reading.text), text));
    buffer_free(&reading.text);
}

typedef struct {
    Text text, bytes;
} Sample;

/* What comes out is what the cut frame gives alone, then a gap, then the whole frame's text. */
static void assert_cut(const Codec *codec, Sample first, size_t cut, Sample second, size_t piece) {
    Text start = text_slice(first.bytes, 0, cut);
    Reading alone = read_both(start, NO_TEXT, 0), both = read_both(start, second.bytes, piece);
    size_t kept = cut < codec->magic_length ? 0 : alone.text.length;
    Text text = buffer_text(&both.text);
    if ((second.text.length && both.gap != kept) || kept > first.text.length ||
        text.length < kept || !text_starts_with(text, text_slice(first.text, 0, kept)) ||
        !text_equal(text_from(text, kept), second.text) || !*both.problem.message)
        fail_msg("%s cut at %zu of %zu: %zu bytes, with a gap at %zu for %zu; %s", codec->name, cut,
                 first.bytes.length, text.length, both.gap, kept, both.problem.message);
    buffer_free(&alone.text);
    buffer_free(&both.text);
}

static void every_cut_of_a_small_frame(void **state) {
    (void)state;
    Text a = lines_of(500), b = lines_of(3000);
    for (size_t i = 0; i < COUNT_OF(codecs); i++) {
        if (codecs[i]->missing_library)
            continue;
        Sample first = {a, frame_of(codecs[i], a)}, second = {b, frame_of(codecs[i], b)};
        for (size_t cut = 1; cut < first.bytes.length; cut++)
            assert_cut(codecs[i], first, cut, second, cut % 4 ? 0 : 1 + below(200));
    }
}

static void cuts_at_every_level_of_gzip(void **state) {
    (void)state;
    Text a = lines_of(150000), b = lines_of(150000);
    for (int level = 0; level <= 9; level++) {
        int strategy = level == 2 ? Z_FIXED : Z_DEFAULT_STRATEGY;
        Sample first = {a, gzip_with(a, level, 5, strategy)};
        Sample second = {b, gzip_with(b, level, 5, strategy)};
        for (int round = 0; round < 12; round++)
            assert_cut(&gzip_codec, first, 1 + below(first.bytes.length - 1), second,
                       round % 3 ? 0 : 200);
    }
}

/* The cut member then follows the whole one's blocks to the end, with no fault before the CRC. */
static void a_cut_member_that_falls_into_step(void **state) {
    (void)state;
    Text a = lines_of(200000), b = lines_of(1500000);
    Sample first = {a, gzip_at(a, 0)}, stored = {b, gzip_at(b, 0)};
    const unsigned char *block = (const unsigned char *)first.bytes.data + GZIP_HEADER.length;
    size_t cut = 5 + block[1] + ((size_t)block[2] << 8); /* a header's length before its end */
    assert_cut(&gzip_codec, first, cut, stored, 0);

    b = lines_of(5000000);
    assert_cut(&gzip_codec, first, cut, (Sample){b, gzip_at(b, 1)}, 0);
    first.bytes = gzip_with(a, 1, 8, Z_FIXED);
    Sample fixed = {b, gzip_with(b, 1, 8, Z_FIXED)};
    for (cut = 20000; cut < 20003; cut++)
        assert_cut(&gzip_codec, first, cut, fixed, 0);
}

static Text zeros_of(size_t size) {
    return (Text){memset(arena_alloc(&arena, size), 0, size), size};
}

/* Only what the cut frame gives alone may come out before `after`, which `tail` holds. */
static void assert_nothing_made_up(Sample first, Text tail, Text after, size_t piece) {
    size_t cut = first.bytes.length / 4 + below(first.bytes.length / 2);
    while (!first.bytes.data[cut - 1])
        cut++;
    assert_cut(codec_for_content(first.bytes), first, cut, (Sample){after, tail}, piece);
}

static void zeros_after_a_cut_make_up_no_text(void **state) {
    (void)state;
    static const size_t counts[] = {4, 100, 4096, 70000, 1500000};
    Text a = lines_of(60000), b = lines_of(3000);
    for (size_t i = 0; i < COUNT_OF(codecs); i++) {
        if (codecs[i]->missing_library)
            continue;
        Sample first = {a, frame_of(codecs[i], a)};
        Text second = frame_of(codecs[i], b);
        for (size_t j = 0; j < COUNT_OF(counts); j++) {
            Text zeros = zeros_of(counts[j]);
            size_t piece = counts[j] <= 4096 ? 1 + below(200) : 0;
            assert_nothing_made_up(first, zeros, TEXT(""), piece);
            assert_nothing_made_up(first, joined(zeros, second), b, 0);
            assert_whole(joined(joined(first.bytes, zeros), second), joined(a, b), piece);
        }
    }
}

/* Its deflate codes are all zeros, for thousands of bytes at a time. */
static void an_archive_of_one_repeated_byte_is_whole(void **state) {
    (void)state;
    enum { SIZE = 10 << 20 };
    Text text = {memset(arena_alloc(&arena, SIZE), '\n', SIZE), SIZE};
    Text archive = joined(gzip_at(text, 6), zeros_of(512));
    assert_non_null(text_find(archive, zeros_of(2048)));
    assert_whole(archive, text, 0);
    assert_whole(archive, text, 200);
}

static void a_frame_of_another_format_makes_up_no_text(void **state) {
    (void)state;
    Text a = lines_of(60000);
    Sample first = {a, gzip_at(a, 6)};
    for (size_t i = 0; i < COUNT_OF(codecs); i++) {
        if (codecs[i] == &gzip_codec || codecs[i]->missing_library)
            continue;
        Text other = frame_of(codecs[i], a);
        for (int round = 0; round < 10; round++)
            assert_nothing_made_up(first, other, TEXT(""), round % 3 ? 0 : 200);
    }
}

static void an_archive_that_holds_archives_is_whole(void **state) {
    (void)state;
    Text line = TEXT("1\n"), noise = noise_of(40000);
    for (size_t i = 0; i < COUNT_OF(codecs); i++) {
        if (codecs[i]->missing_library)
            continue;
        Text text = joined(joined(line, noise), frame_of(codecs[i], noise_of(2000)));
        text = joined(text, noise_of(40000));
        Text archive = frame_of(codecs[i], text);
        assert_whole(archive, text, 0);
        assert_whole(joined(archive, archive), joined(text, text), 200);
    }
}

static void so_is_one_that_goes_on_for_long_after_them(void **state) {
    (void)state;
    Text plain = lines_of(1300000), small = gzip_at(lines_of(2000), 6);
    Buffer many = buffer_in(&arena);
    while (many.length < 2000000)
        buffer_add(&many, small);
    Text inners[] = {GZIP_HEADER, small, gzip_at(plain, 0), gzip_at(lines_of(5000000), 1),
                     buffer_text(&many)};
    for (size_t i = 0; i < COUNT_OF(inners); i++) {
        Text text = joined(joined(TEXT("1\n"), inners[i]), plain);
        assert_whole(gzip_at(text, 0), text, 0);
    }
}

/* Against zlib alone */

static void assert_read_as_by_zlib(Text archive, size_t piece) {
    static char text[1 << 20];
    z_stream stream = {.next_in = (const Bytef *)archive.data,
                       .avail_in = (uInt)archive.length,
                       .next_out = (Bytef *)text,
                       .avail_out = sizeof text};
    assert_int_equal(inflateInit2(&stream, 31), Z_OK);
    Error expected = {0};
    if (inflate(&stream, Z_NO_FLUSH) != Z_STREAM_END)
        fail(&expected, "the gzip archive is damaged at its byte %lu: %s", stream.total_in,
             stream.msg ? stream.msg : CUT_OFF);
    Reading reading = read_both(archive, NO_TEXT, piece);
    reading.problem.message[strcspn(reading.problem.message, ";")] = '\0';
    assert_string_equal(reading.problem.message, expected.message);
    assert_true(text_equal(buffer_text(&reading.text), (Text){text, stream.total_out}));
    inflateEnd(&stream);
    buffer_free(&reading.text);
}

static void damage_is_judged_as_zlib_judges_it(void **state) {
    (void)state;
    const char *asked = getenv("JLSIFT_TEST_ROUNDS"); /* for a longer run by hand */
    size_t rounds = asked ? strtoul(asked, NULL, 10) : 150;
    Text text = joined(joined(lines_of(60000), noise_of(3000)), lines_of(30000));
    Text archives[] = {gzip_with(text, 6, 4, Z_DEFAULT_STRATEGY),
                       gzip_with(text, 1, 6, Z_DEFAULT_STRATEGY),
                       gzip_with(text, 6, 7, Z_HUFFMAN_ONLY), gzip_with(text, 6, 7, Z_RLE)};
    for (size_t i = 0; i < COUNT_OF(archives); i++) {
        Text archive = archives[i];
        char *bytes = (char *)archive.data;
        assert_read_as_by_zlib(archive, 0);
        for (size_t round = 0; round < rounds; round++) {
            size_t at = 2 + below(archive.length - 2), piece = round % 8 ? 0 : 250;
            char bit = (char)(1 << below(8));
            bytes[at] = (char)(bytes[at] ^ bit);
            assert_read_as_by_zlib(archive, piece);
            bytes[at] = (char)(bytes[at] ^ bit);
            assert_read_as_by_zlib(text_slice(archive, 0, at), piece);
        }
    }
}

/* Here a flipped bit makes codes that are incomplete, which ISA-L alone would pass. */
static void so_is_damage_to_a_blocks_header(void **state) {
    (void)state;
    Text archive = gzip_with(lines_of(50000), 6, 4, Z_DEFAULT_STRATEGY);
    static Bytef scratch[1 << 16];
    z_stream stream = {.next_in = (const Bytef *)archive.data,
                       .avail_in = (uInt)archive.length,
                       .next_out = scratch,
                       .avail_out = sizeof scratch};
    assert_int_equal(inflateInit2(&stream, 31), Z_OK);
    while (stream.total_out < 1 << MAX_WBITS)
        assert_int_equal(inflate(&stream, Z_BLOCK), Z_OK);
    char *header = (char *)stream.next_in - 1;
    inflateEnd(&stream);
    for (size_t bit = 0; bit < 50 * 8; bit++) {
        header[bit / 8] = (char)(header[bit / 8] ^ 1 << bit % 8);
        assert_read_as_by_zlib(archive, 0);
        header[bit / 8] = (char)(header[bit / 8] ^ 1 << bit % 8);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(every_cut_of_a_small_frame, free_arena),
        cmocka_unit_test_teardown(cuts_at_every_level_of_gzip, free_arena),
        cmocka_unit_test_teardown(a_cut_member_that_falls_into_step, free_arena),
        cmocka_unit_test_teardown(zeros_after_a_cut_make_up_no_text, free_arena),
        cmocka_unit_test_teardown(an_archive_of_one_repeated_byte_is_whole, free_arena),
        cmocka_unit_test_teardown(a_frame_of_another_format_makes_up_no_text, free_arena),
        cmocka_unit_test_teardown(an_archive_that_holds_archives_is_whole, free_arena),
        cmocka_unit_test_teardown(so_is_one_that_goes_on_for_long_after_them, free_arena),
        cmocka_unit_test_teardown(damage_is_judged_as_zlib_judges_it, free_arena),
        cmocka_unit_test_teardown(so_is_damage_to_a_blocks_header, free_arena),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
