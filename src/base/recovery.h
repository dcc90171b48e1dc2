/* What is to be undone if memory runs out. A program just exits then, and these do nothing. The
 * library frees all that the failed call had from base/memory.h, and must be told only of the rest:
 * descriptors, processes, locks, and what other libraries hold. See library/recovery.c. */
#ifndef JLSIFT_BASE_RECOVERY_H
#define JLSIFT_BASE_RECOVERY_H

typedef void Release(void *resource);

/* Has `release` called if memory runs out before the resource is forgotten or passed to free(), or
 * the library's call ends. It may be on the stack. `release` may not allocate. */
void recovery_note(void *resource, Release *release);
void recovery_forget(void *resource);

/* Brackets work on an object that threads share, just inside its lock. What is allocated there is
 * the object's to free. `abandon` leaves it fit for use, and unlocks it. */
void recovery_enter_shared(void *object, Release *abandon);
void recovery_leave_shared(void *object);

#endif
