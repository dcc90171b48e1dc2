/* Contract and Judge, as a program that holds its contract in memory would use them. */
#include "unit.h"

#include <stdlib.h>
#include <time.h>

#include "expr/zone.h"
#include "judge/judge.h"

#define ORDER_SCHEMA TEXT("{\"required\":[\"qty\"],\"properties\":{\"qty\":{\"minimum\":1}}}")

typedef struct {
    Contract *contract;
    Judge *judge;
    Buffer warnings;
    Arena arena;
} Fixture;

static void keep_warning(void *warnings, bool is_warning, const char *message) {
    buffer_printf(warnings, "%s%s\n", is_warning ? "warning: " : "", message);
}

static void open_fixture(Fixture *fixture, ContractOptions options) {
    Error error;
    *fixture = (Fixture){0};
    options.log = (Log){keep_warning, &fixture->warnings};
    if (!(fixture->contract = contract_load(&options, &error)))
        fail_msg("%s", error.message);
    fixture->judge = judge_new(fixture->contract);
}

static void close_fixture(Fixture *fixture) {
    judge_free(fixture->judge);
    contract_free(fixture->contract);
    buffer_free(&fixture->warnings);
    arena_free(&fixture->arena);
}

static Judgement judge(Fixture *fixture, const char *text) {
    Judgement judgement = {0};
    judgement_start(&judgement, fixture->contract);
    judge_text(fixture->judge, &(Line){.raw = text_of(text)}, &judgement, &fixture->arena);
    judge_values(fixture->judge, &(RulesSubject){&judgement}, 1, &fixture->arena);
    return judgement;
}

static void the_stages_run_in_order(void **state) {
    (void)state;
    Fixture fixture;
    open_fixture(
        &fixture,
        (ContractOptions){
            .schema = {"order.json", ORDER_SCHEMA},
            .rules = "rules.json",
            .rules_text = TEXT("{\"rules\":[{\"name\":\"few\",\"check\":\"self.qty < 10\"}]}")});
    assert_int_equal(judge(&fixture, "{\"qty\":2}").reason, REASON_NONE);
    assert_int_equal(judge(&fixture, "{\"qty\":2").reason, REASON_TRUNCATED);
    assert_int_equal(judge(&fixture, "{\"qty\":2,}").reason, REASON_SYNTAX);
    assert_int_equal(judge(&fixture, "{\"qty\":0}").reason, REASON_SCHEMA);
    Judgement broken = judge(&fixture, "{\"qty\":20}");
    assert_int_equal(broken.reason, REASON_RULE);
    assert_text(broken.errors.first->rule, "few");
    assert_int_equal(fixture.contract->files.count, 0);
    close_fixture(&fixture);
}

static void a_contract_keeps_no_text_of_its_caller(void **state) {
    (void)state;
    char schema[] = "{\"required\":[\"qty\"]}";
    Fixture fixture;
    open_fixture(&fixture, (ContractOptions){.schema = {"order.json", text_of(schema)}});
    memset(schema, 'x', strlen(schema));
    assert_int_equal(judge(&fixture, "{\"qty\":2}").reason, REASON_NONE);
    close_fixture(&fixture);
}

static void warnings_go_to_the_log(void **state) {
    (void)state;
    Fixture fixture;
    open_fixture(&fixture, (ContractOptions){.schema = {"s.json", TEXT("{\"requird\":[\"a\"]}")}});
    assert_non_null(strstr(buffer_string(&fixture.warnings), "warning: s.json"));
    assert_non_null(strstr(buffer_string(&fixture.warnings), "did you mean \"required\""));
    close_fixture(&fixture);
}

static void errors_have_a_code(void **state) {
    (void)state;
    const struct {
        ContractOptions options;
        ErrorCode code;
    } cases[] = {
        {{.schema = {"no/such/file.json"}}, ERROR_UNREADABLE},
        {{.rules = "no/such/file.json"}, ERROR_UNREADABLE},
        {{.schema = {"s.json", TEXT("{\"type\":7}")}}, ERROR_SCHEMA},
        {{.rules = "r.json", .rules_text = TEXT("{\"rules\":[{}]}")}, ERROR_RULES},
        {{.provider = "nobody"}, ERROR_OTHER},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error error;
        assert_null(contract_load(&cases[i].options, &error));
        assert_int_equal(error.code, cases[i].code);
    }
}

static void a_small_stack_budget_leaves_deep_values_undecided(void **state) {
    (void)state;
    enum { DEPTH = 400 };
    char deep[2 * DEPTH + 1] = {0};
    memset(deep, '[', DEPTH);
    memset(deep + DEPTH, ']', DEPTH);
    for (size_t budget = 0; budget <= 4096; budget += 4096) {
        Fixture fixture;
        open_fixture(&fixture,
                     (ContractOptions){.schema = {"s.json", TEXT("{\"items\":{\"$ref\":\"#\"}}"),
                                                  .stack_budget = budget}});
        assert_int_equal(judge(&fixture, deep).reason, budget ? REASON_UNDECIDED : REASON_NONE);
        close_fixture(&fixture);
    }
}

static void a_cancelled_token_ends_the_wait_for_a_command(void **state) {
    (void)state;
    Cancel cancel = CANCEL_INITIALIZER;
    Fixture fixture;
    open_fixture(&fixture,
                 (ContractOptions){
                     .rules = "r.json",
                     .cancel = &cancel,
                     .rules_text = TEXT(
                         "{\"rules\":[{\"name\":\"mute\",\"command\":[\"sleep\",\"600\"]}]}")});
    cancel_request(&cancel);
    Judgement judgement = judge(&fixture, "{}");
    assert_int_equal(judgement.reason, REASON_UNDECIDED);
    assert_non_null(strstr(judgement.outage, "stopped"));
    close_fixture(&fixture);
}

static void zones_agree_with_the_c_library(void **state) {
    (void)state;
    static const char *const names[] = {
        "Europe/Berlin",     "Europe/Dublin",   "America/Nuuk",     "America/Santiago",
        "America/St_Johns",  "Asia/Gaza",       "Asia/Kathmandu",   "Australia/Lord_Howe",
        "Africa/Casablanca", "Pacific/Chatham", "Antarctica/Troll", "Etc/GMT+5"};
    Random random = {1};
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const Zone *zone = zone_load(text_of(names[i]), &arena);
        assert_non_null(zone);
        setenv("TZ", names[i], 1);
        tzset();
        for (int turn = 0; turn < 20000; turn++) {
            /* On each half hour, and just before it, from 1850 to 2650. */
            time_t time = ((time_t)random_below(&random, 14000000) - 2100000) * 1800 - turn % 2;
            struct tm parts;
            assert_int_equal(zone_offset(zone, time), localtime_r(&time, &parts)->tm_gmtoff);
        }
    }
    assert_null(zone_load(TEXT("Europe"), &arena));
    assert_null(zone_load(TEXT("leapseconds"), &arena));
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_stages_run_in_order),
        cmocka_unit_test(a_contract_keeps_no_text_of_its_caller),
        cmocka_unit_test(warnings_go_to_the_log),
        cmocka_unit_test(errors_have_a_code),
        cmocka_unit_test(a_small_stack_budget_leaves_deep_values_undecided),
        cmocka_unit_test(a_cancelled_token_ends_the_wait_for_a_command),
        cmocka_unit_test(zones_agree_with_the_c_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
