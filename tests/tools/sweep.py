#!/usr/bin/env python3
"""usage: sweep.py LIBRARY CALL COMMAND...

Runs COMMAND soundly, and then with its first, second, third... CALL failing (see failing.c), until
it makes no more. Its outputs must be standard output and files in out/. Each run must give just
what the sound one gave, or else name the cause, say so in its status, and leave whole records.
"""
import os
import shutil
import subprocess
import sys
import zlib
from pathlib import Path

CAUSES = {
    "allocate": [b"out of memory", b"Cannot allocate memory"],
    "read": [b"Input/output error"],
    "write": [b"No space left on device"],
    "close": [b"Disk quota exceeded"],
}
OUT, NOTE = Path("out"), Path("struck")


def contents(path):
    """The text, and whether it has its end. An archive's bytes depend on the sizes of reads."""
    data = path.read_bytes()
    if path.suffix != ".gz":
        return data, True
    reader = zlib.decompressobj(wbits=31)
    text = reader.decompress(data)
    assert not reader.unused_data, f"{path} has something after its end"
    return text, reader.eof


def run(command, **fault):
    for folder in OUT, NOTE:
        shutil.rmtree(folder, ignore_errors=True)
    OUT.mkdir()
    result = subprocess.run(command, env=os.environ | fault, stdin=subprocess.DEVNULL,
                            capture_output=True, check=False)
    result.files = {path: contents(path) for path in OUT.rglob("*") if path.is_file()}
    return result


def is_same(result, sound):
    return all(getattr(result, part) == getattr(sound, part)
               for part in ("returncode", "stdout", "files"))


def is_atomic(path, command):
    if "--atomic" in command:
        return path == Path(command[command.index("-o") + 1])
    return "-O" in command and path.parts[1] == "clean" and not path.name.startswith(".")


def check_failure(result, sound, call):
    assert result.returncode in (2, 3), f"the status is {result.returncode}"
    assert any(cause in result.stderr for cause in CAUSES[call]), "the cause is not named"
    for path, made in result.files.items():
        assert not path.name.endswith(".part") or call == "allocate", f"{path} is left"
        if is_atomic(path, result.args):
            assert made == sound.files[path], f"{path} has appeared, but is not whole"
    if result.returncode == 3:
        assert call in ("read", "allocate"), "a failed output must end the run"
        return
    assert sound.stdout.startswith(result.stdout), "standard output has changed"
    for path, (text, _) in result.files.items():
        if path.suffix == ".summary":
            assert call == "close" or b'"complete":true' not in text, "it claims to be complete"
        elif path in sound.files and not path.name.startswith("."):
            whole, _ = sound.files[path]
            assert whole.startswith(text), f"{path} has changed"
            assert text in (b"", whole) or text.endswith(b"\n"), f"{path} ends within a record"


def main(library, call, *command):
    sound = run(command)
    assert sound.returncode in (0, 1), sound.stderr
    fault = {"LD_PRELOAD": library, "FAULT_CALL": call, "FAULT_NOTE": str(NOTE)}
    if call in ("read", "write"):
        assert is_same(run(command, FAULT_AT="0", **fault), sound), f"short {call}s matter"
    turn = failures = 0
    while turn == 0 or NOTE.exists():
        turn += 1
        result = run(command, FAULT_AT=str(turn), **fault)
        if is_same(result, sound):
            assert call == "allocate" or not NOTE.exists(), f"{call} {turn} failed unnoticed"
            continue
        failures += 1
        try:
            check_failure(result, sound, call)
        except AssertionError as fault_found:
            sys.exit(f"when {call} {turn} fails, {fault_found}\n{result.stderr.decode()}")
    assert failures, f"no {call} was made to fail"
    print(f"{call}: {turn - 1} calls, {failures} failed runs")


main(*sys.argv[1:])
