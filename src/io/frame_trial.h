/* Tells a frame that was cut off from one that holds a header's bytes, when it has gone on past
 * that header for long without failing or ending. */
#ifndef JLSIFT_IO_FRAME_TRIAL_H
#define JLSIFT_IO_FRAME_TRIAL_H

#include "codec/format.h"

enum { TRIAL_STEP = 1024 };

/* `bytes` start at the header, and the frame in doubt made `text` of them: `step_text` bytes of it
 * from their last TRIAL_STEP. They are decoded again, as frames of their own, and the two readings
 * are compared. */
bool frame_trial_finds_cut(const Codec *codec, Text bytes, Text text, size_t step_text);

#endif
