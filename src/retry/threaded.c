/* Runs a transport on a thread of its own. The program's thread can be kept for long, by a rule's
 * command or by a slow reader of its output. Calls must go on meanwhile, or answers that came in
 * time would be timed wrongly, or be given up and paid for twice. */
#include "retry/transport.h"

#include <pthread.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"

enum { LONGEST_WAIT_MS = 60000 };

/* A call, and then its response. It has copies of both, since a call may be abandoned, and a
 * response lasts only until the transport is next used. */
typedef struct AsyncCall {
    struct AsyncCall *next;          /* in a queue */
    struct AsyncCall *older, *newer; /* among all; only the program's thread follows these */
    Call copy;                       /* whose owner is this call */
    Call *call;
    int64_t sent_ms;
    Response response;
    Arena arena;
} AsyncCall;

/* Errands on their way from one thread to the other, in order. */
typedef struct {
    pthread_mutex_t lock;
    AsyncCall *first, *last;
    bool closed;
    int filled; /* an eventfd, which is readable while there are errands, and once it is closed */
} CallQueue;

typedef struct {
    Transport transport;
    Transport *inner;
    pthread_t thread;
    CallQueue out, back;
    AsyncCall *newest;
    AsyncCall *received; /* which the last response borrows from */
} ThreadedTransport;

static CallQueue queue_open(void) {
    return (CallQueue){PTHREAD_MUTEX_INITIALIZER, .filled = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
}

static void queue_put(CallQueue *queue, AsyncCall *async) {
    async->next = NULL;
    pthread_mutex_lock(&queue->lock);
    if (!queue->first)
        eventfd_write(queue->filled, 1);
    *(queue->first ? &queue->last->next : &queue->first) = async;
    queue->last = async;
    pthread_mutex_unlock(&queue->lock);
}

static AsyncCall *queue_take(CallQueue *queue) {
    eventfd_t count;
    pthread_mutex_lock(&queue->lock);
    AsyncCall *async = queue->first;
    if (async)
        queue->first = async->next;
    if (async && !queue->first && !queue->closed)
        eventfd_read(queue->filled, &count);
    pthread_mutex_unlock(&queue->lock);
    return async;
}

static void queue_close(CallQueue *queue) {
    pthread_mutex_lock(&queue->lock);
    queue->closed = true;
    eventfd_write(queue->filled, 1);
    pthread_mutex_unlock(&queue->lock);
}

static bool queue_is_closed(CallQueue *queue) {
    pthread_mutex_lock(&queue->lock);
    bool closed = queue->closed;
    pthread_mutex_unlock(&queue->lock);
    return closed;
}

static Text copy_if_present(Arena *arena, Text text) {
    return text.data ? arena_copy(arena, text) : NO_TEXT;
}

static void return_response(ThreadedTransport *threaded, Response response) {
    AsyncCall *async = response.call->owner;
    response.call = async->call;
    response.latency_ms = clock_elapsed_ms() - async->sent_ms;
    response.text = copy_if_present(&async->arena, response.text);
    response.failure = copy_if_present(&async->arena, text_of(response.failure)).data;
    response.request_id = copy_if_present(&async->arena, response.request_id);
    async->response = response;
    queue_put(&threaded->back, async);
}

static void *run_calls(void *context) {
    ThreadedTransport *threaded = context;
    Transport *inner = threaded->inner;
    const struct pollfd watches[MOST_WATCHES] = {{threaded->out.filled, POLLIN, 0}, {-1, 0, 0}};
    while (!queue_is_closed(&threaded->out)) {
        for (AsyncCall *async; (async = queue_take(&threaded->out));) {
            async->sent_ms = clock_elapsed_ms();
            inner->send(inner, &async->copy);
        }
        for (Response response; inner->receive(inner, &response);)
            return_response(threaded, response);
        inner->wait(inner, watches, LONGEST_WAIT_MS);
    }
    return NULL;
}

static void threaded_send(Transport *transport, Call *call) {
    ThreadedTransport *threaded = (ThreadedTransport *)transport;
    AsyncCall *async = NEW(AsyncCall);
    async->call = call;
    async->copy =
        (Call){arena_copy(&async->arena, call->id), arena_copy(&async->arena, call->body), async};
    async->older = threaded->newest;
    if (async->older)
        async->older->newer = async;
    threaded->newest = async;
    queue_put(&threaded->out, async);
}

static void free_async(AsyncCall *async) {
    arena_free(&async->arena);
    free(async);
}

static void drop_async(ThreadedTransport *threaded, AsyncCall *async) {
    *(async->newer ? &async->newer->older : &threaded->newest) = async->older;
    if (async->older)
        async->older->newer = async->newer;
    free_async(async);
}

static bool threaded_receive(Transport *transport, Response *response) {
    ThreadedTransport *threaded = (ThreadedTransport *)transport;
    if (threaded->received)
        drop_async(threaded, threaded->received);
    threaded->received = queue_take(&threaded->back);
    if (threaded->received)
        *response = threaded->received->response;
    return threaded->received;
}

static void threaded_wait(Transport *transport, const struct pollfd *watches, int timeout_ms) {
    struct pollfd all[1 + MOST_WATCHES] = {
        {((ThreadedTransport *)transport)->back.filled, POLLIN, 0}};
    memcpy(all + 1, watches, MOST_WATCHES * sizeof *all);
    poll(all, COUNT_OF(all), timeout_ms);
}

static void free_threaded(ThreadedTransport *threaded) {
    threaded->inner->free(threaded->inner);
    for (AsyncCall *async; (async = threaded->newest); free_async(async))
        threaded->newest = async->older;
    if (threaded->out.filled >= 0)
        close(threaded->out.filled);
    if (threaded->back.filled >= 0)
        close(threaded->back.filled);
    free(threaded);
}

static void threaded_free(Transport *transport) {
    ThreadedTransport *threaded = (ThreadedTransport *)transport;
    queue_close(&threaded->out);
    pthread_join(threaded->thread, NULL);
    free_threaded(threaded);
}

Transport *threaded_transport_open(Transport *inner, Error *error) {
    ThreadedTransport *threaded = NEW(ThreadedTransport);
    *threaded = (ThreadedTransport){
        .transport = {.name = inner->name,
                      .is_live = true,
                      .send = threaded_send,
                      .receive = threaded_receive,
                      .wait = threaded_wait,
                      .free = threaded_free},
        .inner = inner,
        .out = queue_open(),
        .back = queue_open(),
    };
    if (threaded->out.filled < 0 || threaded->back.filled < 0)
        fail_errno(error, "cannot start calling");
    else if (pthread_create(&threaded->thread, NULL, run_calls, threaded) != 0)
        fail(error, "cannot start calling: out of memory or of threads");
    else
        return &threaded->transport;
    free_threaded(threaded);
    return NULL;
}
