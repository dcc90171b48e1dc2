#include "rules/cache.h"

#include "base/clock.h"
#include "base/memory.h"
#include "json/parse.h"

enum {
    KEYS_AT_ONCE = 256,
    KEPT_BYTES = 8 << 20,  /* from one batch to the next */
    MOST_BYTES = 32 << 20, /* within a batch */
    ENTRY_BYTES = 96,      /* a map's own cost for one key, roughly */
};

typedef struct {
    const Json *row;      /* or NULL */
    CheckFailure failure; /* if it has a message, there is no telling */
} CacheEntry;

/* Both maps are keyed by a key's type, as one byte, and then its text. */
struct Cache {
    const Table *table;
    Outages *outages;
    Connection *connection; /* or NULL */
    Backoff backoff;
    const char *outage; /* why the connection last failed */
    Map wanted;
    Map entries;
    Arena rows;
    size_t bytes;
    int64_t expiry_ms;
    Buffer name;
    Arena answers;
    JsonParser *parser;
};

Cache *cache_new(const Table *table, Outages *outages) {
    Cache *cache = NEW(Cache);
    cache->table = table;
    cache->outages = outages;
    cache->parser = json_parser_new(JSON_DEFAULT_DEPTH);
    return cache;
}

void cache_free(Cache *cache) {
    if (!cache)
        return;
    database_close(cache->connection);
    map_free(&cache->wanted);
    map_free(&cache->entries);
    arena_free(&cache->rows);
    arena_free(&cache->answers);
    buffer_free(&cache->name);
    json_parser_free(cache->parser);
    free(cache);
}

static void clear(Cache *cache) {
    map_free(&cache->entries);
    arena_reset(&cache->rows);
    cache->bytes = 0;
    cache->expiry_ms = clock_elapsed_ms() + cache->table->cache_ms;
}

void cache_start_batch(Cache *cache) {
    if (cache->bytes > KEPT_BYTES || clock_elapsed_ms() >= cache->expiry_ms)
        clear(cache);
}

void cache_trim(Cache *cache) {
    if (cache->bytes > 2 * MOST_BYTES)
        clear(cache);
}

static Text name_of(Cache *cache, const Json *key) {
    buffer_clear(&cache->name);
    buffer_add_byte(&cache->name, (char)key->type);
    buffer_add(&cache->name, table_key_text(key));
    buffer_string(&cache->name);
    return buffer_text(&cache->name);
}

static Json key_named(Text name) {
    Json key = json_scalar((JsonType)name.data[0], text_from(name, 1));
    if (key.type == JSON_BOOLEAN)
        key.length = text_is(json_text(&key), "true");
    return key;
}

static const char *keep_outage(Cache *cache, Error *error) {
    fail_within(error, "table %.*s", TEXT_ARG(cache->table->name));
    return outages_keep(cache->outages, error);
}

static CacheEntry entry_of(Cache *cache, const Question *question) {
    const char *problem = question->text.data;
    if (question->answer == ANSWER_NONE)
        return (CacheEntry){0};
    if (question->answer == ANSWER_SEVERAL)
        problem = "the query gives several rows for one key; make it give at most one";
    if (question->answer == ANSWER_ROW) {
        JsonResult row = json_parse(cache->parser, question->text, &cache->answers);
        if (row.value && !row.has_duplicate_keys)
            return (CacheEntry){.row = json_copy(row.value, &cache->rows)};
        problem = row.value ? "the row holds JSON with a repeated key" : row.fault.message;
    }
    Text name = cache->table->name;
    Text message = arena_printf(&cache->rows, "table %.*s: %s", TEXT_ARG(name), problem);
    Error error;
    fail(&error, "%s",
         question->answer == ANSWER_SEVERAL
             ? problem
             : "the query fails on some keys; their letters say how");
    return (CacheEntry){.failure = {message.data, keep_outage(cache, &error)}};
}

static void store(Cache *cache, Text name, const Question *question) {
    CacheEntry *entry = ARENA_NEW(&cache->rows, CacheEntry);
    *entry = entry_of(cache, question);
    map_put(&cache->entries, name)->value = entry;
    cache->bytes += ENTRY_BYTES + name.length + question->text.length +
                    (entry->row ? entry->row->span * sizeof(Json) : 0);
}

static void disconnect(Cache *cache) {
    database_close(cache->connection);
    cache->connection = NULL;
}

/* Connects if it must, and may. On failure, `cache->outage` says why. */
static bool ask(Cache *cache, Question *questions, size_t count) {
    int64_t began_ms = clock_elapsed_ms();
    const Database *database = &cache->table->database;
    /* Each new connection would hold up a stop afresh. */
    if (!backoff_allows(&cache->backoff, began_ms) ||
        (cache->backoff.failures && cancel_requested(database->cancel)))
        return false;
    if (cache->connection && database->driver->is_stale &&
        database->driver->is_stale(cache->connection))
        disconnect(cache);
    Error error;
    arena_reset(&cache->answers);
    if ((cache->connection ||
         database_open(database, &cache->connection, &error) == DATABASE_READY) &&
        database->driver->ask(cache->connection, questions, count, &cache->answers, &error)) {
        cache->backoff = (Backoff){0};
        return true;
    }
    disconnect(cache);
    cache->outage = keep_outage(cache, &error);
    backoff_fail(&cache->backoff, began_ms, clock_elapsed_ms());
    return false;
}

/* Only the keys of `names` count. Each has a NUL after it. */
static bool fetch_keys(Cache *cache, const MapEntry *names, size_t count) {
    Question questions[KEYS_AT_ONCE];
    for (size_t i = 0; i < count; i++)
        questions[i] = (Question){.key = key_named(names[i].key)};
    if (!ask(cache, questions, count))
        return false;
    for (size_t i = 0; i < count; i++)
        store(cache, names[i].key, &questions[i]);
    return true;
}

static LookupAnswer find_cached(const Cache *cache, Text name, const Json **row,
                                CheckFailure *failure) {
    const MapEntry *known = map_find(&cache->entries, name);
    if (!known)
        return LOOKUP_PENDING;
    const CacheEntry *entry = known->value;
    if (entry->failure.message) {
        *failure = entry->failure;
        return LOOKUP_DOWN;
    }
    *row = entry->row;
    return entry->row ? LOOKUP_FOUND : LOOKUP_ABSENT;
}

LookupAnswer cache_peek(Cache *cache, const Json *key, const Json **row, CheckFailure *failure) {
    Text name = name_of(cache, key);
    LookupAnswer answer = find_cached(cache, name, row, failure);
    if (answer == LOOKUP_PENDING)
        map_put(&cache->wanted, name);
    return answer;
}

bool cache_fetch(Cache *cache) {
    size_t done = 0;
    while (done < cache->wanted.count && cache->bytes < MOST_BYTES) {
        size_t left = cache->wanted.count - done;
        size_t count = left < KEYS_AT_ONCE ? left : KEYS_AT_ONCE;
        if (!fetch_keys(cache, cache->wanted.entries + done, count))
            break;
        done += count;
    }
    map_free(&cache->wanted);
    return done > 0;
}

LookupAnswer cache_get(Cache *cache, const Json *key, const Json **row, CheckFailure *failure) {
    MapEntry name = {.key = name_of(cache, key)};
    LookupAnswer answer = find_cached(cache, name.key, row, failure);
    if (answer != LOOKUP_PENDING)
        return answer;
    if (fetch_keys(cache, &name, 1))
        return find_cached(cache, name.key, row, failure);
    *failure = (CheckFailure){cache->outage, cache->outage};
    return LOOKUP_DOWN;
}
