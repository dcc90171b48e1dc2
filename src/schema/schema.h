/* JSON Schema: compiled once, and then checked against tapes from any number of threads. */
#ifndef JLSIFT_SCHEMA_SCHEMA_H
#define JLSIFT_SCHEMA_SCHEMA_H

#include "io/path.h"
#include "record/judgement.h"
#include "schema/format_choice.h"
#include "json/document.h"

typedef struct {
    const char *location; /* FILE or FILE#POINTER */
    Text text; /* if present, stands for what FILE holds; references lead on from its folder */
    bool inline_only;  /* `text` came in a line: `location` only names it, and no file is read */
    bool gemini;       /* it is in Gemini's dialect, even if its types are not in capitals */
    const char *draft; /* as --draft spells it, or NULL for the default */
    const char **refs; /* each URI=DIR */
    size_t ref_count;
    bool no_formats;
    FormatNames formats_off;
    bool strict;
    DocumentCache *cache; /* shares files with other schemas, and outlives them; or NULL */
    size_t stack_budget;  /* for nested checks, past which a value is undecided; 0 for 2 MiB */
} SchemaOptions;

typedef struct Schema Schema;

/* Copies what it needs of `options`. */
Schema *schema_load(const SchemaOptions *options, const Log *log, Error *error);
void schema_free(Schema *schema);

/* Whether a document checks nothing itself, and holds schemas for others to refer to. */
bool schema_only_defines(const Json *root);

/* The files that it was read from. */
const FileList *schema_files(const Schema *schema);

/* A hash of its documents and options, the same on any machine, and whatever their layout. */
uint64_t schema_fingerprint(const Schema *schema);

/* The schema as JSON text on one line, with the parts of its own file that it refers to. */
Text schema_text(const Schema *schema, Arena *arena);

/* The types that a valid value may have; it may hold more than can really be valid. */
JsonTypes schema_root_types(const Schema *schema);

/* Whether some `properties` or `required` names this member. */
bool schema_names_member(const Schema *schema, Text name);

/* What changes while checking. One for each thread; beyond `stack_budget`, it may use 1 MiB of
 * stack to compare values and match patterns. */
typedef struct SchemaChecker SchemaChecker;

SchemaChecker *schema_checker_new(const Schema *schema);
void schema_checker_free(SchemaChecker *checker);

/* Checks `judgement->value`, which has no duplicate keys. Unless it is valid, returns false with
 * REASON_SCHEMA or REASON_UNDECIDED and its errors, which borrow from `arena` and the schema. */
bool schema_check(SchemaChecker *checker, Judgement *judgement, Arena *arena);

/* The `numbers` repair. Where a string of `judgement->value` is exactly a JSON number, and the
 * schema allows a number there and no string, gives the judgement a copy of the value with the
 * number, and records each change. */
void schema_unquote_numbers(SchemaChecker *checker, Judgement *judgement, Arena *arena);

#endif
