/* A schema on the first line, and values after it: a value that fails has an error to show. */
#include "fuzz.h"

#include "schema/schema.h"

static void check_value(SchemaChecker *checker, const Json *value, Arena *arena) {
    Judgement judgement = {.value = value, .errors.limit = 20, .warnings.limit = 20};
    schema_unquote_numbers(checker, &judgement, arena);
    bool valid = schema_check(checker, &judgement, arena);
    assert(valid == !judgement.errors.count && valid == !judgement.reason);
    EACH_FINDING (error, &judgement.errors)
        assert(error->rule.length && error->message.length);
}

static void fuzz(Text input, Arena *arena) {
    SchemaOptions options = {.strict = input.length % 2};
    options.location = file_of(take_line(&input), arena);
    Error error;
    Schema *schema = schema_load(&options, &(Log){0}, &error);
    if (!schema)
        return;
    assert(schema_text(schema, arena).length);
    SchemaChecker *checker = schema_checker_new(schema);
    while (input.length) {
        const Json *value = parse_value(take_line(&input), arena);
        if (value)
            check_value(checker, value, arena);
    }
    schema_checker_free(checker);
    schema_free(schema);
}
