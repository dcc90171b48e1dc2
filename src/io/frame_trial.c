#include "io/frame_trial.h"

enum {
    MOST_TRIAL_TEXT = 64 << 20,
    CONVINCING_TEXT = 1024, /* bytes that look like a header by chance fail before this much */
    HEADER_SAMPLE = 4,
};

typedef struct {
    const Codec *codec;
    void *state;
    const char *in, *end;
    size_t text;
    bool failed;
    bool met_stray_bytes; /* after a whole frame */
} FrameTrial;

static bool goes_on(const FrameTrial *trial) {
    return !trial->failed && !trial->met_stray_bytes && trial->text < MOST_TRIAL_TEXT;
}

static void read_to(FrameTrial *trial, const char *limit) {
    char scratch[16 << 10];
    for (Decoded result = DECODED_SOME; result != DECODED_ALL_INPUT && goes_on(trial);) {
        CodecBuffers transfer = {trial->in, limit, scratch, scratch + sizeof scratch,
                                 .exact = true};
        result = trial->codec->decode(trial->state, &transfer);
        trial->in = transfer.in;
        trial->text += (size_t)(transfer.out - scratch);
        trial->failed = result == DECODED_DAMAGE;
        if (result == DECODED_CHECKED_FRAME || result == DECODED_UNCHECKED_FRAME) {
            Text rest = {trial->in, (size_t)(trial->end - trial->in)};
            trial->met_stray_bytes = !codec_may_start(trial->codec, rest);
            trial->codec->start_frame(trial->state);
        }
    }
}

bool frame_trial_finds_cut(const Codec *codec, Text bytes, Text text, size_t step_text) {
    if (bytes.length < TRIAL_STEP)
        return false;
    FrameTrial trial = {codec, codec->new_state(), bytes.data, bytes.data + bytes.length};
    codec->start_frame(trial.state);
    read_to(&trial, trial.end - TRIAL_STEP);
    size_t text_before_step = trial.text;
    read_to(&trial, trial.end);
    codec->free_state(trial.state);

    if (trial.met_stray_bytes || trial.text < CONVINCING_TEXT)
        return false;
    /* A frame can hold another only by storing it as it is. */
    if (!text_find(text, text_slice(bytes, 0, HEADER_SAMPLE)))
        return true;
    /* A frame that was cut within stored bytes soon fails, unless they end just where a block of
     * the next frame starts. From there on, both readings keep in step. */
    return goes_on(&trial) && trial.text - text_before_step == step_text;
}
