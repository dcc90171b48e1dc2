/* Runs a whole conversation through the library again and again, failing each allocation in turn.
 * Each run must end in the right record or in JLSIFT_NO_MEMORY, and leave no block, descriptor or
 * child behind.
 *
 * usage: sweep FIRST-TEXT ANSWER OPTION[=VALUE]... */
#include <errno.h>
#include <fcntl.h>
#include <gmp.h>
#include <jlsift.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

/* NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void __libc_free(void *block);

static long countdown, live_blocks;
static bool lasts, has_struck; /* whether all later allocations fail too */

static bool strikes(void) {
    if (!(has_struck && lasts) && (!countdown || --countdown))
        return false;
    errno = ENOMEM;
    return has_struck = true;
}

static void *counted(void *block) {
    live_blocks += block != NULL;
    return block;
}

void *malloc(size_t size) {
    return strikes() ? NULL : counted(__libc_malloc(size));
}

void *calloc(size_t count, size_t size) {
    return strikes() ? NULL : counted(__libc_calloc(count, size));
}

void *realloc(void *block, size_t size) {
    if (!block)
        return malloc(size);
    return strikes() ? NULL : __libc_realloc(block, size);
}

void free(void *block) {
    live_blocks -= block != NULL;
    __libc_free(block);
}

/* GMP aborts when it has no memory, as jlsift(3) warns. So its allocations are only counted. */
static void *gmp_allocate(size_t size) {
    return counted(__libc_malloc(size));
}

static void *gmp_reallocate(void *block, size_t old_size, size_t size) {
    (void)old_size;
    return __libc_realloc(block, size);
}
/* NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */

static char **words;
static char expected[1 << 16];
static long failures;

static void require(bool truth, const char *what, long turn) {
    if (!truth) {
        fprintf(stderr, "at allocation %ld%s: %s\n", turn, lasts ? " and on" : "", what);
        failures++;
    }
}

static jlsift_status converse(jlsift_judge *judge, long turn) {
    const char *text;
    jlsift_status status;
    if ((status = jlsift_set_origin(judge, "here", 1, 0)) ||
        (status = jlsift_check(judge, words[0], strlen(words[0]))) ||
        (status = jlsift_get_error(judge, 0, "message", &text, NULL)) ||
        (status = jlsift_get_feedback(judge, &text, NULL)) ||
        (status = jlsift_check_retry(judge, words[1], strlen(words[1]))) ||
        (status = jlsift_get_record(judge, &text, NULL)))
        return status;
    if (!expected[0])
        snprintf(expected, sizeof expected, "%s", text);
    require(strcmp(text, expected) == 0, text, turn);
    return JLSIFT_OK;
}

static void use(jlsift_contract *contract, long turn) {
    jlsift_judge *judge = jlsift_judge_new(contract);
    jlsift_status status = judge ? converse(judge, turn) : JLSIFT_OK;
    if (status) {
        require(status == JLSIFT_NO_MEMORY, "a wrong status", turn);
        require(jlsift_get_verdict(judge) == JLSIFT_NO_VERDICT, "a verdict is left", turn);
        bool lasted = lasts;
        lasts = false;
        require(converse(judge, turn) == JLSIFT_OK, "the judge is of no more use", turn);
        lasts = lasted;
    }
    jlsift_judge_free(judge);
}

static void run(long turn) {
    jlsift_options *options = jlsift_options_new();
    for (char **word = words + 2; *word; word++) {
        char name[64];
        const char *value = strchr(*word, '=');
        snprintf(name, sizeof name, "%.*s", (int)strcspn(*word, "="), *word);
        jlsift_options_set(options, name, value ? value + 1 : NULL);
    }
    jlsift_contract *contract;
    jlsift_status status = jlsift_contract_new(options, &contract);
    require(!status || status == JLSIFT_NO_MEMORY, jlsift_options_error(options), turn);
    jlsift_options_free(options);
    if (contract)
        use(contract, turn);
    jlsift_contract_free(contract);
}

static int open_descriptors(void) {
    int count = 0;
    for (int descriptor = 0; descriptor < 32; descriptor++)
        count += fcntl(descriptor, F_GETFD) >= 0;
    return count;
}

/* Returns how many allocations there were. */
static long sweep(void) {
    for (long turn = 1;; turn++) {
        long blocks = live_blocks;
        int descriptors = open_descriptors();
        countdown = turn;
        run(turn);
        bool was_reached = has_struck;
        countdown = has_struck = false;
        require(live_blocks <= blocks, "a block has leaked", turn);
        require(open_descriptors() == descriptors, "a descriptor has leaked", turn);
        require(waitpid(-1, NULL, WNOHANG) < 0, "a child is left", turn);
        if (!was_reached)
            return turn - 1;
    }
}

int main(int argc, char **argv) {
    if (argc < 3)
        return 2;
    words = argv + 1;
    mp_set_memory_functions(gmp_allocate, gmp_reallocate, NULL);
    run(0);
    long count = sweep();
    lasts = true;
    sweep();
    printf("%ld\n%s", count, expected);
    return failures != 0;
}
