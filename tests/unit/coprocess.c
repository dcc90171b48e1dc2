#include "unit.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "base/clock.h"
#include "io/coprocess.h"

enum { LONGEST_LINE = 1000, PATIENCE_MS = 20000 };

static Coprocess *start_script(const char *script) {
    char *arguments[] = {(char *)"sh", (char *)"-c", (char *)script, NULL};
    Error error;
    Coprocess *coprocess =
        coprocess_start(&(CoprocessOptions){arguments, NULL, LONGEST_LINE}, &error);
    assert_non_null(coprocess);
    return coprocess;
}

static CoprocessResult receive(Coprocess *coprocess, Text *line, Error *error) {
    return coprocess_receive(coprocess, clock_elapsed_ms() + PATIENCE_MS, line, error);
}

static void more_in_flight_than_the_pipes_hold(void **state) {
    (void)state;
    enum { LINES = 200000 };
    Coprocess *coprocess = start_script("exec cat");
    Buffer number = {0};
    for (uint64_t i = 0; i < LINES; i++) {
        buffer_clear(&number);
        buffer_add_count(&number, i);
        coprocess_send(coprocess, buffer_text(&number));
    }
    for (uint64_t i = 0, echoed; i < LINES; i++) {
        Text line;
        Error error;
        assert_int_equal(receive(coprocess, &line, &error), COPROCESS_LINE);
        assert_true(text_to_count(line, &echoed));
        assert_int_equal(echoed, i);
    }
    assert_false(coprocess_has_output(coprocess));
    coprocess_end(coprocess, PATIENCE_MS);
    buffer_free(&number);
}

static void a_caller_may_poll_for_itself(void **state) {
    (void)state;
    Coprocess *coprocess = start_script("printf 'one '; read -r word; echo \"$word\"");
    Text line;
    Error error;
    assert_int_equal(coprocess_receive(coprocess, 0, &line, &error), COPROCESS_NOTHING);
    coprocess_send(coprocess, TEXT("two"));
    CoprocessResult result;
    while ((result = coprocess_receive(coprocess, 0, &line, &error)) == COPROCESS_NOTHING) {
        struct pollfd watches[COPROCESS_WATCHES];
        coprocess_watch(coprocess, watches);
        assert_true(poll(watches, COPROCESS_WATCHES, PATIENCE_MS) > 0);
    }
    assert_int_equal(result, COPROCESS_LINE);
    assert_text(line, "one two");
    coprocess_end(coprocess, 0);
}

static void lines_before_a_failure_still_count(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"echo last; printf half; exit 3", "exited with status 3"},
        {"echo last; kill -9 $$", "was killed by signal 9"},
        {"echo last; exec sleep 600 >&-", "closed its output"},
        {"echo last; printf '%01001d\\n' 0", "wrote a line of more than 1000 bytes"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Coprocess *coprocess = start_script(cases[i][0]);
        Text line;
        Error error;
        coprocess_send(coprocess, TEXT("unread"));
        assert_int_equal(receive(coprocess, &line, &error), COPROCESS_LINE);
        assert_text(line, "last");
        assert_int_equal(receive(coprocess, &line, &error), COPROCESS_FAILED);
        assert_string_equal(error.message, cases[i][1]);
        coprocess_end(coprocess, 0);
    }
}

static void a_stubborn_command_is_killed_and_reaped(void **state) {
    (void)state;
    coprocess_end(start_script("trap '' TERM HUP; sleep 600"), 10);
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
    assert_int_equal(errno, ECHILD);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(more_in_flight_than_the_pipes_hold),
        cmocka_unit_test(a_caller_may_poll_for_itself),
        cmocka_unit_test(lines_before_a_failure_still_count),
        cmocka_unit_test(a_stubborn_command_is_killed_and_reaped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
