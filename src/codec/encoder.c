#include "base/memory.h"
#include "codec/format.h"

typedef struct {
    bool started; /* some bytes have been given out */
    GzipSum sum;
} EncoderProgress;

struct Encoder {
    const Codec *codec;
    EncoderProgress now, before_last_add;
    Buffer waiting; /* lines that do not yet fill a frame */
    Buffer out;
};

void codec_encode_piece(const Codec *codec, Text text, EncodedPiece *piece) {
    if (codec == &gzip_codec && text.length)
        gzip_encode_piece(text, piece);
}

void encoded_piece_clear(EncodedPiece *piece) {
    buffer_clear(&piece->bytes);
    piece->crc = 0;
}

void encoded_piece_free(EncodedPiece *piece) {
    buffer_free(&piece->bytes);
}

Encoder *encoder_new(const Codec *codec) {
    Encoder *encoder = NEW(Encoder);
    encoder->codec = codec;
    return encoder;
}

void encoder_free(Encoder *encoder) {
    if (!encoder)
        return;
    buffer_free(&encoder->waiting);
    buffer_free(&encoder->out);
    free(encoder);
}

static void start_member(Encoder *encoder) {
    if (!encoder->now.started)
        buffer_add(&encoder->out, GZIP_HEADER);
    encoder->now.started = true;
}

static void add_to_member(Encoder *encoder, Text text, const EncodedPiece *piece) {
    start_member(encoder);
    buffer_add(&encoder->out, buffer_text(&piece->bytes));
    gzip_extend_sum(&encoder->now.sum, (GzipSum){piece->crc, text.length});
}

static void end_frame(Encoder *encoder) {
    encoder->codec->add_frame(&encoder->out, buffer_text(&encoder->waiting));
    encoder->waiting.length = 0;
    encoder->now.started = true;
}

/* A frame ends with the line that fills it. So the archive does not depend on how the text was
 * divided into pieces, and is whole after every write. */
static void add_to_frames(Encoder *encoder, Text text) {
    size_t full = encoder->codec->frame_text;
    while (encoder->waiting.length + text.length >= full) {
        Text beyond = text_from(text, full - encoder->waiting.length - 1);
        const char *newline = text_find(beyond, TEXT("\n"));
        size_t length = newline ? (size_t)(newline - text.data) + 1 : text.length;
        buffer_add(&encoder->waiting, text_slice(text, 0, length));
        end_frame(encoder);
        text = text_from(text, length);
    }
    buffer_add(&encoder->waiting, text);
}

Text encoder_add(Encoder *encoder, Text text, const EncodedPiece *piece) {
    if (!encoder->codec)
        return text;
    encoder->out.length = 0;
    encoder->before_last_add = encoder->now;
    if (encoder->codec == &gzip_codec)
        add_to_member(encoder, text, piece);
    else
        add_to_frames(encoder, text);
    return buffer_text(&encoder->out);
}

void encoder_take_back(Encoder *encoder) {
    encoder->now = encoder->before_last_add;
    encoder->waiting.length = 0;
}

Text encoder_finish(Encoder *encoder) {
    encoder->out.length = 0;
    if (encoder->codec == &gzip_codec) {
        start_member(encoder);
        gzip_add_trailer(&encoder->out, encoder->now.sum);
    } else if (encoder->codec && (encoder->waiting.length || !encoder->now.started)) {
        end_frame(encoder);
    }
    return buffer_text(&encoder->out);
}
