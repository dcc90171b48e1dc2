/* Going on after memory has run out. Outside `recovery_try`, the other calls here do nothing. */
#ifndef JLSIFT_BASE_RECOVERY_H
#define JLSIFT_BASE_RECOVERY_H

#include <stdbool.h>

typedef void Release(void *resource);

/* Runs `work`, and returns false if memory ran out in it. By then `undo` has been called on
 * `owner`, what was noted has been released, and every other block that `work` allocated has been
 * freed. So `undo` must free or forget all that `work` may have added to. It does not nest. */
bool recovery_try(void (*work)(void *), void *context, Release *undo, void *owner);

/* Where memory runs out outside that. */
_Noreturn void memory_exit(void);

/* For a descriptor, a process, or what another library holds: has `release` called if memory runs
 * out before the resource is forgotten or passed to free(), or the work ends. It may be on the
 * stack. `release` may not allocate. */
void recovery_note(void *resource, Release *release);
void recovery_forget(void *resource);

/* Brackets work on an object that threads share, just inside its lock. What is allocated there is
 * the object's to free. `abandon` leaves it fit for use, and unlocks it. */
void recovery_enter_shared(void *object, Release *abandon);
void recovery_leave_shared(void *object);

#endif
