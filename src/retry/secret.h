/* Finds an API key in what a server has sent, however JSON has escaped it, at any depth. */
#ifndef JLSIFT_RETRY_SECRET_H
#define JLSIFT_RETRY_SECRET_H

#include "base/buffer.h"

/* The first part of `text` that spells the secret, or absent. */
Text secret_find(Text text, Text secret);

/* Appends `text` with *** for each such part. */
void secret_mask(Buffer *out, Text text, Text secret);

#endif
