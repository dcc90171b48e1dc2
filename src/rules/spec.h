/* Reading the objects of a rules file, and noting where a mistake stands. */
#ifndef JLSIFT_RULES_SPEC_H
#define JLSIFT_RULES_SPEC_H

#include "base/cancel.h"
#include "json/tape.h"

typedef struct {
    const char *path;
    const Cancel *cancel;
    bool no_databases;
    Arena *arena;           /* of the compiled rules */
    const Json *error_node; /* where the mistake in `error` stands */
    Error *error;
} Spec;

/* A member that an object may have. Any may also have a "description". */
typedef struct {
    const char *name;
    JsonTypes types;
    const char *example;   /* for whoever gives another type; or NULL */
    const char *elsewhere; /* its name in Kubernetes' rules; or NULL */
} SpecMember;

#define SPEC_STRING JSON_TYPE_BIT(JSON_STRING)
#define SPEC_NUMBER JSON_TYPE_BIT(JSON_NUMBER)
#define SPEC_ARRAY JSON_TYPE_BIT(JSON_ARRAY)
#define SPEC_OBJECT JSON_TYPE_BIT(JSON_OBJECT)

/* Says at which node the error that is already set stands. Returns false, as `spec_fail` does. */
bool spec_fail_at(Spec *spec, const Json *node);
bool spec_fail(Spec *spec, const Json *node, const char *format, ...) PRINTF_LIKE(3, 4);

/* Whether it is an object, and each member is known and of its type. `members` ends with {0}. */
bool spec_check_object(Spec *spec, const Json *object, const SpecMember *members);

/* Whether a member is there and, if a string or an array, not empty. */
bool spec_require(Spec *spec, const Json *object, const char *name);

/* A NUL-terminated copy of a string that has no NUL of its own, or NULL after a mistake. */
const char *spec_string(Spec *spec, const Json *string);

/* These read a member whose type was checked, and leave the result alone if it is absent. */
bool spec_pointer(Spec *spec, const Json *object, const char *name, Text *pointer);
bool spec_seconds(Spec *spec, const Json *object, const char *name, int least_ms, int *ms);

/* Sets `choice` to the index of the member's text among `names`. */
bool spec_choice(Spec *spec, const Json *object, const char *name, const char *const *names,
                 size_t count, int *choice);

#endif
