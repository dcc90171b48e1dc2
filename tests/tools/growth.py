#!/usr/bin/env python3
"""usage: growth.py BUILD [PATTERN]...

Crosses shapes of schemas, and ways to run each program, with shapes of lines, at one and at ten
times the size. A case fails if its instructions, its memory or its output grow faster than its
input, or if it does not finish under a cap of 400 MiB. With PATTERNs, as in 'union/*', only the
cases that they name are run.
"""
import json
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatch
from pathlib import Path

SIZE, TIMES = 300, 10
SLACK = 1.6  # for sorting, longer numbers, and tables that double
CAP = 400 << 20
FINISHED = (0, 1, 3)
SELF = {"$ref": "#"}


def names(n):
    return [f"k{i}" for i in range(n)]


def items(texts):
    return "[" + ",".join(texts) + "]"


# The text of a record's member "v", once for each line.
LINES = {
    "numbers": lambda n: [items(map(str, range(n)))],
    "strings": lambda n: [items(f'"miss{i}"' for i in range(n))],
    "objects": lambda n: [items(f'{{"k0":{i},"x":"1"}}' for i in range(n))],
    "members": lambda n: [json.dumps(dict.fromkeys(names(n), "a"))],
    "deep": lambda n: ['{"k0":[' * (n // 2) + "null" + "]}" * (n // 2)],
    "text": lambda n: [json.dumps("a\n" * 5 * n + "!")],
    "digits": lambda n: ["1" * n + ".5"],
    "broken": lambda n: [items(["{a:'1',}"] * n)],
    "cut": lambda n: [items(['{"k0":"]"}'] * n)[:-4]],
    "many": lambda n: [f'{{"k{i}":"s{i}"}}' for i in range(n)],
}


def everywhere(schema):
    return {"items": SELF, "additionalProperties": SELF, **schema}


SCHEMAS = {
    "types": lambda n: everywhere({"type": ["object", "array", "integer"]}),
    "union": lambda n: {"anyOf": [{"type": "array", "items": SELF}, {"type": "boolean"},
                                  {"type": "object", "additionalProperties": SELF}]},
    "enum": lambda n: everywhere({"if": {"type": "string"}, "then": {"enum": names(n)}}),
    "pattern": lambda n: everywhere({"pattern": r"^(\w+\s?)*$", "format": "email"}),
    "unique": lambda n: everywhere({"uniqueItems": True, "multipleOf": 0.7}),
    "wide": lambda n: {"properties": {"v": {"properties": dict.fromkeys(names(n), {"minimum": 0}),
                                            "additionalProperties": False}}},
    "unevaluated": lambda n: {"allOf": [{"patternProperties": {"^[kv]": SELF}}],
                              "contains": SELF, "unevaluatedProperties": False,
                              "unevaluatedItems": False},
}

FILTER = "jlsift -j1 --max-depth 5000 --all"
CHECK = f"{FILTER} -s schema.json"
# Each is run with the schema "types".
PATHS = {
    "repair": f"{CHECK} --repair in",
    "unquote": f"{CHECK} --repair=numbers in",
    "payload": f"{CHECK} --repair --payload /text quoted",
    "frame": f"{CHECK} --frame values glued",
    "cri": f"{CHECK} --frame cri pieces",
    "each": f"{CHECK} --each /v in",
    "tag": f"{FILTER} -s tags --tag /tag in",
    "tools": f"{FILTER} --provider openai --tools tools.json calls",
    "unique-ids": f"{FILTER} --unique /v in",
    "drift": f"{CHECK} --drift --summary summary in",
    "yaml": f"{FILTER} -s schema.yaml in",
    "rules": f"{FILTER} --rules rules.json in",
    "replay": f"{CHECK} --replay records",
    "report": "jlsift-report --html page records",
    "eval": "jlsift-eval --gold gold records",
    "infer": "jlsift-infer in",
    "retry": "jlsift-retry --max-depth 5000 -s schema.json --model m --write-batch batch records",
}


def call_of(line):
    call = {"id": "c", "type": "function", "function": {"name": "k0", "arguments": line}}
    message = {"role": "assistant", "tool_calls": [call]}
    return json.dumps({"choices": [{"message": message, "finish_reason": "tool_calls"}]})


def pieces_of(line):
    start = "2024-01-01T00:00:00Z stdout"
    return "".join(f"{start} P {line[at:at + 20]}\n" for at in range(0, len(line), 20)) + \
        f"{start} F "


def gold_of(line):
    """The line itself, but for one that gold cannot hold."""
    try:
        if line.count("[") < 99 and json.loads(line):
            return f'{{"expected":{line}}}'
    except ValueError:
        pass
    return '{"expected":{"v":[]}}'


def write_files(folder, schema, values, n):
    lines = [f'{{"tag":"k0","v":{value}}}' for value in values]
    tools = [{"name": name, "parameters": schema} for name in names(n // 30)]
    files = {
        "in": lines,
        "quoted": [json.dumps({"text": f"Here it is: {line}"}) for line in lines],
        "glued": ["".join(lines).replace(",", ",\n  ")],
        "pieces": map(pieces_of, lines),
        "calls": map(call_of, lines),
        "gold": map(gold_of, lines),
        "schema.json": [json.dumps(schema)],
        "tags/k0.json": [json.dumps(schema)],
        "tools.json": [json.dumps([{"type": "function", "function": tool} for tool in tools])],
        "schema.yaml": ["properties:", "  k0: &rule {type: integer}",
                        *(f"  {name}: *rule" for name in names(n)[1:])],
        "table.csv": ["key,n", *(f"{i},1" for i in range(n))],
        "rules.json": [json.dumps({
            "tables": {"t": {"file": "table.csv", "key": "key"}},
            "fill": [{"field": "copy", "value": "self.v"}],
            "rules": [{"name": "listed", "each": "/v", "check": "t[self].n == '1'"},
                      {"name": "own", "check": "self.v.all(x, x in self.copy)"},
                      {"name": "words", "check": r"self.v.matches(r'^(\w+\s?)*$')"}]})],
    }
    (folder / "tags").mkdir()
    for name, texts in files.items():
        (folder / name).write_text("".join(f"{text}\n" for text in texts))


def run(build, command, folder, wrapper, output="output"):
    program, *arguments = command.split()
    with open(folder / output, "wb") as out:
        done = subprocess.run([*wrapper, build / program, *arguments], cwd=folder, stdout=out,
                              stderr=subprocess.PIPE, stdin=subprocess.DEVNULL, check=False)
    if done.returncode not in FINISHED:
        raise ChildProcessError(f"status {done.returncode}: {done.stderr[-300:]!r}")
    (folder / "batch").unlink(missing_ok=True)


def measure(build, command, schema, shape, n):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # Each line's "did you mean" reads the whole enum, up to the limit in jlsift-schema(7).
        schema_size = SIZE if (schema, shape) == ("enum", "many") else n
        write_files(folder, SCHEMAS[schema](schema_size), LINES[shape](n), n)
        if "records" in command:
            run(build, f"{CHECK} in", folder, [], "records")
        run(build, command, folder, ["prlimit", f"--as={CAP}", "time", "-qf%M", "-okibibytes"])
        run(build, command, folder, ["valgrind", "--tool=cachegrind", "--cache-sim=no",
                                     "--read-inline-info=no", "--cachegrind-out-file=profile"])
        profile = (folder / "profile").read_text()
        return {"instructions": int(re.findall(r"^summary: (\d+)", profile, re.MULTILINE)[0]),
                "KiB of memory": int((folder / "kibibytes").read_text()),
                "bytes of output": (folder / "output").stat().st_size + 1000}


def verdict(build, command, schema, shape):
    """What is wrong, or nothing."""
    try:
        small, large = (measure(build, command, schema, shape, n) for n in (SIZE, TIMES * SIZE))
    except ChildProcessError as error:
        return str(error)
    return "; ".join(f"from {small[cost]:,} to {large[cost]:,} {cost}" for cost in small
                     if large[cost] > small[cost] * TIMES * SLACK)


def main(build, *patterns):
    ways = {schema: (f"{CHECK} in", schema) for schema in SCHEMAS}
    ways |= {path: (command, "types") for path, command in PATHS.items()}
    cases = {f"{name}/{shape}": (Path(build).absolute(), *way, shape)
             for shape in LINES for name, way in ways.items()
             if any(fnmatch(f"{name}/{shape}", pattern) for pattern in patterns or "*")}
    failures = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for name, wrong in zip(cases, pool.map(lambda case: verdict(*case), cases.values())):
            print(f"{name}: {wrong or 'ok'}", flush=True)
            failures += bool(wrong)
    print(f"{failures} of {len(cases)} cases failed")
    return bool(failures) or not cases


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
