/* Allocation, and the ledger behind base/recovery.h.
 *
 * No caller tests for a failed allocation, so a failure jumps out of the work in hand. What its
 * frames held is found in a ledger of the blocks that it has allocated and not freed. To keep that
 * true, the linker sends our own calls of free() here (--wrap=free); other libraries' are not
 * touched, so none may be left to free a block of ours. Judging a good line allocates nothing, and
 * so pays nothing. */
#include "base/memory.h"

#include <search.h>
#include <setjmp.h>
#include <stdint.h>
#include <sys/resource.h>

#include "base/recovery.h"

/* NOLINTBEGIN(bugprone-reserved-identifier) */
void __real_free(void *block);
void __wrap_free(void *block);
/* NOLINTEND(bugprone-reserved-identifier) */

typedef struct {
    void *resource;
    Release *release;
} RecoveryNote;

typedef struct {
    Release *undo;
    void *owner;
    jmp_buf way_out;
    bool has_failed;
    void *blocks, *notes;  /* trees of tsearch(3) */
    RecoveryNote unlisted; /* the one for which there was no memory */
    unsigned shared_depth; /* while this is not 0, new blocks are not listed */
} CallLedger;

/* NULL outside `recovery_try`. */
static _Thread_local CallLedger *current;

static int compare_blocks(const void *a, const void *b) {
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

static int compare_notes(const void *a, const void *b) {
    return compare_blocks(((const RecoveryNote *)a)->resource, ((const RecoveryNote *)b)->resource);
}

void recovery_note(void *resource, Release *release) {
    if (!current)
        return;
    RecoveryNote *note = malloc(sizeof *note);
    if (note) {
        *note = (RecoveryNote){resource, release};
        if (tsearch(note, &current->notes, compare_notes))
            return;
    }
    __real_free(note);
    current->unlisted = (RecoveryNote){resource, release};
    memory_exhausted();
}

void recovery_forget(void *resource) {
    if (!current)
        return;
    if (current->unlisted.resource == resource)
        current->unlisted = (RecoveryNote){0};
    RecoveryNote **node = tfind(&(RecoveryNote){resource}, &current->notes, compare_notes);
    if (node) {
        RecoveryNote *note = *node;
        tdelete(note, &current->notes, compare_notes);
        __real_free(note);
    }
}

void recovery_enter_shared(void *object, Release *abandon) {
    recovery_note(object, abandon);
    if (current)
        current->shared_depth++;
}

void recovery_leave_shared(void *object) {
    if (current)
        current->shared_depth--;
    recovery_forget(object);
}

void __wrap_free(void *block) {
    if (current && block) {
        recovery_forget(block);
        tdelete(block, &current->blocks, compare_blocks);
    }
    __real_free(block);
}

static bool list_block(void *block) {
    return !current || current->shared_depth || tsearch(block, &current->blocks, compare_blocks);
}

static void *new_block(void *block) {
    if (block && list_block(block))
        return block;
    __real_free(block);
    memory_exhausted();
}

void *memory_new(size_t count, size_t size) {
    return new_block(calloc(count ? count : 1, size));
}

void *memory_resize(void *block, size_t count, size_t size) {
    if (!block)
        return new_block(reallocarray(NULL, count ? count : 1, size));
    void *const *entry = current ? tfind(block, &current->blocks, compare_blocks) : NULL;
    void *moved = reallocarray(block, count ? count : 1, size);
    if (!moved)
        memory_exhausted();
    /* Its owner must learn where it has moved to, so a failure to list it again is let pass. */
    if (entry && *entry != moved) {
        tdelete(*entry, &current->blocks, compare_blocks);
        list_block(moved);
    }
    return moved;
}

/* The owner goes first, as it may own what is noted; and blocks last, as both may read them. All
 * this comes before the jump, while what was noted on the stack is still there. */
void memory_exhausted(void) {
    if (!current)
        memory_exit();
    current->undo(current->owner);
    while (current->unlisted.resource || current->notes) {
        RecoveryNote note =
            current->unlisted.resource ? current->unlisted : **(RecoveryNote **)current->notes;
        recovery_forget(note.resource);
        note.release(note.resource);
    }
    current->has_failed = true;
    longjmp(current->way_out, 1);
}

static void keep(void *block) {
    (void)block;
}

/* Apart from its caller, whose variables longjmp() could otherwise spoil. */
__attribute__((noinline)) static void run(void (*work)(void *), void *context) {
    if (setjmp(current->way_out) == 0)
        work(context);
}

bool recovery_try(void (*work)(void *), void *context, Release *undo, void *owner) {
    CallLedger ledger = {undo, owner};
    current = &ledger;
    run(work, context);
    current = NULL;
    tdestroy(ledger.notes, __real_free);
    tdestroy(ledger.blocks, ledger.has_failed ? __real_free : keep);
    return !ledger.has_failed;
}

size_t memory_cap(void) {
    struct rlimit space, data;
    if (getrlimit(RLIMIT_AS, &space) != 0 || getrlimit(RLIMIT_DATA, &data) != 0)
        return SIZE_MAX;
    rlim_t least = space.rlim_cur < data.rlim_cur ? space.rlim_cur : data.rlim_cur;
    return least < SIZE_MAX ? (size_t)least : SIZE_MAX;
}
