/* All that a line is judged by. Compiled once, and then read-only. */
#ifndef JLSIFT_JUDGE_CONTRACT_H
#define JLSIFT_JUDGE_CONTRACT_H

#include "judge/schema_set.h"
#include "payload/payload.h"
#include "provider/requests.h"
#include "record/record.h"
#include "record/redact.h"
#include "rules/rules.h"
#include "schema/schema.h"

typedef struct {
    RepairKinds named;
    bool usual; /* a bare --repair */
} RepairChoice;

/* As the command line gives them. What is zero is not asked for, or has its default. */
typedef struct {
    Framing framing;
    SchemaOptions schema;
    Text tag_pointer;  /* if present, the schema's location is a folder */
    const char *tools; /* a file, or "auto" */
    bool allow_duplicate_keys;
    const char *rules;
    Text rules_text; /* if present, stands for what that file holds */
    const char *provider;
    Text payload_pointer, id_pointer, stop_pointer;
    Text unique_pointer;
    const char *requests;
    RepairChoice repair;
    uint64_t max_line, max_depth, max_errors;
    JsonMethod parser;
    bool only_check;                /* no line will be judged */
    bool redact;                    /* no message may quote a request */
    bool no_commands, no_databases; /* rules that use them are refused */
    Log log;
    const Cancel *cancel; /* cuts waits for databases and commands short; or NULL */
} ContractOptions;

/* How a value's schema is chosen, where there are several. */
typedef enum { SELECT_NONE, SELECT_BY_TAG, SELECT_BY_TOOL, SELECT_BY_LINES_TOOLS } SchemaSelection;

typedef struct {
    SchemaSelection selection;
    SchemaSet set; /* to choose from, in place of `schema`, unless each line brings its own */
    Text tag_pointer;
    SchemaOptions tool_options; /* for those that lines bring */
    Schema *schema;             /* each of these three may be NULL */
    Rules *rules;
    Requests *requests;
    const char *requests_path;
    Framing framing;
    DecodeOptions framed;   /* as `line`, for a value of --frame values or --each */
    Text unique_pointer;    /* into the value; or absent */
    DecodeOptions line;     /* how a whole line is decoded */
    PayloadOptions payload; /* used if `reads_envelope` */
    bool reads_envelope;    /* something is to be found in the line, if only its id */
    RepairKinds repairs;    /* all that are allowed */
    size_t max_line, max_depth, max_errors;
    JsonMethod parser; /* changes no result, so it is no part of the fingerprint */
    Checks checks;
    Text fingerprint;
    FileList files; /* all that it was read from */
    Arena arena;
} Contract;

/* Borrows the strings of `options`. NULL on failure. */
Contract *contract_load(const ContractOptions *options, Error *error);

/* Takes NULL. */
void contract_free(Contract *contract);

/* As `json_parser_new`, for the lines and records of this contract. */
JsonParser *contract_parser_new(const Contract *contract, size_t max_depth);

static inline bool contract_has_payload(const Contract *contract) {
    return contract->checks & CHECK_BIT(CHECK_PAYLOAD);
}

/* Whether an accepted value can differ from the text that it came as. */
bool contract_changes_values(const Contract *contract);

/* The member names that its schema and rules use. */
KnownNames contract_names(const Contract *contract);

#endif
