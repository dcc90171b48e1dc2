#!/usr/bin/env python3
"""Check, on seeded random JSON, that a learned schema accepts all that it was learned from.

Each case is a tag, so that one run of each program covers many. The schemas must also draw no
warning, and be the same whatever the number of threads. usage: infer_property.py SEED CASES
"""
import json
import pathlib
import random
import subprocess
import sys

KEYS = ["a", "b", "id", "", "*", "a/b", "~", "$ref", "type", "é", "\0", '"', "x" * 300]
SCALARS = [
    None, True, False, 0, -7, 10 ** 30, 1.0, 2.5, 1e300, -0.0, "", "on", "off", "a\0", "x" * 99,
    "2026-05-14", "2026-13-14", "2026-05-14T09:30:00Z", "2026-05-14T09:30:00", "09:30:00Z",
    "09:30:00", "192.0.2.1", "192.0.2.256", "::1", "ann@example.com", "a@b@c.d", "é@example.com",
    "https://example.com/a", "https://example.com/a b", "123e4567-e89b-12d3-a456-426614174000",
]


def maker(rng, depth):
    """A function that makes values which are alike, but not quite."""
    kind = rng.randrange(7 if depth else 2)
    if kind < 2:
        choices = rng.sample(SCALARS, rng.choice([1, 1, 2, 3])) if kind else ["on", "off", None]
        return lambda: rng.choice(choices)
    parts = [maker(rng, depth - 1) for _ in range(rng.randint(1, 3))]
    if kind == 2:
        return lambda: rng.choices(parts, [50, 5, 1][:len(parts)])[0]()
    if kind == 3:
        return lambda: [rng.choice(parts)() for _ in range(rng.randrange(3))]
    members = [(key, rng.choice(parts), rng.choice([1, 1, 0.98, 0.3]))
               for key in rng.sample(KEYS, len(parts))]
    letters = rng.choice(["0123456789", "u7", "abcdefgh"])

    def make():
        value = {key: part() for key, part, share in members if rng.random() < share}
        for _ in range(rng.randrange(5) if kind == 4 else 0):
            value["".join(rng.choices(letters, k=rng.randint(1, 7)))] = rng.choice(parts)()
        return value
    return make


def lines(rng, cases):
    for case in range(cases):
        make = maker(rng, 3)
        for _ in range(rng.choice([1, 3, 30, 400])):
            yield json.dumps({"tag": f"case{case}", "value": make()}) + "\n"


def learn(folder, *options):
    subprocess.run(["jlsift-infer", "--tag", "/tag", "-O", folder, *options, "records"],
                   check=True, stderr=open(f"{folder}.log", "w"))
    return {path.name: path.read_bytes() for path in pathlib.Path(folder).iterdir()}


def main():
    rng = random.Random(int(sys.argv[1]))
    records = list(lines(rng, int(sys.argv[2])))
    rng.shuffle(records)
    pathlib.Path("records").write_text("".join(records))
    assert learn("one", "-j1") == learn("four", "-j4"), "the threads changed a schema"
    assert learn("rare-one", "-j1", "--rare", "5%") == learn("rare-four", "-j4", "--rare", "5%")
    dirt = [pathlib.Path(f"rare-{jobs}.log").read_text().replace(f"rare-{jobs}", "")
            for jobs in ("one", "four")]
    assert dirt[0] == dirt[1], "the threads changed the dirt"
    run = subprocess.run(["jlsift", "--strict", "-s", "one", "--tag", "/tag", "records"],
                         capture_output=True, text=True)
    assert not run.stderr, run.stderr[:2000]
    assert run.stdout == "".join(records)


if __name__ == "__main__":
    main()
