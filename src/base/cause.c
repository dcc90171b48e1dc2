#include "base/cause.h"

#define NAME(constant, name) [CAUSE_##constant] = TEXT_INIT(name),

Text cause_name(Cause cause) {
    static const Text names[CAUSE_COUNT] = {CAUSES(NAME)};
    return names[cause];
}
