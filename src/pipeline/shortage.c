#include "pipeline/shortage.h"

bool shortage_note(Shortage *shortage, Block unread, size_t first, size_t end) {
    size_t longest = SIZE_MAX, length = 0;
    Line line;
    for (size_t place = 0; place < end && block_next_line(&unread, &line); place++) {
        if (place < first || line.raw.length <= length || shortage_refuses(shortage, place))
            continue;
        longest = place;
        length = line.raw.length;
        shortage->blamed = line.number;
    }
    if (!shortage->has_failed)
        return shortage->has_failed = true;
    if (longest == SIZE_MAX || shortage->unfit_count == MOST_UNFIT_LINES)
        return false;
    shortage->unfit[shortage->unfit_count++] = longest;
    return true;
}
