"""python3 scripts/benchmark FOLDER [PART...]: measures cubench on this machine's GPU, and leaves its files in FOLDER.

$CUBENCH names the program, if it is not the release build's.
"""

import os
import sys
from collections.abc import Callable

import accuracy
import answers
import counters
import gate
import growth
import kinds
import offline
import survival
import sweep
import tuning

PARTS: dict[str, Callable[[], None]] = {
    "accuracy": accuracy.main,
    "answers": answers.main,
    "sweep": sweep.main,
    "tenfold": sweep.tenfold,
    "counters": counters.main,
    "edit": sweep.edit,
    "kinds": kinds.main,
    "offline": offline.main,
    "growth": growth.main,
    "tuning": tuning.main,
    "false-alarms": gate.false_alarms,
    "planted": gate.planted,
    "stored": gate.stored,
    "survival": survival.main,
}


def main() -> None:
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= PARTS.keys():
        raise SystemExit(f"{__doc__}\nThe parts are: {', '.join(PARTS)}.")
    os.makedirs(sys.argv[1], exist_ok=True)
    os.chdir(sys.argv[1])
    for name in sys.argv[2:] or PARTS:
        print(f"== {name}", flush=True)
        PARTS[name]()


main()
