#!/usr/bin/env python3
"""Puts answers through the guard of jlsift-retry, and prints each that it misjudges.

usage: guard_cases.py FILE                     the cases in a file
       guard_cases.py --real POINTER FILE...   cases made from the models' answers at POINTER

In a case, `first` breaks `schema` or `rules`, and the model replies with `answer`, or with each of
`answers` in turn. `expect` is the last result. Files are written in the current folder.
"""

import collections
import json
import random
import subprocess
import sys


def run(*command, lines=()):
    text = "".join(json.dumps(line) + "\n" for line in lines)
    done = subprocess.run(command, input=text.encode(), stdout=subprocess.PIPE, check=False)
    assert done.returncode in (0, 1), command
    return [json.loads(line) for line in done.stdout.splitlines()]


def save(name, *values):
    with open(name, "w", encoding="utf-8") as file:
        file.writelines(json.dumps(value) + "\n" for value in values)


def result_line(key, answer):
    choice = {"message": {"content": json.dumps(answer)}, "finish_reason": "stop"}
    return {"custom_id": key, "response": {"status_code": 200, "body": {"choices": [choice]}}}


def judge(cases):
    """The record of each case. They have one contract, and as many answers each."""
    contract = ["-q", "-s", "schema.json", "--payload", "/text", "--id", "/id"]
    save("schema.json", cases[0]["schema"])
    if cases[0].get("rules"):
        save("rules.json", cases[0]["rules"])
        contract += ["--rules", "rules.json"]
    firsts = [{"id": i, "text": json.dumps(case["first"])} for i, case in enumerate(cases)]
    records = run("jlsift", *contract, "--all", lines=firsts)
    rounds = len(cases[0]["answers"])
    retry = ["jlsift-retry", *contract, "--retries", str(rounds)]
    for turn in range(rounds):
        asks = run(*retry, "--model", "m", "--write-batch", "/dev/stdout", lines=records)
        asked = {ask["custom_id"] for ask in asks}
        save("results.jsonl", *(result_line(record["key"], case["answers"][turn])
                                for record, case in zip(records, cases) if record["key"] in asked))
        if not asks:
            break
        records = run(*retry, "--read-batch", "results.jsonl", "--all", lines=records)
    assert len(records) == len(cases)
    return records


def check(cases):
    groups = collections.defaultdict(list)
    for case in cases:
        case.setdefault("answers", [case.get("answer")])
        groups[json.dumps([case["schema"], case.get("rules"), len(case["answers"])])].append(case)
    wrong = 0
    for group in groups.values():
        for case, record in zip(group, judge(group)):
            answered = len(record.get("retries", ())) == len(case["answers"])
            got = record["retries"][-1]["result"] if answered else "not-asked"
            if got != case["expect"]:
                wrong += 1
                print(json.dumps({**case, "got": got, "errors": record.get("errors")}))
    print(f"{len(cases) - wrong} of {len(cases)}")
    return wrong or not cases


def with_numbers(answer):
    """Models quote most numbers. Its plain members, with those unquoted."""
    def unquoted(value):
        return int(value) if str(value).isascii() and str(value).isdigit() else value
    return {key: unquoted(value) for key, value in answer.items()
            if value != "" and type(value) in (str, int, bool)}


def schema_of(value, closed):
    names = {str: "string", int: "integer", bool: "boolean"}
    return {"type": "object", "required": sorted(value), "additionalProperties": not closed,
            "properties": {key: {"type": names[type(value[key])]} for key in sorted(value)}}


def breach(value, chance):
    """A way to break the schema, what comes of it, and the key whose value it loses, if any."""
    key = chance.choice(sorted(value))
    others = {other: value[other] for other in value if other != key}
    wrapped = value
    for _ in range(chance.randint(1, 4)):
        wrapped = chance.choice([[wrapped], {"payload": wrapped}, {"out": wrapped}])
    ways = [("wrapped", wrapped, None),
            ("as text", json.dumps(value), None),
            ("misspelt", {**others, key.upper(): value[key]}, None),
            ("renamed", {**others, "x": value[key]}, None),
            ("nested", {**others, "details": {key: value[key]}}, None),
            ("array of one", {**others, key: [value[key]]}, None),
            ("left out", others, key)]
    if not isinstance(value[key], str):
        ways.append(("quoted", {**others, key: json.dumps(value[key])}, None))
    return chance.choice(ways)


def changed(value):
    if isinstance(value, bool):
        return not value
    return value * 10 + 1 if isinstance(value, int) else value + "0"


def real_cases(pointer, paths):
    """An answer that has each value of the first passes. One that changes any does not."""
    chance = random.Random(1)
    answers = run("jlsift", "-q", "--repair", "--payload", pointer, "--all", *paths)
    values = [with_numbers(record["value"]) for record in answers
              if isinstance(record.get("value"), dict)]
    shapes = collections.Counter(str(schema_of(value, True)) for value in values)
    for value in values:
        # Each schema costs three runs.
        if not value or shapes[str(schema_of(value, True))] < 10:
            continue
        way, first, lost = breach(value, chance)
        case = {"name": way, "schema": schema_of(value, chance.random() < 0.5), "first": first}
        yield {**case, "answer": value, "expect": "accepted"}
        for key in value:
            yield {**case, "answer": {**value, key: changed(value[key])},
                   "expect": "accepted" if key == lost else "meaning-changed"}


def main():
    if sys.argv[1] == "--real":
        return check(list(real_cases(sys.argv[2], sys.argv[3:])))
    with open(sys.argv[1], encoding="utf-8") as file:
        return check([json.loads(line) for line in file])


if __name__ == "__main__":
    sys.exit(bool(main()))
