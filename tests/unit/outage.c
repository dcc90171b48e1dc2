#include "unit.h"

#include "rules/outage.h"

enum { HOUR_MS = 3600 * 1000 };

/* The time that an hour's run spends on a peer whose every attempt fails after `cost_ms`. */
static int64_t waste_in_an_hour(int64_t cost_ms) {
    Backoff backoff = {0};
    for (int64_t now = 0; now < HOUR_MS; now++)
        if (backoff_allows(&backoff, now)) {
            backoff_fail(&backoff, now, now + cost_ms);
            now += cost_ms;
        }
    return backoff.wasted_ms;
}

static void a_dead_peer_takes_a_small_share_of_the_run(void **state) {
    (void)state;
    assert_in_range(waste_in_an_hour(30000), 3 * 30000, HOUR_MS / 4);
    /* A cheap attempt is still made every 20 seconds or so. */
    assert_in_range(waste_in_an_hour(1), HOUR_MS / 20000, HOUR_MS / 10000);
}

static void a_few_failures_cause_no_pause(void **state) {
    (void)state;
    Backoff backoff = {0};
    for (int64_t now = 1; now < 10; now++) {
        backoff_fail(&backoff, now - 1, now);
        assert_true(backoff_allows(&backoff, now));
    }
    backoff_fail(&backoff, 9, 10);
    assert_false(backoff_allows(&backoff, 10));
}

static void messages_are_kept_once_and_not_without_end(void **state) {
    (void)state;
    Outages *outages = outages_new();
    Error error = {.message = "first"};
    const char *first = outages_keep(outages, &error);
    const char *last = NULL;
    for (int i = 0; i < 1000; i++) {
        fail(&error, "failure %d", i);
        last = outages_keep(outages, &error);
    }
    assert_ptr_equal(outages_keep(outages, &(Error){.message = "first"}), first);
    assert_string_equal(first, "first");
    assert_ptr_equal(outages_keep(outages, &(Error){.message = "another"}), last);
    outages_free(outages);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dead_peer_takes_a_small_share_of_the_run),
        cmocka_unit_test(a_few_failures_cause_no_pause),
        cmocka_unit_test(messages_are_kept_once_and_not_without_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
