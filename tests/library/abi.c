/* What release 1 of jlsift.h promised. The handles are opaque, so this is all of its binary
 * interface. It compiles beside the header only while nothing has changed: add, and never edit. */
#include <jlsift.h>

_Static_assert(sizeof(jlsift_status) == sizeof(int) && sizeof(jlsift_verdict) == sizeof(int), "");
_Static_assert(JLSIFT_OK == 0 && JLSIFT_NO_MEMORY == 1 && JLSIFT_MISUSE == 2, "");
_Static_assert(JLSIFT_BAD_OPTION == 3 && JLSIFT_UNREADABLE == 4, "");
_Static_assert(JLSIFT_BAD_SCHEMA == 5 && JLSIFT_BAD_RULES == 6, "");
_Static_assert(JLSIFT_NO_VERDICT == 0 && JLSIFT_ACCEPTED == 1, "");
_Static_assert(JLSIFT_REJECTED == 2 && JLSIFT_DEAD_LETTER == 3, "");

/* NOLINTBEGIN(readability-redundant-declaration) */
const char *jlsift_version(void);
jlsift_options *jlsift_options_new(void);
void jlsift_options_free(jlsift_options *options);
jlsift_status jlsift_options_set(jlsift_options *options, const char *name, const char *value);
jlsift_status jlsift_options_set_text(jlsift_options *options, const char *name, const char *text,
                                      size_t length);
const char *jlsift_options_error(const jlsift_options *options);
const char *jlsift_options_warning(const jlsift_options *options, size_t index);
jlsift_status jlsift_contract_new(jlsift_options *options, jlsift_contract **contract);
void jlsift_contract_free(jlsift_contract *contract);
jlsift_judge *jlsift_judge_new(jlsift_contract *contract);
void jlsift_judge_free(jlsift_judge *judge);
jlsift_status jlsift_set_origin(jlsift_judge *judge, const char *source, uint64_t line,
                                uint64_t offset);
jlsift_status jlsift_check(jlsift_judge *judge, const char *text, size_t length);
jlsift_status jlsift_reject(jlsift_judge *judge, const char *rule, const char *path,
                            const char *message);
jlsift_verdict jlsift_get_verdict(const jlsift_judge *judge);
const char *jlsift_get_reason(const jlsift_judge *judge);
size_t jlsift_get_error_count(const jlsift_judge *judge);
jlsift_status jlsift_get_error(jlsift_judge *judge, size_t index, const char *member,
                               const char **text, size_t *length);
jlsift_status jlsift_get_value(jlsift_judge *judge, const char **text, size_t *length);
jlsift_status jlsift_get_rejected_value(jlsift_judge *judge, const char **text, size_t *length);
jlsift_status jlsift_get_record(jlsift_judge *judge, const char **text, size_t *length);
jlsift_status jlsift_get_output(jlsift_judge *judge, const char **text, size_t *length);
jlsift_status jlsift_get_feedback(jlsift_judge *judge, const char **text, size_t *length);
jlsift_status jlsift_check_retry(jlsift_judge *judge, const char *text, size_t length);
/* NOLINTEND(readability-redundant-declaration) */
