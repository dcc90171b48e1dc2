#include "pipeline/workers.h"

#include <sched.h>

#include "base/memory.h"
#include "base/signals.h"
#include "judge/judge.h"

enum {
    MOST_JOBS = 256,
    SLOTS_PER_JOB = 2,
    BUSY_BATCH = 16 << 10,   /* a batch this large says that another thread would have work */
    HEAVY_BATCH = 512 << 10, /* one with a very long line: nothing is read until it is out */
    CAP_PER_JOB = 64 << 20,  /* under a cap on memory, most of it is left for such a line */
};

/* An output batch on its way out. */
typedef struct {
    OutputBatch output;
    uint64_t bytes_read;
    Text source;
    const char *advice; /* about that input, or NULL */
    bool ready;
    bool failed;
    Error error;
} Slot;

typedef struct {
    SiftShared *shared;

    pthread_mutex_t reading; /* guards these */
    BatchReader *reader;
    uint64_t next_ticket;
    pthread_t *threads;
    size_t thread_count, most_threads;

    pthread_mutex_t lock; /* guards these, and each slot's `ready` */
    pthread_cond_t slot_freed;
    uint64_t delivered;
    bool delivering;
    Slot *slots; /* a ring, by ticket */
    size_t slot_count;

    Streams *streams; /* these belong to the thread that is delivering */
    bool failed;
    Error *error;
} WorkerPool;

static void *work(void *context);

static void add_thread(WorkerPool *pool) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, JUDGE_STACK_SIZE);
    /* Fewer threads give the same output. */
    if (pthread_create(&pool->threads[pool->thread_count], &attributes, work, pool) == 0)
        pool->thread_count++;
    else
        pool->most_threads = pool->thread_count;
    pthread_attr_destroy(&attributes);
}

static void wait_until_delivered(WorkerPool *pool, uint64_t count) {
    pthread_mutex_lock(&pool->lock);
    while (pool->delivered < count)
        pthread_cond_wait(&pool->slot_freed, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

/* Reads the next batch, once there is a slot for it. The caller holds `reading`. */
static bool take_batch(WorkerPool *pool, InputBatch *batch, uint64_t *ticket) {
    if (pool->next_ticket >= pool->slot_count)
        wait_until_delivered(pool, pool->next_ticket - pool->slot_count + 1);
    if (!batch_reader_next(pool->reader, batch))
        return false;
    *ticket = pool->next_ticket++;
    size_t size = batch->block.bytes.length;
    if (size >= BUSY_BATCH && size < HEAVY_BATCH && pool->thread_count < pool->most_threads)
        add_thread(pool);
    return true;
}

static void deliver(WorkerPool *pool, Slot *slot) {
    if (!pool->failed) {
        pool->failed =
            !streams_deliver(pool->streams, &slot->output, slot->bytes_read, pool->error);
        if (!pool->failed && slot->failed) {
            pool->failed = true;
            *pool->error = slot->error;
        }
        if (pool->failed)
            signals_request_stop(0);
        else if (slot->advice && !pool->shared->routes->options->quiet)
            streams_say(pool->streams, "%.*s: %s", TEXT_ARG(slot->source), slot->advice);
    }
    output_batch_clear(&slot->output);
}

static void hand_in(WorkerPool *pool, Slot *slot) {
    pthread_mutex_lock(&pool->lock);
    slot->ready = true;
    while (!pool->delivering && (slot = &pool->slots[pool->delivered % pool->slot_count])->ready) {
        pool->delivering = true;
        pthread_mutex_unlock(&pool->lock);
        deliver(pool, slot);
        pthread_mutex_lock(&pool->lock);
        pool->delivering = slot->ready = false;
        pool->delivered++;
        pthread_cond_broadcast(&pool->slot_freed);
    }
    pthread_mutex_unlock(&pool->lock);
}

static void sift_batch(WorkerPool *pool, Sifter *sifter, InputBatch *batch, uint64_t ticket) {
    Slot *slot = &pool->slots[ticket % pool->slot_count];
    slot->failed = !sifter_sift(sifter, batch, ticket, &slot->output, &slot->error);
    slot->bytes_read = batch->bytes_read;
    slot->source = batch->source;
    slot->advice = batch->advice;
    buffer_clear(&batch->block.bytes);
    hand_in(pool, slot);
}

static void *work(void *context) {
    WorkerPool *pool = context;
    Sifter *sifter = sifter_new(pool->shared);
    InputBatch batch = {0};
    pthread_mutex_lock(&pool->reading);
    for (uint64_t ticket; take_batch(pool, &batch, &ticket);) {
        if (batch.block.bytes.length >= HEAVY_BATCH) {
            wait_until_delivered(pool, ticket);
            sift_batch(pool, sifter, &batch, ticket);
            wait_until_delivered(pool, ticket + 1);
        } else {
            pthread_mutex_unlock(&pool->reading);
            sift_batch(pool, sifter, &batch, ticket);
            pthread_mutex_lock(&pool->reading);
        }
    }
    pthread_mutex_unlock(&pool->reading);
    buffer_free(&batch.block.bytes);
    sifter_free(sifter);
    return NULL;
}

static size_t processors_available(void) {
    cpu_set_t set;
    return sched_getaffinity(0, sizeof set, &set) == 0 ? (size_t)CPU_COUNT(&set) : 1;
}

static size_t jobs_allowed(size_t wanted) {
    size_t most = memory_cap() / CAP_PER_JOB;
    if (most > MOST_JOBS)
        most = MOST_JOBS;
    return wanted <= most ? wanted : most ? most : 1;
}

bool workers_run(SiftShared *shared, BatchReader *reader, Streams *streams, size_t jobs,
                 Error *error) {
    jobs = jobs_allowed(jobs ? jobs : processors_available());
    WorkerPool pool = {
        .shared = shared,
        .reading = PTHREAD_MUTEX_INITIALIZER,
        .reader = reader,
        .threads = memory_new(jobs, sizeof(pthread_t)),
        .most_threads = jobs - 1,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .slot_freed = PTHREAD_COND_INITIALIZER,
        .slot_count = jobs == 1 ? 1 : SLOTS_PER_JOB * jobs,
        .streams = streams,
        .error = error,
    };
    pool.slots = memory_new(pool.slot_count, sizeof *pool.slots);
    work(&pool);
    /* The feed has ended, so no thread is added any more. */
    for (size_t i = 0; i < pool.thread_count; i++)
        pthread_join(pool.threads[i], NULL);
    for (size_t i = 0; i < pool.slot_count; i++)
        output_batch_free(&pool.slots[i].output);
    free(pool.slots);
    free(pool.threads);
    return !pool.failed;
}
