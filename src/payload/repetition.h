/* Notices a model that was saying the same thing over and over when it was stopped. */
#ifndef JLSIFT_PAYLOAD_REPETITION_H
#define JLSIFT_PAYLOAD_REPETITION_H

#include "base/arena.h"

/* Whether the text ends in a long run of white space, or of exact repeats. The time is bounded. */
bool ends_in_loop(Text text, Arena *scratch);

#endif
