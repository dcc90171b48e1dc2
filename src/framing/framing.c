#include "framing/framing.h"

const char *const frame_names[FRAME_COUNT] = {"lines", "values", "cri"};

bool framing_check(Framing framing, Error *error) {
    return !framing.names_frame || framing.frame == framing_frame(framing) ||
           fail(error, "--each reads JSON values, so it cannot go with --frame %s",
                frame_names[framing.frame]);
}
