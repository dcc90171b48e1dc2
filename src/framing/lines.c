#include "framing/lines.h"

#include "base/memory.h"

struct LineReader {
    const char *path;
    Input *input;
    Framer *framer;
    Block block;
};

LineReader *lines_open(const char *path, size_t max_line) {
    LineReader *reader = NEW(LineReader);
    reader->path = path;
    reader->input = input_open(path, NULL);
    reader->framer = framer_new(reader->input, max_line, (LongLineSink){0});
    return reader;
}

bool lines_next(LineReader *reader, Line *line) {
    do {
        while (block_next_line(&reader->block, line))
            if (!line_is_blank(line))
                return true;
    } while (framer_next(reader->framer, &reader->block));
    return false;
}

bool lines_close(LineReader *reader, Error *error) {
    bool whole = input_check(reader->input, reader->path, error);
    framer_free(reader->framer);
    input_close(reader->input);
    buffer_free(&reader->block.bytes);
    free(reader);
    return whole;
}
