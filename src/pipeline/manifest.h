/* The hidden file in which --output-dir notes what each output was made from.
 *
 * An output is claimed for its source before it is written, and marked as done after it has its
 * name. So whenever a run is killed, no output is taken for newer than it is. */
#ifndef JLSIFT_PIPELINE_MANIFEST_H
#define JLSIFT_PIPELINE_MANIFEST_H

#include "io/path.h"

typedef struct {
    Text source;
    bool is_done; /* the rest counts only then */
    uint64_t size;
    Text time; /* of the source's last change */
    Text contract;
    Text form;
    uint64_t records;
} ManifestEntry;

typedef struct Manifest Manifest;

/* Reads the manifest of `folder`, if it has one, and keeps other runs out of the folder until it is
 * freed. Makes the folder if need be, and removes the drafts that a killed run left. */
Manifest *manifest_open(const char *folder, Error *error);

/* Takes NULL. */
void manifest_free(Manifest *manifest);

/* In these, `name` is an output's path below the folder, and entries are copied. */

/* The other source to which an output that exists belongs; or absent. */
Text manifest_other_owner(Manifest *manifest, const char *name, Text source);

/* Whether the output exists, and was made just as `entry` says. If so, sets `entry->records`. */
bool manifest_is_current(Manifest *manifest, const char *name, ManifestEntry *entry);

/* Takes effect at `manifest_begin`. */
void manifest_claim(Manifest *manifest, const char *name, Text source);
bool manifest_begin(Manifest *manifest, Error *error);

/* From any thread. */
bool manifest_mark_done(Manifest *manifest, const char *name, const ManifestEntry *entry,
                        Error *error);

/* Writes it again, with one line for each output, in the order of their names. */
bool manifest_end(Manifest *manifest, Error *error);

#endif
