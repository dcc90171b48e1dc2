#!/usr/bin/env bats
# libjlsift as an object file, and when memory runs out. tests/unit/library.c has its functions.
# shellcheck disable=SC2016,SC2154  # $ is JSON Schema's, and run sets stderr

load common

LIBRARY=$BUILD/libjlsift.so.1

setup() {
    no_sanitizer "a program that is linked by hand"
    cd "$BATS_TEST_TMPDIR" || return
}

setup_file() {
    ! has_sanitizer || return 0
    cc -I"$ROOT/src/library" "$ROOT/tests/library/sweep.c" -o "$BATS_FILE_TMPDIR/sweep" \
        "$LIBRARY" -lgmp -Wl,-rpath,"$BUILD"
}

# sweep RESULT FIRST-TEXT ANSWER OPTION...
sweep() {
    run --separate-stderr "$BATS_FILE_TMPDIR/sweep" "${@:2}" time=2026-05-14T09:30:00Z
    same "$status $stderr" "0 "
    ((lines[0] > 20))
    contains "${lines[1]}" "\"result\":\"$1\""
}

@test "the header and the exported symbols keep their promise" {
    cc -std=c11 -Wall -Wpedantic -Werror -fsyntax-only -I"$ROOT/src/library" "$ROOT/tests/library/abi.c"
    for file in "$ROOT/tests/library/abi.c" "$ROOT/src/library/jlsift.h"; do
        diff <(grep -oE 'jlsift_\w+\(' "$file" | sed 's/(/@@JLSIFT_1/' | sort) \
            <(nm --dynamic --defined-only --just-symbols "$LIBRARY" | grep -vx JLSIFT_1 | sort)
    done
    contains "$(readelf --dynamic "$LIBRARY")" "soname: [libjlsift.so.1]"
}

@test "it imports nothing that prints, exits, or changes signals or the environment" {
    nm --dynamic --undefined-only --just-symbols "$LIBRARY" | sed 's/@.*//' >imports
    grep -qx pcre2_compile_8 imports
    run -1 grep -Ex '_?_?(std(in|out|err)|v?[fd]?printf(_chk)?|f?puts|fwrite|perror|syslog|exit|abort|assert_fail|raise|signal|sigaction|alarm|(set|put|unset)env|setlocale|tzset|chdir|umask|fork|mallopt|gmp_set_memory_functions|curl_.*)' imports
    # Of the environment it reads only TZDIR, as the C library would.
    lacks "$(strings "$LIBRARY")" SOURCE_DATE_EPOCH
    lacks "$(ldd -r -u "$LIBRARY" 2>&1)" "Unused"
    lacks "$(ldd -r "$LIBRARY" 2>&1)" "undefined symbol"
}

@test "running out of memory is an error return: a schema, a table, rules and repair" {
    printf '%s\n' '$defs: {sku: {type: string, pattern: "^(A|B)+[0-9]$"}}' >parts.yaml
    echo '{"properties":{"sku":{"$ref":"parts.yaml#/$defs/sku"},"qty":{"minimum":1},
           "site":{"format":"uri"}},"requird":[]}' >schema.json
    printf '%s\n' sku,name A1,Chair | gzip >catalog.csv.gz
    echo '{"tables":{"catalog":{"file":"catalog.csv.gz","key":"sku"}},
           "rules":[{"name":"known","check":"self.sku in catalog && self.sku.matches(\"A.\")"}]}' >rules.json
    sweep accepted "It is {'sku': 'A1', 'qty': 0, 'site': 'a:b',}" '{"sku":"A1","qty":2,"site":"a:b"}' \
        answers repair schema=schema.json rules=rules.json keep=/sku
}

@test "running out of memory is an error return: under a command's lock, and an outage's" {
    cat >rules.json <<'END'
{"rules": [{"name": "odd", "command": ["sh", "-c",
  "while read line; do case $line in *'\"n\":1'*) echo '{\"ok\":false,\"path\":\"/n\"}' ;; *) echo what ;; esac; done"]}]}
END
    sweep undecided '{"n":1}' '{"n":2}' rules=rules.json allow-commands
}

@test "running out of memory is an error return: a folder of schemas, and a line's own tools" {
    mkdir schemas
    echo '{"properties":{"n":{"minimum":2}}}' >schemas/a.json
    sweep accepted '{"t":"a","n":1}' '{"t":"a","n":2}' schema=schemas tag=/t
    line='{"tools":[{"name":"f","input_schema":{"properties":{"s":{"pattern":"(a|b)c"}}}}],"messages":
           [{"role":"assistant","content":[{"type":"tool_use","name":"f","input":{"s":"TEXT"}}]}]}'
    sweep accepted "$line" "${line/TEXT/ac}" tools=auto
}
