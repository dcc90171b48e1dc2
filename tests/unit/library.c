/* libjlsift, through its public header and the shared object. */
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "library/jlsift.h"

#define ORDER                                                                                      \
    "{\"required\":[\"sku\",\"qty\"],\"properties\":{\"sku\":{\"pattern\":\"^(A|B)+[0-9]\"},"      \
    "\"qty\":{\"minimum\":1}}}"

typedef struct {
    const char *schema, *rules, *name, *value;
} Terms;

static jlsift_options *options_of(Terms terms) {
    jlsift_options *options = jlsift_options_new();
    if (terms.schema)
        jlsift_options_set_text(options, "schema", terms.schema, strlen(terms.schema));
    if (terms.rules)
        jlsift_options_set_text(options, "rules", terms.rules, strlen(terms.rules));
    if (terms.name)
        jlsift_options_set(options, terms.name, terms.value);
    return options;
}

static jlsift_contract *contract_of(Terms terms) {
    jlsift_options *options = options_of(terms);
    jlsift_contract *contract;
    jlsift_contract_new(options, &contract);
    assert_string_equal(jlsift_options_error(options), "");
    jlsift_options_free(options);
    return contract;
}

static const char *outcome(const jlsift_judge *judge, jlsift_status status) {
    if (status != JLSIFT_OK)
        return "failed";
    return jlsift_get_verdict(judge) == JLSIFT_ACCEPTED ? "accepted" : jlsift_get_reason(judge);
}

static const char *check(jlsift_judge *judge, const char *text) {
    return outcome(judge, jlsift_check(judge, text, strlen(text)));
}

static const char *retry(jlsift_judge *judge, const char *text) {
    return outcome(judge, jlsift_check_retry(judge, text, strlen(text)));
}

static const char *got(jlsift_judge *judge,
                       jlsift_status (*get)(jlsift_judge *, const char **, size_t *)) {
    const char *text;
    size_t length;
    assert_int_equal(get(judge, &text, &length), JLSIFT_OK);
    assert_int_equal(length, text ? strlen(text) : 0);
    return text;
}

static const char *error_member(jlsift_judge *judge, size_t index, const char *member) {
    const char *text;
    assert_int_equal(jlsift_get_error(judge, index, member, &text, NULL), JLSIFT_OK);
    return text;
}

static void a_result_can_be_read(void **state) {
    (void)state;
    jlsift_contract *contract = contract_of((Terms){ORDER, .name = "repair"});
    jlsift_judge *judge = jlsift_judge_new(contract);
    assert_int_equal(jlsift_get_verdict(judge), JLSIFT_NO_VERDICT);
    assert_null(got(judge, jlsift_get_record));

    assert_string_equal(check(judge, "{'sku': 'A1', 'qty': 2.50,}"), "accepted");
    assert_string_equal(got(judge, jlsift_get_value), "{\"sku\":\"A1\",\"qty\":2.50}");
    assert_null(got(judge, jlsift_get_feedback));

    jlsift_set_origin(judge, "request-7", 5, 9);
    assert_string_equal(check(judge, "{\"sku\":\"Z\",\"qty\":0}"), "schema");
    assert_int_equal(jlsift_get_verdict(judge), JLSIFT_REJECTED);
    assert_null(got(judge, jlsift_get_value));
    assert_int_equal(jlsift_get_error_count(judge), 2);
    assert_string_equal(error_member(judge, 0, "got"), "\"Z\"");
    assert_string_equal(error_member(judge, 1, "path"), "/qty");
    assert_null(error_member(judge, 1, "at"));
    assert_null(error_member(judge, 2, "path"));
    assert_non_null(strstr(got(judge, jlsift_get_record), "\"request-7\",\"line\":5,\"offset\":9"));

    assert_string_equal(check(judge, "{\"sku\":\"A"), "truncated");
    assert_int_equal(jlsift_get_verdict(judge), JLSIFT_DEAD_LETTER);
    assert_non_null(strstr(got(judge, jlsift_get_record), "\"-\",\"line\":2,\"offset\":0"));
    assert_int_equal(jlsift_check(judge, NULL, 0), JLSIFT_OK);
    assert_int_equal(jlsift_get_verdict(judge), JLSIFT_DEAD_LETTER);
    jlsift_judge_free(judge);
    jlsift_contract_free(contract);
}

static void a_status_tells_what_kind_of_mistake_it_is(void **state) {
    (void)state;
    const struct {
        Terms terms;
        jlsift_status status;
        const char *words;
    } cases[] = {
        {{.name = "shema", "s.json"}, JLSIFT_BAD_OPTION, "did you mean schema?"},
        {{.name = "strict", "no"}, JLSIFT_BAD_OPTION, "takes no value"},
        {{.name = "schema"}, JLSIFT_BAD_OPTION, "needs a value"},
        {{.name = "strict"}, JLSIFT_BAD_OPTION, "needs --schema"},
        {{.name = "unique", "/id"}, JLSIFT_BAD_OPTION, "for a whole run"},
        {{ORDER, .name = "draft", "5"}, JLSIFT_BAD_OPTION, "the drafts are"},
        {{ORDER, .name = "refs", "x=y"}, JLSIFT_BAD_OPTION, "write URI=DIR"},
        {{.name = "schema", "absent.json"}, JLSIFT_UNREADABLE, "absent.json"},
        {{"{\"$ref\":\"absent.json\"}"}, JLSIFT_UNREADABLE, "absent.json"},
        {{"{\"$ref\":\"#/absent\"}"}, JLSIFT_BAD_SCHEMA, "absent"},
        {{""}, JLSIFT_BAD_SCHEMA, "schema.json"},
        {{.rules = "{\"rules\":[{}]}"}, JLSIFT_BAD_RULES, "rules.json"},
        {{.rules = "{\"rules\":[{\"name\":\"r\",\"command\":[\"cat\"]}]}"},
         JLSIFT_BAD_RULES,
         "allow-commands"},
        {{.rules = "{\"tables\":{\"t\":{\"sqlite\":\"t.db\",\"query\":\"select ?\"}}}"},
         JLSIFT_BAD_RULES,
         "allow-databases"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        jlsift_options *options = options_of(cases[i].terms);
        jlsift_contract *contract;
        jlsift_status status = jlsift_contract_new(options, &contract);
        if (status != cases[i].status || !strstr(jlsift_options_error(options), cases[i].words))
            fail_msg("case %zu: %d, %s", i, status, jlsift_options_error(options));
        assert_null(contract);
        jlsift_options_free(options);
    }
}

static void a_retry_is_held_to_the_first_answer(void **state) {
    (void)state;
    jlsift_contract *contract = contract_of((Terms){ORDER, .name = "answers"});
    jlsift_judge *judge = jlsift_judge_new(contract);
    assert_int_equal(jlsift_check_retry(judge, "1", 1), JLSIFT_MISUSE);

    assert_string_equal(check(judge, "{\"sku\":\"A1\",\"qty\":0}"), "schema");
    assert_string_equal(got(judge, jlsift_get_output), "{\"sku\":\"A1\",\"qty\":0}");
    assert_non_null(strstr(got(judge, jlsift_get_feedback), "- /qty: "));
    assert_string_equal(retry(judge, "{\"sku\":\"A1\",\"qty\":-1}"), "retry-exhausted");
    assert_string_equal(retry(judge, "{\"sku\":\"B2\",\"qty\":1}"), "meaning-changed");
    assert_int_equal(jlsift_check_retry(judge, "1", 1), JLSIFT_MISUSE);
    assert_int_equal(jlsift_reject(judge, "stock", "/sku", "sold out"), JLSIFT_MISUSE);

    assert_string_equal(check(judge, "{\"sku\":\"A1\",\"qty\":9}"), "accepted");
    assert_int_equal(jlsift_reject(judge, "stock", "qty", "too many"), JLSIFT_MISUSE);
    assert_string_equal(outcome(judge, jlsift_reject(judge, "stock", "/qty", "too many")), "rule");
    assert_string_equal(retry(judge, "{\"sku\":\"A1\",\"qty\":3}"), "accepted");

    assert_string_equal(check(judge, "{\"sku\":\"A1\xff\",\"qty\":1}"), "encoding");
    jlsift_judge_free(judge);
    jlsift_contract_free(contract);
}

enum { THREADS = 4, TURNS = 200 };

static void *check_many(void *contract) {
    jlsift_judge *judge = jlsift_judge_new(contract);
    int right = 0;
    for (int turn = 0; turn < TURNS; turn++)
        right += strcmp(check(judge, "{\"sku\":\"AB1\",\"qty\":1}"), "accepted") == 0 &&
                 strcmp(check(judge, "{\"sku\":\"C1\",\"qty\":1}"), "schema") == 0 &&
                 strcmp(retry(judge, "{\"sku\":\"A1\",\"qty\":2}"), "meaning-changed") == 0;
    jlsift_judge_free(judge);
    return right == TURNS ? contract : NULL;
}

static void threads_share_a_contract(void **state) {
    (void)state;
    jlsift_contract *contract = contract_of((Terms){ORDER});
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, check_many, contract), 0);
    for (size_t i = 0; i < THREADS; i++) {
        void *all_right;
        pthread_join(threads[i], &all_right);
        assert_non_null(all_right);
    }
    jlsift_contract_free(contract);
}

/* Sanitizers cannot follow a change of stack, so under them the thread has enough of its own. */
#ifndef __has_feature
#define __has_feature(name) 0 /* NOLINT(bugprone-reserved-identifier) */
#endif
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
enum { THREAD_STACK = 16 << 20 };
#else
enum { THREAD_STACK = 256 << 10 };
#endif

enum { LONGEST_NESTING = 1 << 17 };

static const char *nested(char *text, const char *open, const char *core, const char *close,
                          size_t depth) {
    char *end = text;
    for (size_t i = 0; i < depth; i++)
        end = stpcpy(end, open);
    end = stpcpy(end, core);
    for (size_t i = 0; i < depth; i++)
        end = stpcpy(end, close);
    return text;
}

/* Loading, the schema, comparison, CEL, a pattern, the guard and the writer all go deep. */
static void *judge_deep_input(void *outcomes) {
    static char schema[LONGEST_NESTING], text[LONGEST_NESTING];
    const char **next = outcomes;
    nested(schema, "{\"allOf\":[",
           "{\"items\":{\"$ref\":\"#/$defs/list\"},\"$id\":\"list.json\",\"$defs\":{\"list\":"
           "{\"items\":{\"$ref\":\"#/$defs/list\"},\"uniqueItems\":true,\"maximum\":1,"
           "\"pattern\":\"^(a|(b))*$\"}}}",
           "]}", 200);
    jlsift_contract *contract =
        contract_of((Terms){schema, "{\"rules\":[{\"name\":\"same\",\"check\":\"self == self\"}]}",
                            "max-depth", "3000"});
    jlsift_judge *judge = jlsift_judge_new(contract);
    *next++ = check(judge, nested(text, "[", "1", "]", 1200));
    *next++ = strstr(got(judge, jlsift_get_record), text) ? "written" : "lost";
    *next++ = check(judge, nested(text, "[", "2", "]", 1000));
    *next++ = retry(judge, nested(text, "[", "1", "]", 1000));
    *next++ = check(judge, nested(text, "[", "1", "]", 50000));
    *next++ = check(judge, nested(text, "{\"a\":", "", "", 2900));
    jlsift_judge_free(judge);
    jlsift_contract_free(contract);
    return NULL;
}

static void a_small_stack_changes_no_verdict(void **state) {
    (void)state;
    static const char *const expected[] = {"accepted", "written", "schema",
                                           "accepted", "limit",   "truncated"};
    const char *outcomes[sizeof expected / sizeof *expected];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, &attributes, judge_deep_input, outcomes), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++)
        assert_string_equal(outcomes[i], expected[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_result_can_be_read),
        cmocka_unit_test(a_status_tells_what_kind_of_mistake_it_is),
        cmocka_unit_test(a_retry_is_held_to_the_first_answer),
        cmocka_unit_test(threads_share_a_contract),
        cmocka_unit_test(a_small_stack_changes_no_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
