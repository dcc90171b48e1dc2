/* Equality of values: numbers by value, and objects whatever the order of their members. */
#ifndef JLSIFT_JSON_COMPARE_H
#define JLSIFT_JSON_COMPARE_H

#include "json/number.h"
#include "json/tape.h"

/* Neither value has duplicate keys. At worst n log n; `scratch` is used for large objects. */
bool json_equal(const Json *a, const Json *b, Arena *scratch);

/* The same for equal values, within one run. */
uint64_t json_hash(const Json *value);

/* Its parts, for a value that is on no tape. The other types begin with `json_hash_start`, given
 * the `length` that their node would have. */
uint64_t json_hash_string(Text text);
uint64_t json_hash_number(Number number);
uint64_t json_hash_start(JsonType type, size_t length);
uint64_t json_hash_element(uint64_t hash, uint64_t element);
uint64_t json_hash_member(uint64_t hash, uint64_t key, uint64_t value);

/* Appends text that is the same for equal values, and only for those. */
void json_write_canonical(Buffer *out, const Json *value, Arena *scratch);

/* An object's keys, sorted by their text and then by their place. */
const Json **json_sorted_keys(const Json *object, Arena *arena);

#endif
