#!/usr/bin/env bats
# The expression language: values, feedback, mistakes and costs.
# shellcheck disable=SC2154  # bats sets stderr

load common
load rules

# values RECORD: each line of standard input is an expression, " => " and its value as JSON.
values() {
    while IFS= read -r row; do
        rules "$(jq -n --arg value "${row% => *}" '{fill: [{field: "v", $value}]}')"
        run -0 jlsift --rules rules.json <<<"$1"
        same "${row% => *} => ${output#*\"v\":}" "$row}"
    done
}

# feedback RECORD: each line is a check, " => " and its error's path, got, limit and message.
feedback() {
    while IFS= read -r row; do
        one_rule "${row% => *}"
        judge "$1"
        same "${row% => *} => $(said '.errors[0] | "\(.path) \([.got, .limit]) \(.message)"')" "$row"
    done
}

@test "CEL's conformance cases pass, but for the listed departures" {
    need_shared
    run -0 python3 "$TOOLS/cel_suite.py" "$SHARED/corpus/cel"
    same "${lines[-1]}" "1073 agree, 260 do not apply"
    diff <(sed '$d' <<<"$output" | sort) <(grep -v '^#' "$ROOT/tests/cases/cel-departures.txt" | sort)
}

@test "arithmetic agrees with Python's decimal module" {
    rules "$(jq -Rn '{rules: [inputs | {name: ., check: .}]}' <<'EOF'
self.a + self.b == self.sum
self.a - self.b == self.difference
self.a * self.b == self.product
self.a / self.b == self.quotient
self.a % self.b == self.remainder
(self.a < self.b ? -1 : self.a == self.b ? 0 : 1) == self.order
round(self.a, self.places) == self.round
floor(self.a, self.places) == self.floor
ceil(self.a, self.places) == self.ceil
trunc(self.a, self.places) == self.trunc
EOF
    )"
    python3 "$TOOLS/arithmetic_cases.py" 1 20000 >in.jsonl
    jlsift --rules rules.json in.jsonl | cmp - in.jsonl
    sed '1!d; s/"a":/"a":1e-50,"was":/' in.jsonl >wrong.jsonl
    run -1 jlsift --rules rules.json wrong.jsonl
}

@test "numbers are exact" {
    values '{"big":9007199254740993}' <<'EOF'
19.99 - 5.00 => 14.99
0.1 + 0.2 == 0.3 => true
self.big - 1 => 9007199254740992
7 / 2 => 3.5
2 / 3 => 0.6666666666666666666666666666666667
[round(2.5), round(-2.5), round(1.005, 2), round(1250, -2)] => [3,-3,1.01,1300]
[abs(-0.5), int(-7.9), int('007'), double('+1e2')] => [0.5,-7,7,100]
[type(3) == int, type(3) == double, type(3.5) == int] => [true,true,false]
1e999999999 > 1e999999998 * 9 => true
EOF
}

@test "lists and maps" {
    values '{"a":[3,1,2,1.0],"m":{"x":1,"in":2},"none":null}' <<'EOF'
[self.a.sum(), self.a.min(), max(self.a), min(4, 2, 3), [].sum()] => [7,1,3,2,0]
self.a.distinct() => [3,1,2]
[[1], [1.0], {'a': 1, 'b': 2}, {'b': 2, 'a': 1}].distinct().size() => 2
[self.a.isSorted(), [1, 1, 2].isSorted()] => [false,true]
self.a.map(n, n > 1, n * 10) => [30,20]
self.a.exists(i, n, i == 2 && n == 2) => true
self.m.all(key, n, self.m[key] == n) => true
self.m == {'in': self.m.in, 'x': 1.0} => true
self.a + [self.m] => [3,1,2,1.0,{"x":1,"in":2}]
[self.?m.x.orValue(0), self.?no.x.orValue(0), self.none.?x.orValue(0)] => [1,0,0]
[self.a[?9].hasValue(), has(self.none), has(self.m['x'])] => [false,true,true]
[has(self.?none.x), has(self.none.?x)] => [false,false]
[self.a.sort(), self.a.reverse(), self.a.slice(1, 3)] => [[1,1.0,2,3],[1.0,2,1,3],[1,2]]
[self.a.indexOf(1), self.a.lastIndexOf(1), self.a.indexOf('1')] => [1,3,-1]
[self.a.first().value(), self.a.last().value(), [].first().orValue(0)] => [3,1.0,0]
[self.a, 0, [], [[5]]].flatten() => [3,1,2,1.0,0,[5]]
[sets.contains(self.a, [1, 1]), sets.contains([1], self.a), sets.contains([], [])] => [true,false,true]
[sets.equivalent(self.a, [1, 2, 3]), sets.equivalent(self.a, [1, 2])] => [true,false]
[sets.intersects(self.a, [9, 2]), sets.intersects(self.a, [])] => [true,false]
[self.m, {'in': 2, 'x': 1}, self.a, [3, 1, 2, 1], self.none, null].distinct().size() => 3
EOF
}

@test "strings" {
    values '{"s":"añb","p":"^a.b$"}' <<'EOF'
[self.s.split(''), ''.split(','), 'a,b,c'.split(',', 2)] => [["a","ñ","b"],[""],["a","b,c"]]
[self.s.replace('', '-'), self.s.replace('', '-', 2), ''.replace('', '-')] => ["-a-ñ-b-","-a-ñb","-"]
[self.s.matches(self.p), self.s.matches('(?i)^A'), self.s.matches(r'^\d')] => [true,true,false]
'%.2f %.1e %x %s'.format([0.004, 999, -255, 1.50]) => "0.00 1.0e+03 -ff 1.5"
EOF
}

@test "times" {
    values '{"day":"2026-03-28","at":"2026-03-29T01:00:00Z"}' <<'EOF'
date(self.day) + duration('48h') => "2026-03-30"
date(self.day) + duration('1h') => "2026-03-28T01:00:00Z"
date(now) - date(self.day) => "4060800s"
[duration('-1.5s'), abs(duration('-1m1ms')), duration('0')] => ["-1.5s","60.001s","0s"]
timestamp(self.at).getHours('Europe/Berlin') => 3
(timestamp(self.at) - duration('1s')).getHours('Europe/Berlin') => 1
timestamp('9999-07-01T00:00:00Z').getHours('Europe/Berlin') => 2
EOF
}

@test "feedback comes from the part that decided" {
    feedback '{"n":0,"s":"abc","a":[{"q":1},{"q":-2}],"from":"2026-06-02","to":"2026-06-01","ok":false}' <<'EOF'
self.n >= 1 => /n [0,1] 0 is below 1
1 <= self.n => /n [0,1] 0 is below 1
self.n > 0 => /n [0,0] 0 is not above 0
self.n > 1 => /n [0,1] 0 is not above 1
0 > self.n => /n [0,0] 0 is not below 0
!(self.n <= 0) => /n [0,0] 0 is not above 0
!(self.n < 5) => /n [0,5] 0 is below 5
self.n > 5 || self.s == 'x' => /s ["abc","x"] "abc" is not "x", and self.n > 5 is false too
!(has(self.n) && !self.ok && self.n == 0) => /n [0,0] 0 must differ from 0, and !self.ok is true too
self.?z.orValue(0) > 1 => /z [0,1] 0, which is self.?z.orValue(0), is not above 1
self.a[0].?y.z.hasValue() => /a/0/y [null,null] self.a[0].?y.z.hasValue() is false
self.n >= abs(self.a[1].q) => /n [0,2] 0 is below abs(self.a[1].q), 2
date(self.to) + duration('24h') > date(self.from) => /to ["2026-06-02","2026-06-02"] "2026-06-02", which is date(self.to) + duration('24h'), is not after the from, "2026-06-02"
self.s != '' && self.n == 1 && self.ok => /n [0,1] 0 is not 1
!has(self.n) || self.n == 1 => /n [0,1] 0 is not 1
self.ok ? true : self.n == 1 => /n [0,1] 0 is not 1
self.a.all(x, x.q >= 0) => /a/1/q [-2,0] -2 is below 0
!self.a.exists(x, x.q < 0) => /a/1/q [-2,0] -2 is below 0
self.a.exists(x, x.q > 5) => /a [null,null] no element of self.a has x.q > 5
size(self.a) <= 1 => /a [2,1] 2, which is size(self.a), is above 1
date(self.to) >= date(self.from) => /to ["2026-06-01","2026-06-02"] "2026-06-01" is before the from, "2026-06-02"
self.s in ['x', 'y'] => /s ["abc",["x","y"]] "abc" is not one of ["x","y"]
self.s.startsWith('x') => /s ["abc","x"] "abc" does not start with "x"
line.to.contains(self.s) => /s ["abc",null] "abc" is not in line.to
has(self.why) => /why [null,null] self has no member "why"
self.ok => /ok [false,null] self.ok is false
EOF
}

@test "a rule that cannot be evaluated says why, and where" {
    feedback '{"n":0,"s":"3","a":[1,"x"],"m":{},"b":[{"q":2},{"q":1}],"total":5}' <<'EOF'
self.m.total > 0 => /m/total [null,null] self.m has no member "total"
self.a[2] > 0 => /a/2 [null,null] self.a has no element 2
self.m[self.s] > 0 => /s ["3",null] self.s is "3", which is not in the m
self.s + self.n > 0 => /s ["3",null] self.s is "3", which is not a number
self.s > 1 => /s ["3",null] self.s is "3", which is not a number
1 / self.n > 0 => /n [0,null] self.n is 0, which is not allowed as a divisor
1 / (self.total - 5) > 0 => /total [null,null] self.total - 5 is 0, which is not allowed as a divisor
self.b.all(x, 1 / (x.q - 1) > 0) => /b/1 [null,null] x.q - 1 is 0, which is not allowed as a divisor
self.totl > 0 => /totl [null,null] self has no member "totl", though it has "total"
self.?z.value() => /z [null,null] self.?z is missing
self.a.length > 0 => /a [[1,"x"],null] self.a is [1,"x"], which is not a map; use size()
self.a.contains('x') => /a [[1,"x"],null] self.a is [1,"x"], which is not a string; to look in a list, write x in list
'3' in self.s => /s ["3",null] self.s is "3", which is not a list or a map; to look in a string, use contains()
self.a.sort() == [] => /a/1 ["x",null] "x" is not a number
self.a.sum() > 0 => /a/1 ["x",null] "x" is not a number
date(self.s) < now => /s ["3",null] self.s is "3", which is not a date such as 2026-05-14
self.n.x => /n [0,null] self.n is 0, which is not a map
self.n => /n [0,null] self.n is 0, which is not true or false
EOF
}

@test "a mistake has a caret under its place" {
    one_rule $'self.a > 0 &&\n  self["é"].startswith("x")'
    refused 'unknown function "startswith"; did you mean "startsWith"?
      self["é"].startswith("x")
                ^'
}

@test "what no record could satisfy is a mistake, and says what to write" {
    while IFS= read -r row; do
        one_rule "${row% => *}"
        refused "${row#* => }"
    done <<'EOF'
total > 0 => did you mean "self.total"?
this.a => did you mean "self"?
self.a == oldSelf.a => there is no oldSelf
cel.bind(x, 1, x > 0) => unknown function "cel.bind"
now() > date(self.due) => write it without ()
self.a not in [1] => write !(x in list)
self.a.contains(5) => write x in list
0 < self.a < 5 => write a < b && b < c
now - duration('7d') < now => a day is 24h
now.getHours('.1234Z') > 0 => no offset
self.a = 1 => write == to compare
self.a and self.b => write && for "and"
self.a == True => did you mean "true"?
len(self.a) > 0 => did you mean "size"?
self.due < now => a time comes from timestamp(), date()
self.due == now => cannot be compared
date(self.due) + 1 > now => cannot be put together
size(self.a) => this is a number, not true or false
self.s.matches('\d') => write a pattern as r'...'
self.s.matches('(') => rule r:
now > date('2026-13-01') => this is not a date
now.getHours('Europe/Berln') > 0 => no zone
'x' in 'xyz' => use contains()
self.?a > 0 => follow it with orValue()
self.s.trim(1) == '' => trim() has too many arguments
has(self) => has() takes a member
self.a.all(self.b) => expected a name for each element
(self.a => expected ")"
self.s == 'x => this string has no end
EOF
}

@test "a deep expression is refused, and a long chain is not" {
    for unit in '(' '!' '[' '1 + self.a + ' 'self.a.all(x, '; do
        one_rule "$(yes "$unit" | head -n 5000 | tr -d '\n')1"
        refused "nested too deeply"
    done
    one_rule "$(seq 5000 | sed 's/.*/self == & ||/' | xargs) false"
    judge 4999 0
    same "$(reasons)" "ok rule"
}

@test "checking each of many items against many others stays within the budget" {
    jq -nc '[range(100000) | "k\(.)"] | {ids: ., by_id: (map({(.): 1}) | add)}' >in.jsonl
    rules '{"rules": [{"name": "list", "each": "/ids", "check": "self in root.ids"},
        {"name": "map", "check": "self.ids.all(id, self.by_id[id] == 1 && !(id + id in self.ids))"},
        {"name": "index", "check": "self.ids.all(i, id, self.ids[i] == id)"},
        {"name": "unique", "check": "self.ids.distinct() == self.ids"}]}'
    judge_file in.jsonl
    same "$(reasons)" ok
}

@test "too many digits or too much memory leave the record undecided" {
    one_rule 'self + 1 > 0'
    judge 1e999999999 1e9000
    same "$(said '.reason, .errors[]?.message')" \
        "undecided self + 1 needs a number of over 10,000 digits null"
    one_rule 'self.replace("", self) != ""'
    judge "\"$(head -c 20000 /dev/zero | tr '\0' x)\""
    same "$(said '.reason, .errors[].message')" "undecided the rule takes too much memory on this record"
}

@test "what leaves nothing behind takes none of the memory budget" {
    jq -nc '[range(60000) | {n: .}]' >in.jsonl
    one_rule 'self.map(x, x.n / 3).sum() > 0 && self.map(x, round(x.n / 7, 2)).max() > 0'
    judge_file in.jsonl
    same "$(reasons)" ok
}

@test "the values that a fill sets count against one budget" {
    jq -nc '{items: [range(3000) | {}], long: [range(3000)]}' >in.jsonl
    rules '{"fill": [{"each": "/items", "field": "copy", "value": "root.long"}]}'
    judge_file in.jsonl
    same "$(said '.reason, .errors[].message')" "undecided the rule takes too much memory on this record"
}

@test "a long number is paid for each time that it is read" {
    printf '{"a":%s,"n":1.%s,"far":1e9000}\n' "$(jq -nc '[range(20000)]')" \
        "$(head -c 100000 /dev/zero | tr '\0' 0)" >record.jsonl
    sed 's/"n":\([0-9.]*\)/&,"in":[\1]/' record.jsonl >in.jsonl
    for test in 'self.n > 0' '1 in self.in' 'self.in.all(n, true)' '[1] == self.in' 'self.far % 7 > 0'; do
        one_rule "self.a.all(x, $test)"
        judge_file in.jsonl
        same "$test: $(said '.errors[].message')" "$test: the rule takes too many steps on this record"
    done
}

@test "the deepest records are compared, hashed and formatted without a crash" {
    deep=$(yes '{"a":' | head -n 4990 | tr -d '\n')1$(yes '}' | head -n 4990 | tr -d '\n')
    for _ in 1 2 3 4; do echo "[$deep,$deep]"; done >in.jsonl
    one_rule 'self[0] == self[1] && self.distinct().size() == 1 && [self[0]].distinct() != []'
    run -0 jlsift --rules rules.json --max-depth 5000 -j2 in.jsonl
    one_rule '"%s".format([self]) != ""'
    run jlsift --rules rules.json --max-depth 5000 -j2 in.jsonl
    contains "$output" "is given a value that is nested too deeply"
}

@test "a computed value may be 200 levels deep" {
    one_rule "[self]$(yes '.map(x, [[[[[x]]]]])' | head -n 40 | tr -d '\n') != []"
    judge 1
    same "$(said '.reason, .errors[].message')" "undecided the rule builds a value that is nested too deeply"
}

@test "normalize folds case, spaces, quotes and Unicode forms, and keeps accents" {
    one_rule 'self.a.normalize() == self.b'
    run -0 jlsift --rules rules.json <<END
{"a": " It\u2019s  \u201cOK\u201d\n\u00abso\u00bb\u00a0", "b": "it's \"ok\" \"so\""}
{"a": "STRA\u1e9eE \ufb01n Cafe\u0301 \uff21", "b": "strasse fin caf\u00e9 a"}
{"a": "\u200b \ufeff\u00ad", "b": ""}
{"a": "$(printf 'E\\u0301 %.0s' {1..5000})", "b": "$(printf '\\u00e9 %.0s' {1..4999})\u00e9"}
END
}

@test "matches reads a pattern as RE2 does" {
    one_rule 'self[0].matches(self[1]) == self[2]'
    run -0 jlsift --rules rules.json <<'END'
["[abc]", "^\\[[^]]+\\]$", true]
["]", "^[]a]$", true]
["^", "^[]-a]$", true]
["\u00a0", "\\s", false]
["\u000b", "\\s", false]
["\u00a0", "^\\S$", true]
["\r\u2028", "^..$", true]
["\n", ".", false]
["a\rb", "(?m)^b", false]
["a\nb", "(?m)a$", true]
["a.|)*bb", "^\\Qa.|)*b\\E+$", true]
["ax", "\\Qa.", false]
["A\\", "(?i)^\\Qa\\\\E$", true]
["aa", "(?U)^a+$", true]
["\u0007", "\\a", true]
["\u0342", "\\p{Greek}", false]
["\u03b1", "^\\p{Greek}\\p{Lu}?$", true]
["a", "(?i)^\\p{Lu}$", true]
["ab", "^(?=.b)\\u0061", true]
["a\nb", "^a[^]b$", true]
END
}

@test "a pattern that may not mean what it seems to is warned of" {
    while read -r pattern warning; do
        one_rule "self.matches(r'$pattern')"
        judge '"a"'
        contains "$stderr" "rule r: $warning"
    done <<'END'
\C \C matches the letter C
\h a backslash stands before a letter
^[^]*$ RE2 would refuse the pattern
^[^]*[a-z]$ [^] is not any character
^(?:(a)|b)*\1$ a backreference here
END
    one_rule "self.matches(r'^(?!b)[^]]\\d*\\z')"
    judge '"a"'
    same "$(reasons): $stderr" "ok: "
}
