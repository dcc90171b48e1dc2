/* Prints the record of each line of standard input, as `jlsift --all` does.
 *
 *     cc check.c -o check $(pkg-config --cflags --libs jlsift)
 *     ./check schema=../orders/schema.json payload=/order repair <../orders/orders.jsonl
 */
#include <jlsift.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each word is an option: NAME or NAME=VALUE. */
static jlsift_contract *compile(char **words) {
    jlsift_options *options = jlsift_options_new();
    for (; *words; words++) {
        char *value = strchr(*words, '=');
        if (value)
            *value++ = '\0';
        jlsift_options_set(options, *words, value);
    }
    jlsift_contract *contract;
    if (jlsift_contract_new(options, &contract) != JLSIFT_OK)
        fprintf(stderr, "%s\n", jlsift_options_error(options));
    for (size_t i = 0; jlsift_options_warning(options, i); i++)
        fprintf(stderr, "warning: %s\n", jlsift_options_warning(options, i));
    jlsift_options_free(options);
    return contract;
}

static int print_records(jlsift_judge *judge) {
    char *line = NULL;
    size_t capacity = 0;
    uint64_t number = 1, offset = 0;
    int ok = 1;
    for (ssize_t count; ok && (count = getline(&line, &capacity, stdin)) > 0; number++) {
        size_t length = (size_t)count - (line[count - 1] == '\n');
        const char *record;
        ok = jlsift_set_origin(judge, NULL, number, offset) == JLSIFT_OK &&
             jlsift_check(judge, line, length) == JLSIFT_OK &&
             jlsift_get_record(judge, &record, NULL) == JLSIFT_OK && fputs(record, stdout) >= 0;
        offset += (uint64_t)count;
    }
    free(line);
    return ok && feof(stdin) && fflush(stdout) == 0;
}

int main(int argc, char **argv) {
    jlsift_contract *contract = argc ? compile(argv + 1) : NULL;
    if (!contract)
        return 2;
    jlsift_judge *judge = jlsift_judge_new(contract);
    int ok = judge && print_records(judge);
    if (!ok)
        perror("check");
    jlsift_judge_free(judge);
    jlsift_contract_free(contract);
    return ok ? 0 : 2;
}
