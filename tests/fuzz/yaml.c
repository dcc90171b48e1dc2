/* Any text as a YAML file: what is read is a sound tape, with a line for each node. */
#include "fuzz.h"

#include "json/document.h"

static void fuzz(Text input, Arena *arena) {
    JsonDocument document;
    Error error;
    if (!json_document_parse(&document, "input.yaml", input, &(Log){0}, arena, &error))
        return;
    assert_survives_writing(document.root, arena);
    for (size_t i = 0; i < document.root->span; i++)
        assert(json_document_line(&document, document.root + i));
}
