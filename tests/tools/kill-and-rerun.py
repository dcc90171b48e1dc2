#!/usr/bin/env python3
"""usage: kill-and-rerun.py SEED SECONDS COMMAND...

Runs COMMAND and kills it with SIGKILL at a random moment, again and again, until one run ends by
itself. The first moments lie within SECONDS, and they grow later. Prints the number of kills, and
ends with the last run's status.
"""
import random
import subprocess
import sys


def main(seed, seconds, *command):
    moments = random.Random(seed)
    latest = float(seconds)
    kills = 0
    while True:
        with subprocess.Popen(command) as run:
            try:
                status = run.wait(moments.uniform(0, latest))
                break
            except subprocess.TimeoutExpired:
                run.kill()
        kills += 1
        latest *= 1.1
    print(kills)
    return status


sys.exit(main(*sys.argv[1:]))
