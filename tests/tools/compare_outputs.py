#!/usr/bin/env python3
"""usage: compare_outputs.py OLD-FOLDER NEW-FOLDER

Prints what a program that read the old files would find changed in the new ones, and fails if
there is any. Files must be equal, line for line and byte for byte. The exception is a line in one
of jlsift's own formats, which may gain members and reword its messages.
"""
import gzip
import json
import sys
from pathlib import Path

# Members that hold the user's data. Nothing within them may change, whatever it is called.
DATA = {"value", "got", "limit", "id", "labels", "expected"}
# Members that must keep only their type: sentences, and what no two runs share.
FREE = {"message", "next", "notes", "cautions", "latency_ms"}


class Number(str):
    """A number's own spelling."""

    def __eq__(self, other):
        return isinstance(other, Number) and str(self) == str(other)

    def __ne__(self, other):
        return not self == other


def own_format(line):
    """The line's members, if it is a record, a summary or a report."""
    if line.startswith(b'{"jlsift":'):
        return json.loads(line, parse_int=Number, parse_float=Number)
    return None


def changes(old, new, path=""):
    name = path.rpartition("/")[2]
    if type(old) is not type(new):
        yield f"{path} was {old!r}, and is {new!r}"
    elif name in FREE and not isinstance(old, dict):
        pass
    elif name not in DATA and isinstance(old, dict):
        for key in old:
            if key in new:
                yield from changes(old[key], new[key], f"{path}/{key}")
            else:
                yield f"{path}/{key} is gone"
    elif name not in DATA and isinstance(old, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new)):
            yield from changes(*pair, f"{path}/{index}")
    elif old != new:
        yield f"{path} was {old!r}, and is {new!r}"


def lines(path):
    data = path.read_bytes()
    return (gzip.decompress(data) if path.suffix == ".gz" else data).split(b"\n")


def file_changes(old_path, new_path):
    if not (old_path.exists() and new_path.exists()):
        yield "only one build wrote it"
        return
    old_lines, new_lines = lines(old_path), lines(new_path)
    if len(old_lines) != len(new_lines):
        yield f"it had {len(old_lines) - 1} lines, and has {len(new_lines) - 1}"
        return
    for number, (old, new) in enumerate(zip(old_lines, new_lines), 1):
        if old != new:
            for change in changes(own_format(old) or old, own_format(new) or new):
                yield f"line {number}: {change}"


def main(old, new):
    names = {path.name for folder in (old, new) for path in folder.iterdir() if path.is_file()}
    found = [f"{name}: {change}" for name in sorted(names)
             for change in file_changes(old / name, new / name)]
    sys.exit("\n".join(found[:20]) or None)


main(*map(Path, sys.argv[1:]))
