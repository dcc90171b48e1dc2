/* ISA-L is the faster, but passes some block headers that zlib refuses, and stops elsewhere at
 * damage. So zlib reads every block's header, and waits there while ISA-L inflates that one block.
 * If ISA-L does not reach the block's end, zlib does the block again and has the last word. */
#include "codec/inflater.h"

#include "base/memory.h"

Decoded inflate_with_zlib(z_stream *stream, CodecBuffers *transfer, int flush) {
    stream->next_in = (const Bytef *)transfer->in;
    stream->avail_in = (uInt)transfer_input(transfer);
    stream->next_out = (Bytef *)transfer->out;
    stream->avail_out = (uInt)transfer_room(transfer);
    int result = inflate(stream, flush);
    transfer->in = (const char *)stream->next_in;
    transfer->out = (char *)stream->next_out;
    if (result == Z_MEM_ERROR)
        memory_exhausted();
    if (result == Z_STREAM_END)
        return DECODED_UNCHECKED_FRAME;
    if (result != Z_OK && result != Z_BUF_ERROR)
        return transfer_fail(transfer, stream->msg ? stream->msg : "zlib cannot read it");
    bool paused = flush != Z_NO_FLUSH && stream->data_type & (ZLIB_AT_BLOCK | ZLIB_AFTER_HEADER);
    return paused ? DECODED_SOME : transfer_outcome(transfer);
}

#ifdef HAVE_ISAL
#include <isa-l/igzip_lib.h>

enum {
    WINDOW = 1 << MAX_WBITS,
    DYNAMIC_BLOCK = 2,
    SMALL_BLOCK = 4096, /* of text: below this, ISA-L's tables cost more than they save */
    HEADER_SLACK = 64,  /* ISA-L reads a little past a header before it takes it */
};

typedef struct {
    size_t bytes;          /* taken since it began, with the byte that it began within */
    unsigned skipped_bits; /* of that byte */
    size_t text;
} BlockProgress;
#endif

struct Inflater {
    z_stream zlib;
#ifdef HAVE_ISAL
    uint64_t text; /* of the blocks before this one */
    BlockProgress block;
    bool blocks_are_large, is_last_block;
    bool isal_has_block;
    size_t header_bytes; /* where in the block zlib waits */
    size_t repeated;     /* text that ISA-L gave, and zlib has yet to get past */
    unsigned char recent[WINDOW];
    struct inflate_state isal;
#endif
};

Inflater *inflater_new(void) {
    Inflater *inflater = NEW(Inflater);
    if (inflateInit2(&inflater->zlib, -MAX_WBITS) != Z_OK)
        memory_exhausted();
    return inflater;
}

void inflater_free(Inflater *inflater) {
    inflateEnd(&inflater->zlib);
    free(inflater);
}

#ifndef HAVE_ISAL

void inflater_reset(Inflater *inflater) {
    inflateReset(&inflater->zlib);
}

Decoded inflater_run(Inflater *inflater, CodecBuffers *transfer) {
    return inflate_with_zlib(&inflater->zlib, transfer, Z_NO_FLUSH);
}

#else

void inflater_reset(Inflater *inflater) {
    inflateReset(&inflater->zlib);
    inflater->text = inflater->repeated = 0;
    inflater->block = (BlockProgress){0};
    inflater->isal_has_block = false;
}

/* The next block starts with the last `spare_bits` of the byte that was last taken. */
static void end_block(Inflater *inflater, unsigned spare_bits) {
    inflater->text += inflater->block.text;
    if (inflater->block.text)
        inflater->blocks_are_large = inflater->block.text >= SMALL_BLOCK;
    inflater->block = (BlockProgress){spare_bits > 0, (8 - spare_bits) % 8};
}

/* zlib has just passed the block's header. With a full window, no distance can be too far. */
static void offer_block_to_isal(Inflater *inflater, CodecBuffers *transfer) {
    if (transfer->exact || inflater->text < WINDOW || !inflater->blocks_are_large ||
        transfer_input(transfer) < HEADER_SLACK)
        return;
    BlockProgress *block = &inflater->block;
    const unsigned char *start = (const unsigned char *)transfer->in - block->bytes;
    unsigned bits = (start[0] | (unsigned)start[1] << 8) >> block->skipped_bits;
    if ((bits >> 1 & 3) != DYNAMIC_BLOCK)
        return;
    inflater->is_last_block = bits & 1;
    inflateGetDictionary(&inflater->zlib, inflater->recent, NULL);
    isal_inflate_init(&inflater->isal);
    isal_inflate_set_dict(&inflater->isal, inflater->recent, WINDOW);
    /* Told that the block is the last, ISA-L stops after it. */
    inflater->isal.read_in = (uint64_t)(start[0] >> block->skipped_bits | 1);
    inflater->isal.read_in_length = (int32_t)(8 - block->skipped_bits);
    inflater->isal_has_block = true;
    inflater->header_bytes = block->bytes;
    block->bytes = 1;
    transfer->in = (const char *)start + 1;
}

static Decoded run_zlib(Inflater *inflater, CodecBuffers *transfer) {
    CodecBuffers before = *transfer;
    if (inflater->repeated && inflater->repeated < transfer_room(transfer))
        transfer->out_end = transfer->out + inflater->repeated;
    Decoded result = inflate_with_zlib(&inflater->zlib, transfer, Z_TREES);
    size_t text = (size_t)(transfer->out - before.out);
    transfer->out_end = before.out_end;
    inflater->block.bytes += (size_t)(transfer->in - before.in);
    inflater->block.text += text;
    if (inflater->repeated) {
        inflater->repeated -= text;
        transfer->out = before.out;
    }
    int where = inflater->zlib.data_type;
    if (result == DECODED_SOME && where & ZLIB_AT_BLOCK)
        end_block(inflater, (unsigned)where % 8);
    else if (result == DECODED_SOME && where & ZLIB_AFTER_HEADER)
        offer_block_to_isal(inflater, transfer);
    return result;
}

static Decoded return_block_to_zlib(Inflater *inflater, CodecBuffers *transfer) {
    BlockProgress *block = &inflater->block;
    transfer->in = transfer->in - block->bytes + inflater->header_bytes;
    block->bytes = inflater->header_bytes;
    inflater->repeated = block->text;
    block->text = 0;
    inflater->isal_has_block = false;
    return DECODED_SOME;
}

/* Puts zlib where ISA-L has stopped. */
static Decoded finish_isal_block(Inflater *inflater, CodecBuffers *transfer) {
    unsigned unused_bits = (unsigned)inflater->isal.read_in_length, spare_bits = unused_bits % 8;
    transfer->in -= unused_bits / 8;
    inflater->isal_has_block = false;
    if (inflater->is_last_block)
        return DECODED_UNCHECKED_FRAME;
    inflateReset(&inflater->zlib);
    inflateSetDictionary(&inflater->zlib, inflater->recent, WINDOW);
    inflatePrime(&inflater->zlib, (int)spare_bits,
                 (unsigned char)transfer->in[-1] >> (8 - spare_bits));
    end_block(inflater, spare_bits);
    return DECODED_SOME;
}

static void remember(Inflater *inflater, Text text) {
    size_t count = text.length < WINDOW ? text.length : WINDOW;
    memmove(inflater->recent, inflater->recent + count, WINDOW - count);
    memcpy(inflater->recent + WINDOW - count, text.data + text.length - count, count);
}

static Decoded run_isal(Inflater *inflater, CodecBuffers *transfer) {
    struct inflate_state *isal = &inflater->isal;
    size_t allowed = MOST_REWIND - inflater->block.bytes, input = transfer_input(transfer);
    if (transfer->exact || allowed == 0)
        return return_block_to_zlib(inflater, transfer);
    isal->next_in = (uint8_t *)transfer->in;
    isal->avail_in = (uint32_t)(input < allowed ? input : allowed);
    isal->next_out = (uint8_t *)transfer->out;
    isal->avail_out = (uint32_t)transfer_room(transfer);
    if (isal_inflate(isal) != ISAL_DECOMP_OK)
        return return_block_to_zlib(inflater, transfer);
    Text text = {transfer->out, transfer_room(transfer) - isal->avail_out};
    remember(inflater, text);
    inflater->block.text += text.length;
    inflater->block.bytes += (size_t)((const char *)isal->next_in - transfer->in);
    transfer->in = (const char *)isal->next_in;
    transfer->out += text.length;
    return isal->block_state == ISAL_BLOCK_FINISH ? finish_isal_block(inflater, transfer)
                                                  : transfer_outcome(transfer);
}

Decoded inflater_run(Inflater *inflater, CodecBuffers *transfer) {
    return inflater->isal_has_block ? run_isal(inflater, transfer) : run_zlib(inflater, transfer);
}

#endif
