/* Finds a schema by its name, which is a line's tag or the tool in a call. */
#ifndef JLSIFT_JUDGE_SELECTOR_H
#define JLSIFT_JUDGE_SELECTOR_H

#include "judge/contract.h"

/* One for each thread. */
typedef struct Selector Selector;

/* Borrows the contract. */
Selector *selector_new(const Contract *contract);

/* Takes NULL. */
void selector_free(Selector *selector);

/* Under --tools auto, makes the names those of the tools of the judgement's request or else its
 * line, and ends the life of the schemas that were found before. Fails if those tools are wrong. */
bool selector_take_tools(Selector *selector, const Judgement *judgement, Arena *arena,
                         Error *error);

/* The keys are the names, and the values their NamedSchemas. */
const Map *selector_names(const Selector *selector);

/* NULL if there is none of that name, or the name is absent. */
const NamedSchema *selector_find(const Selector *selector, Text name);

/* The schema that the tag of a line names, else the default; else NULL. `line` may be NULL. */
const NamedSchema *selector_find_by_tag(const Selector *selector, const Json *line);

/* Rejects the judgement for a name, which may be any value or NULL, that has no schema. `cause` is
 * CAUSE_UNKNOWN_TAG or CAUSE_UNKNOWN_TOOL. Returns the error, for the caller to give a path. */
Finding *selector_reject(const Selector *selector, Cause cause, const Json *name,
                         Judgement *judgement, Arena *arena);

/* The checker of a schema that it has found. */
SchemaChecker *selector_checker(Selector *selector, const NamedSchema *named);

#endif
