"""What the benchmarks share: making their tools, timing commands in turns, and ratios."""
import collections
import os
import pathlib
import subprocess
import sys
import time
from statistics import quantiles

HERE = pathlib.Path(__file__).resolve().parent
PEERS = HERE / "peers"
YAJL_FLOOR = ["gcc", "-O2", PEERS / "yajl_floor.c", "-o", "yajl_floor", "-lyajl", "-lz"]

Usage = collections.namedtuple("Usage", "wall cpu mib")


def enter_work_folder(build):
    (build / "bench").mkdir(exist_ok=True)
    os.chdir(build / "bench")


def make(name, *commands):
    """Run the commands, unless they have run since the Paths in them changed. True if all went
    well; else it says that `name` is left out."""
    stamp = pathlib.Path(f"made-{name}")
    sources = [word for command in commands for word in command if isinstance(word, pathlib.Path)]
    if stamp.exists() and all(source.stat().st_mtime < stamp.stat().st_mtime for source in sources):
        return True
    try:
        for command in commands:
            subprocess.run(command, check=True, stdout=sys.stderr)
    except (OSError, subprocess.CalledProcessError):
        print(f"{name} is left out, as this failed: {' '.join(map(str, command))}")
        return False
    stamp.touch()
    return True


def measure(command, accepted=subprocess.DEVNULL):
    for name in ("rejected", "dead"):
        pathlib.Path(name).write_bytes(b"")
    start = time.perf_counter()
    # A child's own peak would start from this script's, so time(1) measures it.
    child = subprocess.Popen(["/usr/bin/time", "-o", "peak", "-f", "%M", *command],
                             stdout=accepted, stderr=subprocess.DEVNULL,
                             env={**os.environ, "NODE_PATH": os.path.abspath("node_modules")})
    _, child.returncode, used = os.wait4(child.pid, 0)
    wall = time.perf_counter() - start
    if child.returncode:
        sys.exit(f"this failed: {' '.join(map(str, command))}")
    return Usage(wall, used.ru_utime + used.ru_stime, int(pathlib.Path("peak").read_text()) / 1024)


def take_turns(commands, runs, drop_after_first=lambda first: ()):
    """Return each name's Usage, in which a member has a figure for every turn that it took."""
    turns = {name: [measure(command)] for name, command in commands.items()}
    dropped = drop_after_first({name: usages[0] for name, usages in turns.items()})
    names = [name for name in commands if name not in dropped]
    for turn in range(1, runs):
        for name in reversed(names) if turn % 2 else names:
            turns[name].append(measure(commands[name]))
    return {name: Usage(*zip(*usages)) for name, usages in turns.items()}


def quotients(these, those):
    """A shared machine's speed drifts, so each quotient is of one turn."""
    return [this / that for this, that in zip(these, those)]


def ratio(these, those):
    """The median, and the quartiles if there were several turns."""
    values = quotients(these, those)
    if len(values) == 1:
        return f"{values[0]:.2f} (one turn)"
    low, middle, high = quantiles(values, method="inclusive")
    return f"{middle:.2f} ({low:.2f}-{high:.2f})"


def count_lines(name):
    with open(name, "rb") as lines:
        return sum(1 for _ in lines)
