"""What the benchmarks share: the programs, the yardstick, and timing of whole processes."""

import json
import os
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryFile
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
YARDSTICK = ROOT / "tests" / "yardstick"
CUBENCH = os.environ.get("CUBENCH", str(ROOT / "build" / "release" / "bin" / "cubench"))
TIMINGS_ONLY = ("--metrics", "none", "--no-report")

Word = str | Path
Point = dict[str, Any]


def timed(command: Sequence[Word], check: bool = True) -> tuple[float, "subprocess.CompletedProcess[str]"]:
    """The wall time of a whole process, in seconds, and its outcome."""
    words = [str(word) for word in command]
    # Files, since a pipe stays open until the last child has gone, and a slow reader holds up its writer.
    with TemporaryFile("w+") as output, TemporaryFile("w+") as messages:
        start = time.perf_counter()
        code = subprocess.call(words, stdout=output, stderr=messages)
        seconds = time.perf_counter() - start
        output.seek(0)
        messages.seek(0)
        outcome = subprocess.CompletedProcess(words, code, output.read(), messages.read())
    if check and outcome.returncode:
        raise SystemExit(f"{command} exited {outcome.returncode}:\n{outcome.stdout[-2000:]}{outcome.stderr[-2000:]}")
    return seconds, outcome


def cubench(*arguments: Word, check: bool = True) -> tuple[float, "subprocess.CompletedProcess[str]"]:
    return timed([CUBENCH, *arguments], check)


def run(suite: Word, output: Word, *options: Word, check: bool = True) -> tuple[float, int]:
    """The wall time and exit code of `cubench run`."""
    seconds, outcome = cubench("run", suite, "-o", output, "--force", "--quiet", *options, check=check)
    return seconds, outcome.returncode


def points_of(results: Word, *options: Word) -> list[Point]:
    points: list[Point] = json.loads(cubench("export", results, "--format", "json", *options)[1].stdout)["points"]
    return points


def summary(seconds: Sequence[float]) -> str:
    return f"{median(seconds):.3f} s ({min(seconds):.3f} to {max(seconds):.3f}, {len(seconds)} runs)"
