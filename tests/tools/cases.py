#!/usr/bin/env python3
"""Runs the jlsift on PATH over a file of cases, and prints each case that comes out wrong.

A case is a line of JSON with these members:

    name      what it shows
    files     names and contents of files to write first (optional)
    args      options, to which --all is added
    input     standard input; or `input_base64`, for bytes
    expect    each record's result: "accepted", a letter's reason, or "letter" for any reason
    values    the accepted values (optional)
    warning   a rule that must warn (optional)
"""
import argparse
import base64
import decimal
import json
import pathlib
import re
import subprocess
import sys
import tempfile


def load(line):
    return json.loads(line, parse_float=decimal.Decimal)


def typed(value):
    """Python takes True for 1, and JSON does not."""
    if isinstance(value, dict):
        return {key: typed(member) for key, member in value.items()}
    if isinstance(value, list):
        return [typed(element) for element in value]
    return isinstance(value, bool), value


def run(case):
    data = base64.b64decode(case["input_base64"]) if "input_base64" in case \
        else case["input"].encode()
    with tempfile.TemporaryDirectory() as folder:
        for name, text in case.get("files", {}).items():
            path = pathlib.Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())
        return subprocess.run(["jlsift", "--all", *case["args"]], input=data, cwd=folder,
                              capture_output=True, timeout=60)


def fault_of(case):
    done = run(case)
    records = [load(line) for line in done.stdout.splitlines()]
    results = [record.get("reason", "accepted") for record in records]
    if done.returncode not in (0, 1, 3):
        return f"status {done.returncode}: {done.stderr.decode(errors='replace').strip()}"
    if len(results) != len(case["expect"]) or any(
            result == "accepted" if expected == "letter" else result != expected
            for result, expected in zip(results, case["expect"])):
        return f"results are {results}, not {case['expect']}"
    values = [record["value"] for record in records if "reason" not in record]
    if typed(values) != typed(case.get("values", values)):
        return f"values are {values}, not {case['values']}"
    warned = [warning["rule"] for record in records for warning in record.get("warnings", [])]
    if "warning" in case and case["warning"] not in warned:
        return f"warnings are {warned}, without {case['warning']}"
    return None


def main():
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=pathlib.Path)
    parser.add_argument("--only", metavar="REGEX", default="",
                        help="run the cases in whose name or args this is found")
    parser.add_argument("--skip", metavar="REGEX", default="(?!)", help="leave out such cases")
    options = parser.parse_args()

    def is_selected(case):
        label = " ".join([case["name"], *case["args"]])
        return re.search(options.only, label) and not re.search(options.skip, label)

    cases = list(filter(is_selected, map(load, options.file.read_bytes().splitlines())))
    if not cases:
        return "no case is selected"
    faults = [f"{case['name']}: {fault}" for case in cases if (fault := fault_of(case))]
    print(*faults, f"{len(cases) - len(faults)} of {len(cases)} cases pass", sep="\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
