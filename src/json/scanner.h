/* The quick way from text to tape. It finishes or declines, and never says why: yajl judges all
 * that it declines. It takes every valid object and array that is not too deep. */
#ifndef JLSIFT_JSON_SCANNER_H
#define JLSIFT_JSON_SCANNER_H

#include "json/builder.h"

/* `text` is valid UTF-8, and `stops` is its map from json/stops.h, which gains a stop. If it
 * declines, `builder` is unchanged, but its arena may have grown. */
bool scanner_read(TapeBuilder *builder, Text text, uint8_t *stops, Arena *scratch);

#endif
