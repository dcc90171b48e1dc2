/* The prefix of a line in a Kubernetes container log: `2026-03-01T10:00:00.1Z stdout F `. */
#ifndef JLSIFT_FRAMING_CRI_H
#define JLSIFT_FRAMING_CRI_H

#include "base/text.h"

enum { CRI_LONGEST_PREFIX = 128 };

typedef enum { CRI_STDOUT, CRI_STDERR, CRI_STREAM_COUNT } CriStream;

typedef struct {
    size_t length;
    CriStream stream;
    bool is_partial; /* the message goes on in the stream's next line */
} CriPrefix;

/* `line` is without its end, and need be no more than its first CRI_LONGEST_PREFIX bytes. */
bool cri_read_prefix(Text line, CriPrefix *prefix);

#endif
