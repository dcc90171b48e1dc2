/* Tells a whole answer from a part of a larger one that is broken. */
#ifndef JLSIFT_REPAIR_FRAGMENT_H
#define JLSIFT_REPAIR_FRAGMENT_H

#include "base/text.h"

/* Whether the text around a span shows that it is such a part. It is `enclosed` if a bracket of
 * the prose before it is still open. Linear in the text. */
bool is_fragment(Text before, Text after, bool enclosed);

/* Whether the span is a named argument of a call, or one of several, as Llama writes them:
 * `[order(items={...}, rush=True)]`. Linear time. */
bool is_argument(Text before, Text after);

#endif
