#include "cli/groups.h"

static bool set_frame(const OptionUse *use, Error *error) {
    int frame = text_index(text_of(use->argument), frame_names, FRAME_COUNT);
    if (frame < 0)
        return fail(error, "\"%s\" is not lines, values or cri", use->argument);
    Framing *framing = use->field;
    framing->frame = (Frame)frame;
    framing->names_frame = true;
    return true;
}

static const Option options[] = {
    {"frame", 0, "KIND",
     "what a record is: lines (the default); values, for JSON that is pretty-printed or glued "
     "together; or cri, for a Kubernetes container log",
     set_frame, 0},
    {"each", 0, "POINTER",
     "each element of the array there is a record, as with /Records; '' is the whole value",
     option_pointer, offsetof(Framing, each)},
    {0},
};

OptionGroup framing_option_group(Framing *settings) {
    return (OptionGroup){"Input that is not JSON Lines", options, settings};
}
