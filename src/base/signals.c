#include "base/signals.h"

#include <errno.h>
#include <signal.h>
#include <sys/eventfd.h>

#include "base/clock.h"

/* timeout(1) and service managers may send one request twice, in quick succession. */
enum { REPEAT_WINDOW_MS = 1000 };

static Cancel token = CANCEL_INITIALIZER;
static atomic_int stop_signal;
static atomic_llong stop_time_ms;

static void die_by(int signal_number) {
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static void on_stop(int signal_number) {
    int saved = errno;
    if (stop_time_ms && clock_elapsed_ms() - stop_time_ms > REPEAT_WINDOW_MS)
        die_by(signal_number);
    if (!stop_time_ms)
        stop_time_ms = clock_elapsed_ms();
    if (cancel_request(&token))
        stop_signal = signal_number;
    errno = saved;
}

/* The write then fails with an errno. Unlike SIG_IGN, a handler is not passed on to commands. */
static void on_failed_write(int signal_number) {
    (void)signal_number;
}

static bool is_ignored(int signal_number) {
    struct sigaction action;
    return sigaction(signal_number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

static void catch_unless_ignored(int signal_number, void (*handler)(int)) {
    if (is_ignored(signal_number))
        return;
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(signal_number, &action, NULL);
}

void signals_let_writes_fail(void) {
    catch_unless_ignored(SIGPIPE, on_failed_write);
    catch_unless_ignored(SIGXFSZ, on_failed_write);
}

bool signals_catch(Error *error) {
    if ((token.descriptor = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) < 0)
        return fail_errno(error, "cannot prepare for signals");
    catch_unless_ignored(SIGINT, on_stop);
    catch_unless_ignored(SIGTERM, on_stop);
    catch_unless_ignored(SIGHUP, on_stop);
    return true;
}

Cancel *signals_token(void) {
    return &token;
}

void signals_die_if_stopped(void) {
    if (stop_signal)
        die_by(stop_signal);
}

void signals_die_by_broken_pipe(void) {
    if (!is_ignored(SIGPIPE))
        die_by(stop_signal ? stop_signal : SIGPIPE);
}
