/* Runs a transport on a thread of its own. The program's thread can be held up for long, by a
 * rule's command or by a slow reader of its output. Calls must go on meanwhile, or answers that
 * came in time would be timed wrongly, or be given up and paid for twice. */
#include "retry/transport.h"

#include <pthread.h>
#include <sys/eventfd.h>
#include <sys/queue.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "retry/journal.h"

enum { LONGEST_WAIT_MS = 60000 };

/* A call, and then its response. It has copies of both, since a call may be abandoned, and a
 * response lasts only until the transport is next used. */
typedef struct AsyncCall {
    struct AsyncCall *next;     /* in a queue */
    LIST_ENTRY(AsyncCall) link; /* in `all` */
    Call copy;                  /* whose owner is this AsyncCall */
    Call *call;
    int64_t sent_ms;
    Response response;
    Arena arena;
} AsyncCall;

/* Calls on their way from one thread to the other, in order. */
typedef struct {
    pthread_mutex_t lock;
    AsyncCall *first, *last;
    bool closed;
    int filled; /* an eventfd, which is readable while there are calls, and once it is closed */
} CallQueue;

typedef struct {
    Transport transport;
    Transport *inner;
    Journal *journal;
    pthread_t thread;
    CallQueue out, back;
    LIST_HEAD(, AsyncCall) all; /* only the program's thread uses it */
    AsyncCall *received;        /* which the last response borrows from */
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

static void return_response(ThreadedTransport *self, Response response) {
    AsyncCall *async = response.call->owner;
    response.latency_ms = clock_elapsed_ms() - async->sent_ms;
    Error error;
    if (self->journal && !journal_add(self->journal, &response, &error))
        response.journal_failure = arena_copy(&async->arena, text_of(error.message)).data;
    response.call = async->call;
    response.text = arena_copy_if_present(&async->arena, response.text);
    response.failure = arena_copy_if_present(&async->arena, text_of(response.failure)).data;
    response.request_id = arena_copy_if_present(&async->arena, response.request_id);
    async->response = response;
    queue_put(&self->back, async);
}

static void *run_calls(void *context) {
    ThreadedTransport *self = context;
    Transport *inner = self->inner;
    const struct pollfd watches[MOST_WATCHES] = {{self->out.filled, POLLIN, 0}, {-1, 0, 0}};
    while (!queue_is_closed(&self->out)) {
        for (AsyncCall *async; (async = queue_take(&self->out));) {
            async->sent_ms = clock_elapsed_ms();
            inner->send(inner, &async->copy);
        }
        for (Response response; inner->receive(inner, &response);)
            return_response(self, response);
        inner->wait(inner, watches, LONGEST_WAIT_MS);
    }
    return NULL;
}

static void threaded_send(Transport *transport, Call *call) {
    ThreadedTransport *self = (ThreadedTransport *)transport;
    AsyncCall *async = NEW(AsyncCall);
    async->call = call;
    async->copy = (Call){arena_copy(&async->arena, call->id), arena_copy(&async->arena, call->body),
                         async, arena_copy(&async->arena, call->name)};
    LIST_INSERT_HEAD(&self->all, async, link);
    queue_put(&self->out, async);
}

static void free_async(AsyncCall *async) {
    LIST_REMOVE(async, link);
    arena_free(&async->arena);
    free(async);
}

static bool threaded_receive(Transport *transport, Response *response) {
    ThreadedTransport *self = (ThreadedTransport *)transport;
    if (self->received)
        free_async(self->received);
    self->received = queue_take(&self->back);
    if (self->received)
        *response = self->received->response;
    return self->received;
}

static void threaded_wait(Transport *transport, const struct pollfd *watches, int timeout_ms) {
    struct pollfd all[1 + MOST_WATCHES] = {
        {((ThreadedTransport *)transport)->back.filled, POLLIN, 0}};
    memcpy(all + 1, watches, MOST_WATCHES * sizeof *all);
    poll(all, COUNT_OF(all), timeout_ms);
}

static void free_threaded(ThreadedTransport *self) {
    self->inner->free(self->inner);
    for (AsyncCall *call = LIST_FIRST(&self->all), *next; call; call = next) {
        next = LIST_NEXT(call, link);
        free_async(call);
    }
    if (self->out.filled >= 0)
        close(self->out.filled);
    if (self->back.filled >= 0)
        close(self->back.filled);
    free(self);
}

static void threaded_free(Transport *transport) {
    ThreadedTransport *self = (ThreadedTransport *)transport;
    queue_close(&self->out);
    pthread_join(self->thread, NULL);
    free_threaded(self);
}

Transport *threaded_transport_open(Transport *inner, Journal *journal, Error *error) {
    ThreadedTransport *self = NEW(ThreadedTransport);
    *self = (ThreadedTransport){
        .transport = {.name = inner->name,
                      .is_live = true,
                      .send = threaded_send,
                      .receive = threaded_receive,
                      .wait = threaded_wait,
                      .free = threaded_free},
        .inner = inner,
        .journal = journal,
        .out = queue_open(),
        .back = queue_open(),
    };
    if (self->out.filled < 0 || self->back.filled < 0)
        fail_errno(error, "cannot start calling the model");
    else if (pthread_create(&self->thread, NULL, run_calls, self) != 0)
        fail(error, "cannot start calling the model: out of memory or of threads");
    else
        return &self->transport;
    free_threaded(self);
    return NULL;
}
