/* A frame that was cut off reads the next frame's bytes as its own, and makes up text from them
 * long before it fails. So wherever a header stands within a frame, the frame is in doubt: it is
 * decoded further, but its text is held back. If it then fails, it was cut at that header. If it
 * ends well, it only held such bytes. If it does neither for long, io/frame_trial.h decides.
 * Zeros that run up to a header or to the end, as a loss of power leaves them, are doubted too. */
#include "io/decoder.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/memory.h"
#include "io/frame_trial.h"

enum {
    READ_SIZE = 128 << 10,
    MOST_DOUBTED_BYTES = 1 << 20,
    MOST_HELD_TEXT = 4 << 20,
    FEWEST_DOUBTED_ZEROS = 4, /* a frame that was merely cut often ends in fewer */
    /* Doubts that end in a cut may waste this much work, and so much more for each byte read.
     * Past that, a header is taken for a cut at once, so that time stays linear. */
    FREE_WASTE = 16 << 20,
    WASTE_PER_BYTE = 4,
};

/* Of the text that has been decoded. */
typedef struct {
    uint64_t newlines, verified_newlines;
    bool within_line;
    bool unverified; /* some has no checksum, or follows damage */
} LineCount;

/* Where a frame may have been cut, and how things stood when that was reached. */
typedef struct {
    uint64_t at;        /* 0 if there is none */
    uint64_t zeros_end; /* `at`, unless zeros stand there */
    size_t held;
    LineCount lines;
} PossibleCut;

/* Every uint64_t that names a place is an offset in the archive. */
struct Decoder {
    const Codec *codec;
    void *state;
    Source *source;

    Buffer window;
    uint64_t window_start;
    uint64_t position;
    uint64_t searched; /* no header that is yet to be doubted starts before this */
    bool header_found; /* one starts there */
    size_t zeros; /* just before there, and kept from the codec until it is known what follows */

    bool in_frame, frame_has_text;
    bool searching; /* for a frame, after damage */
    bool exact;     /* see CodecBuffers */
    LineCount lines;
    bool at_gap; /* damage has come since the last text */
    bool read_follows_gap, read_ends_cut_line;

    PossibleCut doubt;
    PossibleCut next_doubt; /* too recent to be settled along with the first */
    Buffer held;            /* text: given out, then free to be given out, then in doubt */
    size_t given, freed;
    uint64_t step_end;          /* of the last whole TRIAL_STEP that was decoded in doubt */
    size_t step_text, new_text; /* what that step gave, and what has come since */
    uint64_t wasted;

    uint64_t damage_at;
    const char *cause;    /* of the first damage, or NULL */
    uint64_t passed_over; /* bytes since then that were not decoded */
    Error damage;         /* those three, in words */
};

Decoder *decoder_new(const Codec *codec, Source *source, Text start) {
    Decoder *decoder = NEW(Decoder);
    decoder->codec = codec;
    decoder->source = source;
    buffer_add(&decoder->window, start);
    decoder->state = codec->new_state(); /* last, since only `decoder_free` can release it */
    return decoder;
}

void decoder_free(Decoder *decoder) {
    if (!decoder)
        return;
    decoder->codec->free_state(decoder->state);
    buffer_free(&decoder->window);
    buffer_free(&decoder->held);
    free(decoder);
}

/* The window */

static Text window_from(const Decoder *decoder, uint64_t offset) {
    return text_from(buffer_text(&decoder->window), (size_t)(offset - decoder->window_start));
}

static void drop_front(Buffer *buffer, size_t count) {
    buffer->length -= count;
    memmove(buffer->data, buffer->data + count, buffer->length);
}

static void refill(Decoder *decoder) {
    Buffer *window = &decoder->window;
    uint64_t needed_from = decoder->doubt.at ? decoder->doubt.at : decoder->position;
    size_t behind = (size_t)(needed_from - decoder->window_start);
    if (behind >= 3 * MOST_REWIND) {
        drop_front(window, behind - MOST_REWIND);
        decoder->window_start += behind - MOST_REWIND;
    }
    window->length += source_read(decoder->source, buffer_reserve(window, READ_SIZE), READ_SIZE);
}

/* Moves `searched` to the next header, or as far as the bytes at hand rule one out. Returns
 * the bytes that it passed. */
static Text search_on(Decoder *decoder, const Codec *codec) {
    Text rest = window_from(decoder, decoder->searched);
    rest.length = codec_find_header(codec, rest, decoder->source->ended, &decoder->header_found);
    decoder->searched += rest.length;
    return rest;
}

/* Whether more bytes would not change what is to be doubted next. */
static bool search_is_over(const Decoder *decoder) {
    return decoder->header_found || decoder->source->ended || decoder->zeros >= MOST_DOUBTED_BYTES;
}

/* What was appended to a cut frame may be in any format. */
static void search_within_frame(Decoder *decoder) {
    Text passed = search_on(decoder, NULL);
    size_t zeros = 0;
    while (zeros < passed.length && !passed.data[passed.length - 1 - zeros])
        zeros++;
    decoder->zeros = zeros + (zeros == passed.length ? decoder->zeros : 0);
    if (decoder->zeros < FEWEST_DOUBTED_ZEROS && search_is_over(decoder))
        decoder->zeros = 0;
}

/* Damage */

static void describe_damage(Decoder *decoder) {
    char loss[64] = "";
    if (decoder->passed_over)
        snprintf(loss, sizeof loss, "; %" PRIu64 " of its bytes had to be passed over",
                 decoder->passed_over);
    fail(&decoder->damage, "the %s archive is damaged at its byte %" PRIu64 ": %s%s",
         decoder->codec->name, decoder->damage_at, decoder->cause, loss);
}

static void end_doubt(Decoder *decoder) {
    decoder->doubt = decoder->next_doubt = (PossibleCut){0};
    decoder->freed = decoder->held.length;
}

/* What goes wrong in doubt shows that the frame was cut where the doubt began. */
static void note_damage(Decoder *decoder, const char *cause) {
    const PossibleCut *doubt = &decoder->doubt;
    if (doubt->at) {
        decoder->wasted += decoder->position - doubt->at + decoder->held.length - doubt->held;
        decoder->position = doubt->at;
        decoder->held.length = doubt->held;
        decoder->lines = doubt->lines;
        cause = CUT_OFF;
        end_doubt(decoder);
    }
    decoder->in_frame = false;
    decoder->searching = true;
    decoder->lines.unverified = true;
    decoder->at_gap = true;
    if (decoder->cause)
        return;
    decoder->cause = cause;
    decoder->damage_at = decoder->position;
    describe_damage(decoder);
}

/* Doubt */

static bool has_doubted(const Decoder *decoder, size_t fraction) {
    const PossibleCut *doubt = &decoder->doubt;
    return doubt->at && (decoder->position - doubt->at >= MOST_DOUBTED_BYTES / fraction ||
                         decoder->held.length - doubt->held >= MOST_HELD_TEXT / fraction);
}

static PossibleCut doubt_here(const Decoder *decoder) {
    return (PossibleCut){decoder->position, decoder->searched, decoder->held.length,
                         decoder->lines};
}

static void meet_zeros(Decoder *decoder) {
    decoder->zeros = 0;
    if (!decoder->doubt.at)
        decoder->doubt = doubt_here(decoder);
}

static void meet_header(Decoder *decoder) {
    PossibleCut doubt = doubt_here(decoder);
    decoder->searched++;
    decoder->header_found = false;
    if (decoder->wasted > FREE_WASTE + WASTE_PER_BYTE * decoder->position)
        note_damage(decoder, CUT_OFF);
    else if (!decoder->doubt.at)
        decoder->doubt = doubt;
    else if (!decoder->next_doubt.at && has_doubted(decoder, 2))
        decoder->next_doubt = doubt;
}

static bool long_doubt_is_cut(const Decoder *decoder) {
    const PossibleCut *doubt = &decoder->doubt;
    uint64_t header = doubt->zeros_end;
    if (decoder->position <= header)
        return true; /* no whole frame ends in that much of nothing but zeros */
    size_t length = decoder->step_end > header ? (size_t)(decoder->step_end - header) : 0;
    Text bytes = text_slice(window_from(decoder, header), 0, length);
    Text text = text_from(buffer_text(&decoder->held), doubt->held);
    return frame_trial_finds_cut(decoder->codec, bytes, text, decoder->step_text);
}

static void settle_long_doubt(Decoder *decoder) {
    const PossibleCut *doubt = &decoder->doubt;
    if (long_doubt_is_cut(decoder)) {
        note_damage(decoder, CUT_OFF);
    } else if (decoder->next_doubt.at) {
        decoder->doubt = decoder->next_doubt;
        decoder->next_doubt = (PossibleCut){0};
        decoder->freed = doubt->held;
    } else {
        end_doubt(decoder);
    }
}

static size_t give_freed_text(Decoder *decoder, char *bytes, size_t capacity) {
    size_t count = decoder->freed - decoder->given;
    count = count < capacity ? count : capacity;
    memcpy(bytes, decoder->held.data + decoder->given, count);
    decoder->given += count;
    if (decoder->given == decoder->freed) {
        drop_front(&decoder->held, decoder->freed);
        decoder->doubt.held = decoder->given = decoder->freed = 0;
    }
    return count;
}

/* Between frames. These return false if they need more bytes. */

static void start_frame(Decoder *decoder) {
    end_doubt(decoder);
    decoder->codec->start_frame(decoder->state);
    decoder->in_frame = true;
    decoder->frame_has_text = decoder->searching = decoder->exact = decoder->header_found = false;
    decoder->searched = decoder->position + 1;
    decoder->zeros = 0;
}

static void pass_over(Decoder *decoder, size_t count) {
    decoder->position += count;
    if (decoder->cause && count) {
        decoder->passed_over += count;
        describe_damage(decoder);
    }
}

static bool search_for_frame(Decoder *decoder) {
    decoder->searched = decoder->position;
    pass_over(decoder, search_on(decoder, decoder->codec).length);
    if (decoder->header_found)
        start_frame(decoder);
    return decoder->in_frame;
}

/* Zeros after a frame are padding, as tape and disk tools add. Anything else is damage, and may
 * have been a frame that held the rest of the line. */
static bool expect_frame(Decoder *decoder) {
    Text rest = window_from(decoder, decoder->position);
    size_t zeros = 0;
    while (zeros < rest.length && !rest.data[zeros])
        zeros++;
    pass_over(decoder, zeros);
    rest = text_from(rest, zeros);
    bool ended = decoder->source->ended && !decoder->source->failure;
    if (rest.length == 0) {
        if (ended)
            end_doubt(decoder);
        return has_doubted(decoder, 1);
    }
    if (!codec_may_start(decoder->codec, rest))
        note_damage(decoder, decoder->codec->stray_bytes);
    else if (rest.length > decoder->codec->magic_length)
        start_frame(decoder);
    else if (ended)
        note_damage(decoder, CUT_OFF);
    else
        return false;
    return true;
}

/* Within a frame */

/* The inner loop has a fixed length and a narrow sum, so that compilers vectorize it. */
static uint64_t count_newlines(Text text) {
    enum { RUN = 128 };
    uint64_t count = 0;
    size_t at = 0;
    for (; text.length - at >= RUN; at += RUN) {
        uint8_t in_run = 0;
        for (size_t i = 0; i < RUN; i++)
            in_run = (uint8_t)(in_run + (text.data[at + i] == '\n'));
        count += in_run;
    }
    for (; at < text.length; at++)
        count += text.data[at] == '\n';
    return count;
}

static void count_text(Decoder *decoder, Text text) {
    if (text.length == 0)
        return;
    decoder->frame_has_text = true;
    decoder->lines.within_line = text.data[text.length - 1] != '\n';
    decoder->lines.newlines += count_newlines(text);
}

static void end_frame(Decoder *decoder, bool checked) {
    LineCount *lines = &decoder->lines;
    decoder->in_frame = false;
    lines->unverified |= !checked && decoder->frame_has_text;
    if (!lines->unverified)
        lines->verified_newlines = lines->newlines;
    /* A header's first bytes may by chance complete a checksum. Then, and where there is no
     * checksum, what comes next must tell. */
    uint64_t header = decoder->doubt.zeros_end;
    if (decoder->position <= header || (checked && decoder->position - header >= LONGEST_SIGNATURE))
        end_doubt(decoder);
}

/* Decodes the bytes before `limit`, into `room`, or in doubt into the held text. */
static Decoded decode_to(Decoder *decoder, uint64_t limit, CodecBuffers *room) {
    Buffer *held = decoder->doubt.at ? &decoder->held : NULL;
    CodecBuffers aside, *transfer = room;
    if (held) {
        char *out = buffer_reserve(held, READ_SIZE);
        aside = (CodecBuffers){.out = out, .out_end = out + READ_SIZE};
        transfer = &aside;
    }
    const char *out = transfer->out;
    transfer->in = window_from(decoder, decoder->position).data;
    transfer->in_end = window_from(decoder, limit).data;
    transfer->exact = decoder->exact || held;
    Decoded result = decoder->codec->decode(decoder->state, transfer);
    decoder->position = limit - (size_t)(transfer->in_end - transfer->in);
    Text text = {out, (size_t)(transfer->out - out)};
    count_text(decoder, text);
    if (held) {
        held->length += text.length;
        decoder->new_text += text.length;
    }
    room->problem = transfer->problem;
    return result;
}

/* The codec has used every byte that it may have. False if more must be read. */
static bool feed_frame(Decoder *decoder) {
    if (!search_is_over(decoder))
        return false;
    if (!decoder->exact) {
        decoder->exact = true;
        return true;
    }
    if (!decoder->header_found && decoder->source->failure)
        return false;
    decoder->exact = false;
    if (decoder->zeros)
        meet_zeros(decoder);
    else if (decoder->header_found)
        meet_header(decoder);
    else
        note_damage(decoder, CUT_OFF);
    return true;
}

static bool decode_some(Decoder *decoder, CodecBuffers *room) {
    if (!decoder->header_found)
        search_within_frame(decoder);
    uint64_t limit = decoder->searched - decoder->zeros;
    uint64_t step_end = (decoder->position / TRIAL_STEP + 1) * TRIAL_STEP;
    if (decoder->position % TRIAL_STEP == 0 && decoder->position != decoder->step_end)
        step_end = decoder->position;
    bool by_step = decoder->doubt.at && step_end <= limit;
    Decoded result = decode_to(decoder, by_step ? step_end : limit, room);
    if (result == DECODED_DAMAGE) {
        note_damage(decoder, room->problem);
    } else if (result == DECODED_CHECKED_FRAME || result == DECODED_UNCHECKED_FRAME) {
        end_frame(decoder, result == DECODED_CHECKED_FRAME);
    } else if (result == DECODED_ALL_INPUT && by_step) {
        decoder->step_end = step_end;
        decoder->step_text = decoder->new_text;
        decoder->new_text = 0;
    } else if (result == DECODED_ALL_INPUT) {
        return feed_frame(decoder);
    }
    return true;
}

/* False if it needs more bytes. */
static bool advance(Decoder *decoder, CodecBuffers *room) {
    if (has_doubted(decoder, 1)) {
        settle_long_doubt(decoder);
        return true;
    }
    if (decoder->in_frame)
        return decode_some(decoder, room);
    return decoder->searching ? search_for_frame(decoder) : expect_frame(decoder);
}

static void cross_gap(Decoder *decoder, CodecBuffers *room) {
    decoder->at_gap = false;
    decoder->read_follows_gap = true;
    if (decoder->lines.within_line) {
        *room->out++ = '\n';
        count_text(decoder, TEXT("\n"));
        decoder->read_ends_cut_line = true;
    }
}

size_t decoder_read(Decoder *decoder, char *bytes, size_t capacity) {
    CodecBuffers room = {.out = bytes, .out_end = bytes + capacity};
    decoder->read_follows_gap = decoder->read_ends_cut_line = false;
    while (room.out < room.out_end) {
        if (decoder->freed) {
            room.out += give_freed_text(decoder, room.out, (size_t)(room.out_end - room.out));
        } else if (decoder->at_gap && decoder->in_frame) {
            if (room.out > bytes)
                break;
            cross_gap(decoder, &room);
        } else if (!advance(decoder, &room) && !decoder->freed) {
            /* What there is must go out before any wait for more. */
            if (decoder->source->ended || (decoder->source->may_wait && room.out > bytes))
                break;
            refill(decoder);
        }
    }
    return (size_t)(room.out - bytes);
}

bool decoder_follows_gap(const Decoder *decoder) {
    return decoder->read_follows_gap;
}

bool decoder_ended_a_cut_line(const Decoder *decoder) {
    return decoder->read_ends_cut_line;
}

bool decoder_broke_off(const Decoder *decoder) {
    return decoder->at_gap && decoder->lines.within_line;
}

const char *decoder_damage(const Decoder *decoder) {
    return decoder->cause ? decoder->damage.message : NULL;
}

uint64_t decoder_first_unverified_line(const Decoder *decoder) {
    return decoder->lines.verified_newlines + 1;
}
