/* Stopping in good order. A handler only takes note; the program finishes its records, and then
 * dies by the same signal, so that its parent sees what happened. */
#ifndef JLSIFT_BASE_SIGNALS_H
#define JLSIFT_BASE_SIGNALS_H

#include "base/cancel.h"

/* Makes a closed pipe, or a limit on the size of files, a failed write in place of a signal. */
void signals_let_writes_fail(void);

/* Catches SIGINT, SIGTERM and SIGHUP, unless they were inherited as ignored. Another of them, a
 * second later, kills at once. */
bool signals_catch(Error *error);

/* The token that those signals cancel. A program hands it down to all that may wait. */
Cancel *signals_token(void);

/* Dies by the signal that stopped the program, if one did. */
void signals_die_if_stopped(void);

/* Dies as a write to a closed pipe would have made it, unless SIGPIPE was inherited as ignored. */
void signals_die_by_broken_pipe(void);

#endif
