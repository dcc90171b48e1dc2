/* From the inputs to a profile of their records. */
#ifndef JLSIFT_INFER_LEARN_H
#define JLSIFT_INFER_LEARN_H

#include "infer/infer.h"
#include "profile/profile.h"

/* The name of the schema for records that have no tag. */
#define DEFAULT_TAG "_default"

typedef struct {
    Profile *profile; /* its keys that are data have been folded */
    const FileList *inputs;
    uint64_t *lines_before; /* for each input, in those before it */
    uint64_t records;
    size_t null_paths; /* at which some value was null */
    bool lost_tags;    /* there were too many, and some are counted with the untagged records */
    bool is_whole;     /* no input was damaged or unreadable */
} Sample;

/* Names on stderr the lines that have no value, and the inputs that fail. Borrows `inputs`. */
Sample sample_learn(const InferOptions *options, const Contract *contract, const FileList *inputs);

void sample_free(Sample *sample);

/* The number of the line or record with this order, counted through all the inputs. */
uint64_t sample_position(const Sample *sample, uint64_t order);

/* As "in.jsonl:12". */
Text sample_place(const Sample *sample, RecordOrigin origin, Arena *arena);

#endif
