#include "pipeline/workers.h"

#include "base/memory.h"
#include "base/recovery.h"

enum {

    SLOTS_PER_JOB = 2,
    BUSY_BATCH = 16 << 10,   /* a batch this large says that another thread would have work */
    HEAVY_BATCH = 512 << 10, /* one with a very long line: nothing is read until it is out */
};

typedef struct {
    void *result;
    bool ready;
} Slot;

typedef struct {
    const WorkerCallbacks *callbacks;

    pthread_mutex_t reading; /* guards these */
    BatchReader *reader;
    bool lacked_memory; /* to read, and so the input ends there */
    uint64_t next_ticket;
    pthread_t *threads;
    size_t thread_count;
    ThreadBudget *budget;

    pthread_mutex_t lock; /* guards these, and each slot's `ready` */
    pthread_cond_t slot_freed;
    uint64_t delivered;
    bool delivering;
    Slot *slots; /* a ring, by ticket */
    size_t slot_count;

    bool failed; /* these belong to the thread that is delivering */
    Error *error;
} WorkerPool;

static void *work(void *context);

static void wait_until_delivered(WorkerPool *pool, uint64_t count) {
    pthread_mutex_lock(&pool->lock);
    while (pool->delivered < count)
        pthread_cond_wait(&pool->slot_freed, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

typedef struct {
    BatchReader *reader;
    InputBatch *batch;
    bool has_batch;
} BatchReading;

static void stop_reading(void *reader) {
    batch_reader_stop(reader);
}

static void read_batch(void *context) {
    BatchReading *reading = context;
    recovery_enter_shared(reading->reader, stop_reading);
    reading->has_batch = batch_reader_next(reading->reader, reading->batch);
    recovery_leave_shared(reading->reader);
}

/* Reads the next batch, once there is a slot for it. The caller holds `reading`. */
static bool take_batch(WorkerPool *pool, InputBatch *batch, uint64_t *ticket) {
    if (pool->next_ticket >= pool->slot_count)
        wait_until_delivered(pool, pool->next_ticket - pool->slot_count + 1);
    BatchReading reading = {pool->reader, batch};
    pool->lacked_memory |= !recovery_try(read_batch, &reading, stop_reading, pool->reader);
    if (!reading.has_batch)
        return false;
    *ticket = pool->next_ticket++;
    size_t size = batch->block.bytes.length;
    if (size >= BUSY_BATCH && size < HEAVY_BATCH && pool->thread_count + 1 < pool->budget->most)
        pool->thread_count +=
            threads_start(pool->budget, &pool->threads[pool->thread_count], work, pool);
    return true;
}

static void deliver(WorkerPool *pool, Slot *slot) {
    const WorkerCallbacks *callbacks = pool->callbacks;
    if (!pool->failed && !callbacks->deliver(callbacks->context, slot->result, pool->error)) {
        pool->failed = true;
        batch_reader_cancel(pool->reader);
    }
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

static void process(WorkerPool *pool, void *worker, InputBatch *batch, uint64_t ticket) {
    Slot *slot = &pool->slots[ticket % pool->slot_count];
    pool->callbacks->process(worker, batch, ticket, slot->result);
    buffer_clear(&batch->block.bytes);
    hand_in(pool, slot);
}

static void *work(void *context) {
    WorkerPool *pool = context;
    void *worker = pool->callbacks->worker_new(pool->callbacks->context);
    InputBatch batch = {0};
    pthread_mutex_lock(&pool->reading);
    for (uint64_t ticket; take_batch(pool, &batch, &ticket);) {
        if (batch.block.bytes.length >= HEAVY_BATCH) {
            wait_until_delivered(pool, ticket);
            process(pool, worker, &batch, ticket);
            wait_until_delivered(pool, ticket + 1);
        } else {
            pthread_mutex_unlock(&pool->reading);
            process(pool, worker, &batch, ticket);
            pthread_mutex_lock(&pool->reading);
        }
    }
    pthread_mutex_unlock(&pool->reading);
    buffer_free(&batch.block.bytes);
    pool->callbacks->worker_free(worker);
    return NULL;
}

bool workers_run(const WorkerCallbacks *callbacks, BatchReader *reader, ThreadBudget *budget,
                 Error *error) {
    size_t jobs = budget->most;
    WorkerPool pool = {
        .callbacks = callbacks,
        .reading = PTHREAD_MUTEX_INITIALIZER,
        .reader = reader,
        .threads = memory_new(jobs, sizeof(pthread_t)),
        .budget = budget,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .slot_freed = PTHREAD_COND_INITIALIZER,
        .slot_count = jobs == 1 ? 1 : SLOTS_PER_JOB * jobs,

        .error = error,
    };
    pool.slots = memory_new(pool.slot_count, sizeof *pool.slots);
    for (size_t i = 0; i < pool.slot_count; i++)
        pool.slots[i].result = memory_new(1, callbacks->result_size);
    work(&pool);
    /* The input has ended, so no thread is added any more. */
    for (size_t i = 0; i < pool.thread_count; i++) {
        pthread_join(pool.threads[i], NULL);
        threads_release(budget);
    }
    for (size_t i = 0; i < pool.slot_count; i++) {
        callbacks->result_free(pool.slots[i].result);
        free(pool.slots[i].result);
    }
    free(pool.slots);
    free(pool.threads);
    return !pool.failed && (!pool.lacked_memory || batch_reader_fail_for_memory(reader, error));
}
