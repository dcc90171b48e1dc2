#include "retry/reorder_queue.h"

#include "base/memory.h"

enum { LETTERS_PER_CALL = 64, MOST_LETTERS = 2048, MOST_HELD = 32 << 20 };

void reorder_queue_open(ReorderQueue *queue, const Routes *routes, Streams *streams) {
    *queue = (ReorderQueue){routes, streams};
    queue->first = queue->last = NEW(QueueEntry);
    duplicate_ids_open(&queue->ids, routes->contract);
}

static void drop_first(ReorderQueue *queue) {
    QueueEntry *entry = queue->first;
    queue->first = entry->next;
    job_free(entry->job);
    output_batch_free(&entry->output);
    free(entry);
}

void reorder_queue_close(ReorderQueue *queue) {
    while (queue->first)
        drop_first(queue);
    duplicate_ids_close(&queue->ids);
    arena_free(&queue->scratch);
}

bool reorder_queue_is_full(const ReorderQueue *queue) {
    return queue->size >= MOST_HELD || queue->job_count >= MOST_LETTERS ||
           queue->job_count >= LETTERS_PER_CALL * queue->routes->options->jobs;
}

/* An id that has an accepted record gets no second one. */
static void add_to_output(ReorderQueue *queue, OutputBatch *output, Record *record, Text text) {
    if (!record->judgement.reason && text.data)
        duplicate_ids_learn(&queue->ids, record, &queue->scratch);
    else if (!record->judgement.reason)
        duplicate_ids_check(&queue->ids, record, &queue->scratch);
    if (text.data)
        output_batch_pass_on(output, queue->routes, record, text, &queue->scratch);
    else
        output_batch_add(output, queue->routes, record, &queue->scratch);
    arena_reset(&queue->scratch);
}

static void hold(ReorderQueue *queue, size_t size) {
    queue->last->size += size;
    queue->size += size;
}

void reorder_queue_add_record(ReorderQueue *queue, Record *record, Text text) {
    add_to_output(queue, &queue->last->output, record, text);
    hold(queue, text.data ? text.length : record->raw.length);
}

QueueEntry *reorder_queue_add_job(ReorderQueue *queue, RetryJob *job) {
    QueueEntry *entry = queue->last;
    entry->job = job;
    queue->job_count++;
    queue->last = entry->next = NEW(QueueEntry);
    return entry;
}

void reorder_queue_recount(ReorderQueue *queue, QueueEntry *entry) {
    size_t size = job_size(entry->job);
    queue->size += size - entry->job_size;
    entry->job_size = size;
}

static void conclude(ReorderQueue *queue, QueueEntry *entry) {
    JobResult result = job_conclude(entry->job);
    const Judgement *judgement = &result.record.judgement;
    if (judgement->outage)
        map_put(&entry->output.outages, text_of(judgement->outage));
    add_to_output(queue, &entry->output, &result.record, result.unchanged);
    entry->output.summary.tallies[TALLY_RETRIED] += result.retried;
    entry->output.summary.tallies[TALLY_RECOVERED] += result.retried && !judgement->reason;
    queue->unanswered += job_wants_answer(entry->job);
    queue->job_count--;
    queue->size -= entry->job_size;
}

bool reorder_queue_deliver(ReorderQueue *queue, uint64_t bytes_read, Error *error) {
    for (;;) {
        QueueEntry *entry = queue->first;
        bool is_finished = entry->job && !entry->is_waiting;
        if (is_finished)
            conclude(queue, entry);
        output_batch_seal(&entry->output, queue->routes);
        if (!streams_deliver(queue->streams, streams_destination(queue->streams), &entry->output,
                             bytes_read, error))
            return false;
        queue->size -= entry->size;
        entry->size = 0;
        if (!is_finished) {
            output_batch_clear(&entry->output);
            return true;
        }
        drop_first(queue);
    }
}
