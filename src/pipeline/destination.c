#include "pipeline/destination.h"

enum { MILLION = 1000000 };

bool destination_open(Destination *destination, const Routes *routes, Error *error) {
    *destination = (Destination){.routes = *routes, .encoder = encoder_new(routes->codec)};
    destination->output = output_open(routes->paths[ACCEPTED_SINK],
                                      routes->is_atomic ? OUTPUT_ATOMIC : OUTPUT_REPLACE, error);
    return destination->output;
}

static void take_note(Destination *destination, const OutputBatch *batch) {
    const Summary *summary = &batch->summary;
    destination->records += summary_judged(summary);
    destination->bad += summary_judged(summary) - summary->tallies[TALLY_ACCEPTED];
    destination->had_no_stream |= batch->descriptions.length > 0;
    destination->is_degraded |= batch->cut_a_line || batch->outages.count;
    for (size_t i = 0; i < summary->input_count; i++)
        destination->is_degraded |= summary->inputs[i].message.data != NULL;
    for (int sink = ACCEPTED_SINK + 1; sink < destination->routes.sink_count; sink++)
        destination->wrote_letters |= batch->bytes[sink].length > 0;
}

bool destination_write(Destination *destination, const OutputBatch *batch, Error *error) {
    Text bytes = buffer_text(&batch->bytes[ACCEPTED_SINK]);
    take_note(destination, batch);
    if (output_write(destination->output, encoder_add(destination->encoder, bytes, &batch->encoded),
                     error))
        return true;
    encoder_take_back(destination->encoder);
    return false;
}

bool destination_exceeds_max_bad(const Destination *destination) {
    BadLineLimit most = destination->routes.options->max_bad;
    return most.given &&
           (most.is_share ? destination->bad * MILLION > most.limit * destination->records
                          : destination->bad > most.limit);
}

Status destination_status(const Destination *destination) {
    if (destination->is_degraded)
        return STATUS_DEGRADED;
    return destination->had_no_stream || destination_exceeds_max_bad(destination) ? STATUS_BAD_LINES
                                                                                  : STATUS_OK;
}

bool destination_finish(Destination *destination, Error *error) {
    Output *output = destination->output;
    if (!output_write(output, encoder_finish(destination->encoder), error))
        return false;
    if (destination->routes.is_atomic)
        return true;
    destination->output = NULL;
    return output_close(output, error);
}

void destination_close(Destination *destination) {
    output_close(destination->output, &(Error){0});
    encoder_free(destination->encoder);
}
