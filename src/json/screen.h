/* The checks of a text's bytes that yajl gets wrong or leaves out. */
#ifndef JLSIFT_JSON_SCREEN_H
#define JLSIFT_JSON_SCREEN_H

#include "base/text.h"

/* Each search returns an offset, or the text's length if it finds nothing. */
size_t screen_find_invalid_utf8(Text text);

/* A vertical tab or form feed, which yajl takes for white space. */
size_t screen_find_false_space(Text text);

/* The escape of half a surrogate pair, which yajl decodes to another character. */
size_t screen_find_lone_surrogate(Text text);

/* Whether `tail` is the start of a UTF-8 character, and no more. */
bool screen_is_cut_character(Text tail);

bool text_is_utf8(Text text);

#endif
