#include "json/locate.h"

#include "json/sax.h"

typedef struct {
    yajl_handle handle;
    size_t chunk_start;
    ErrorPosition reached;
    char *closers; /* by depth; the first is 0 */
    size_t depth, max_depth;
} Tracker;

static int note(Tracker *tracker, LastEvent event) {
    size_t end = tracker->chunk_start + yajl_get_bytes_consumed(tracker->handle);
    tracker->reached = (ErrorPosition){end, event, tracker->closers[tracker->depth]};
    return 1;
}

static int on_null(void *tracker) {
    return note(tracker, AFTER_VALUE);
}

static int on_boolean(void *tracker, int truth) {
    (void)truth;
    return note(tracker, AFTER_VALUE);
}

static int on_number(void *tracker, const char *text, size_t length) {
    (void)text, (void)length;
    return note(tracker, AFTER_VALUE);
}

static int on_string(void *tracker, const unsigned char *text, size_t length) {
    (void)text, (void)length;
    return note(tracker, AFTER_VALUE);
}

static int on_key(void *tracker, const unsigned char *text, size_t length) {
    (void)text, (void)length;
    return note(tracker, AFTER_KEY);
}

static int enter(Tracker *tracker, char closer) {
    if (tracker->depth == tracker->max_depth)
        return 0;
    tracker->closers[++tracker->depth] = closer;
    return note(tracker, AFTER_OPENER);
}

static int on_object(void *tracker) {
    return enter(tracker, '}');
}

static int on_array(void *tracker) {
    return enter(tracker, ']');
}

static int on_close(void *context) {
    Tracker *tracker = context;
    tracker->depth--;
    return note(tracker, AFTER_VALUE);
}

ErrorPosition locate_error(Text text, size_t max_depth, Arena *scratch) {
    static const yajl_callbacks callbacks = {on_null,   on_boolean, NULL,      NULL,
                                             on_number, on_string,  on_object, on_key,
                                             on_close,  on_array,   on_close};
    Tracker tracker = {.closers = arena_alloc(scratch, max_depth + 1), .max_depth = max_depth};
    tracker.closers[0] = 0;
    tracker.handle = sax_open(&callbacks, &tracker, scratch);
    if (sax_feed(tracker.handle, text)) {
        tracker.chunk_start = text.length;
        sax_feed(tracker.handle, TEXT("\n"));
    }
    return tracker.reached;
}
