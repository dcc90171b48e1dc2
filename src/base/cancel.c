#include "base/cancel.h"

#include <sys/eventfd.h>

bool cancel_request(Cancel *cancel) {
    bool is_first = !atomic_exchange(&cancel->requested, true);
    eventfd_write(cancel->descriptor, 1);
    return is_first;
}
