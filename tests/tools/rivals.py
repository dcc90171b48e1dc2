#!/usr/bin/env python3
"""Puts a wrong version before or after each real answer (at /output) of the files that are named,
and fails if the jlsift on PATH then accepts anything but the answer's own value.

Beside an open rival the text must become a letter, since either might be the one that was meant.
After a draft in known markers of reasoning, the answer must still be accepted.
"""
import json
import pathlib
import random
import subprocess
import sys
import tempfile

TRIES = 4
OPEN = ["%s", "```json\n%s\n```", "Format:\n```\n// like this\n%s\n```", "Correction: %s",
        "Since x is in [0, 5), it is %s", "From [1, 2 and so on:\n```json\n%s\n```",
        "<answer>%s</answer>", "<plan>%s</plan>", "<|plan|>%s<|end_plan|>"]
REASONING = ["<think>%s</think>", "%s</think>", "<|channel>thought\n```json\n%s\n```<channel|>",
             "analysisTry %s.assistantfinal", "<|channel|>analysis<|message|>%s<|end|>",
             "[THINK]%s[/THINK]", "Here is my thought process: %s Here is my response:"]


def judge(texts):
    """The value of each text, or None for a letter."""
    with tempfile.NamedTemporaryFile("w", suffix=".json") as schema:
        print('{"type":"object"}', file=schema, flush=True)
        done = subprocess.run(
            ["jlsift", "-q", "--all", "-s", schema.name, "--payload", "/t", "--repair",
             "--repair=latex"],
            input="".join(json.dumps({"t": text}) + "\n" for text in texts).encode(),
            stdout=subprocess.PIPE, check=True)
    return [json.loads(line).get("value") for line in done.stdout.splitlines()]


def wrong_version(value, chance):
    key = chance.choice(list(value))
    changed = json.dumps({**value, key: "wrong"})
    return chance.choice([
        changed,
        changed.replace('"wrong"', "<your answer>"),
        json.dumps({key: "wrong"}, indent=2),
        json.dumps(dict.fromkeys(value, "...")),
        json.dumps({**value, "extra": 1}),
        repr({key: "wrong"}),
        f'`{json.dumps(key)}: "wrong"`',
    ])


def trials(text, value, chance):
    """Pairs of a text and what it must give."""
    for _ in range(TRIES):
        rival = chance.choice(OPEN) % wrong_version(value, chance)
        yield "\n".join(chance.sample([text, rival], 2)), None
    yield chance.choice(REASONING) % wrong_version(value, chance) + text, value


def main():
    chance = random.Random(1)
    texts = [json.loads(line)["output"] for name in sys.argv[1:]
             for line in pathlib.Path(name).read_bytes().splitlines()]
    cases = [trial for text, value in zip(texts, judge(texts), strict=True) if value
             for trial in trials(text, value, chance)]
    results = judge(text for text, _ in cases)
    faults = [(text, result) for (text, due), result in zip(cases, results, strict=True)
              if result != due]
    for text, result in faults[:5]:
        print(f"{text!r}\n    gave {result!r}")
    print(f"{len(faults)} faults in {len(cases)} texts")
    return bool(faults) or not cases


if __name__ == "__main__":
    sys.exit(main())
