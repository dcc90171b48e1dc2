"""Holds the module and the library's sample to the filter's records.

usage: same_records.py cases|guard|corpus FOLDER    in an empty folder, with the sample as ./check
It prints how many records it compared.
"""
import base64
import gzip
import json
import os
import pathlib
import re
import subprocess
import sys
import warnings
from codecs import BOM_UTF8

import jlsift

TIME = "2026-05-14T09:30:00Z"  # as common.bash fixes it for the filter
FLAGS = {"repair", "strict", "no-formats", "allow-duplicate-keys"}
# What these do spans lines, and so is the filter's alone.
WHOLE_RUN = {"unique", "requests", "frame", "each", "min-lines", "max-bad"}
OFFSET = re.compile(r',"offset":\d+')
HOME = pathlib.Path.cwd()
compared = 0


def run(command, data):
    done = subprocess.run(command, input=data, capture_output=True)
    assert done.returncode in (0, 1, 3), (command, done.stderr)
    return done.stdout.decode().split("\n")[:-1]


def compare(options, lines, answers=None):
    """`options` are pairs of a name and a value or None. `answers` stand for the lines."""
    global compared
    words = [name if value is None else f"{name}={value}" for name, value in options]
    data = b"".join(line + b"\n" for line in lines)
    filtered = run(["jlsift", "--all", *(f"--{word}" for word in words)], data)
    assert len(filtered) == len(lines), words
    source = json.loads(filtered[0])["source"]
    linked = run([HOME / "check", f"time={TIME}", f"source={source}", *words], data)
    keywords = {}
    for name, value in options:
        keywords.setdefault(name, []).append(True if value is None else value)
    for name in {"schema", "rules"} & keywords.keys():
        keywords[name], = keywords[name]
    if answers:
        del keywords["payload"]
    contract = jlsift.Contract(answers=bool(answers), time=TIME, source=source, **keywords)
    for text, of_filter, of_library in zip(answers or lines, filtered, linked, strict=True):
        of_module = contract.check(text).record_line
        assert of_module == OFFSET.sub(',"offset":0', of_library, 1) + "\n", (of_module, of_library)
        # Only under --all does a rejected record have its value, which comes before these.
        if '"verdict":"rejected"' in of_filter[:40]:
            of_filter, of_library = json.loads(of_filter), json.loads(of_library)
            of_filter.pop("value", None)
        assert of_library == of_filter, (of_library, of_filter)
        compared += 1


def compact(value):
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode()


def read(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def lines_of(data):
    return [line for line in re.split(b"\r?\n", data) if line.removeprefix(BOM_UTF8).strip(b" \t")]


def options_of(arguments):
    options, rest = [], iter(arguments)
    for word in rest:
        name, equals, value = {"-s": "schema"}.get(word, word[2:]).partition("=")
        options.append((name, value if equals else None if name in FLAGS else next(rest)))
    return options


def write_files(files):
    for name, text in files.items():
        pathlib.Path(name).parent.mkdir(parents=True, exist_ok=True)
        pathlib.Path(name).write_text(text)


def cases(folder):
    lines = [case["line"].encode() if "line" in case else base64.b64decode(case["line_base64"])
             for case in read(folder / "lines.jsonl")]
    compare([], lines_of(b"\n".join(lines)))
    compare([("max-line", "1K")], [compact("é" * 900), compact("é" * 90000), b"1"])
    texts = [case["text"] for case in read(folder / "payloads.jsonl")]
    texts += ["", " ", "\ufeff1", "[\0]", '"\u2028é"', "[" * 600]
    for repair in [], [("repair", None)]:
        compare([("payload", "/text"), *repair], [compact({"text": t}) for t in texts], texts)
    texts = ["\n" * length + "1" for length in (0, 160, 170, 500, 600)]
    compare([("payload", "/text"), ("max-line", "1K")],
            [compact({"text": t}) for t in texts], texts)
    responses = read(folder / "envelopes.jsonl") + read(folder / "providers.jsonl")
    compare([("provider", "auto")], [compact(case["line"]) for case in responses])
    for number, case in enumerate(read(folder / "answers.jsonl") + read(folder / "schemas.jsonl")):
        os.mkdir(HOME / str(number))
        os.chdir(HOME / str(number))
        write_files(case.get("files", {}))
        options = options_of(case["args"])
        if not WHOLE_RUN & {name for name, _ in options}:
            compare(options, lines_of(case["input"].encode()))


def guard(folder):
    """These hold `ask` to the results that jlsift-retry's own tests expect."""
    global compared
    for case in read(folder / "guard.jsonl"):
        outputs = [case["first"], *case.get("answers", [case.get("answer")])]
        texts = [json.dumps(output) for output in outputs]
        contract = jlsift.Contract(case["schema"], case.get("rules"))
        result = contract.ask(lambda messages: texts.pop(0), [], retries=len(texts) - 1)
        got = "not-asked" if texts else result.record["retries"][-1]["result"]
        assert got == case["expect"], (case["name"], result.record)
        compared += 1


def corpus(folder):
    def contents(path):
        return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()

    texts = [contents(path) for path in sorted((folder / "json-parsing").glob("*.json*"))]
    for options in [], [("repair", None)]:
        compare(options, lines_of(b"\n".join(texts)))
    for path in sorted([*(folder / "logs").iterdir(), *(folder / "events").iterdir()]):
        compare([], lines_of(contents(path)))
    write_files({"s.json": '{"required":["reasoning","answer"],"additionalProperties":'
                           '{"type":"string"}}'})
    for path in sorted((folder / "model-output").glob("*.jsonl*")):
        where = {"zeroeval": ("payload", "/output"), "uiassert": ("payload", "/raw"),
                 "gemini": ("provider", "gemini")}[path.name.split("-")[0]]
        compare([where, ("schema", "s.json"), ("repair", None)], lines_of(contents(path)))


warnings.simplefilter("ignore", jlsift.ContractWarning)
{"cases": cases, "guard": guard, "corpus": corpus}[sys.argv[1]](pathlib.Path(sys.argv[2]))
print(compared)
