"""The time to an answer on the yardstick, and the spread of its times from run to run, beside NVBench's."""

import random
import re
import shutil
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, median, stdev

import nvbench
from common import TIMINGS_ONLY, YARDSTICK, points_of, run, summary

SUITE = YARDSTICK / "yardstick.cfg"
SIZES = {"triad": [64 << 10, 1 << 20, 4 << 20, 64 << 20], "poly": [1 << 20]}
RIVALS = 32
# Long enough for the driver to tear down the last worker's context, which it does after cubench has exited.
PAUSE_S = 0.2


def paused_runs(count: int, suite: Path, name: str, *options: str, pause_s: float = PAUSE_S) -> list[float]:
    """The wall times of runs that are stored as NAME-0.h5 and so on."""
    seconds = []
    for i in range(count):
        time.sleep(pause_s)
        seconds.append(run(suite, f"{name}-{i}.h5", *options)[0])
    return seconds


def report(name: str, seconds: Sequence[float], runs: Sequence[Sequence[float]]) -> None:
    """Each run has a time for each point."""
    spreads: list[float] = [stdev(times) / fmean(times) for times in zip(*runs, strict=True)]
    print(f"{name}: {len(spreads)} points in {summary(seconds)}, CV {median(spreads):.2%}")
    problems = [slice(first, first + RIVALS) for first in range(0, len(spreads), RIVALS)]
    print("  problems:", "; ".join(f"{median(runs[0][p]):.1f} us, CV {median(spreads[p]):.2%}" for p in problems))


def nvbench_program() -> Path:
    program = Path("nvbench")
    if not program.exists():
        nvbench.build(YARDSTICK, program)
    return program


def copy_yardstick(name: str) -> Path:
    """The suite in a copy of its folder."""
    shutil.copytree(YARDSTICK, name, dirs_exist_ok=True)
    return Path(name) / SUITE.name


def main() -> None:
    run(SUITE, "sweep.h5", *TIMINGS_ONLY)
    ours = {}
    for name, pause_s in (("back-to-back", 0), ("paused", PAUSE_S)):
        ours[name] = paused_runs(10, SUITE, name, *TIMINGS_ONLY, pause_s=pause_s)
        runs = [points_of(f"{name}-{i}.h5") for i in range(10)]
        report(f"cubench, {name}", ours[name], [[point["time_us"] for point in points] for points in runs])
        print(f"  {fmean(point['samples'] for points in runs for point in points):.1f} samples a point")
    seconds = paused_runs(3, SUITE, "default")
    print(f"cubench, with counters and {'the' if Path('default-0.html').exists() else 'no'} report: {summary(seconds)}")

    program = nvbench_program()
    time.sleep(PAUSE_S)
    theirs, times = zip(*(nvbench.run(program, SIZES, Path(f"nvbench-{i}.json")) for i in range(5)), strict=True)
    report("NVBench", theirs, times)
    print("NVBench over cubench:", ", ".join(f"{median(theirs) / median(ours[name]):.1f}x {name}" for name in ours))


def tenfold() -> None:
    sizes = {bench: [n + 32 * k for n in values for k in range(10)] for bench, values in SIZES.items()}
    lines = (f"axis n = {', '.join(map(str, values))}" for values in sizes.values())
    suite = copy_yardstick("tenfold")
    suite.write_text(re.sub("axis n = .*", lambda _: next(lines), suite.read_text()))
    run(suite, "tenfold.h5", *TIMINGS_ONLY, "--set", "block=32")
    ours = paused_runs(3, suite, "tenfold", *TIMINGS_ONLY, pause_s=0)
    print(f"cubench: {len(points_of('tenfold-0.h5'))} points in {summary(ours)}")
    theirs, times = nvbench.run(nvbench_program(), sizes, Path("nvbench-tenfold.json"))
    print(f"NVBench: {len(times)} points in {theirs:.2f} s, {theirs / median(ours):.1f}x")


def edit() -> None:
    suite = copy_yardstick("edited")
    source = suite.with_suffix(".cu")
    original = source.read_text()
    run(suite, "edit.h5", *TIMINGS_ONLY)
    ours = []
    hashes = {points_of("edit.h5")[-1]["code_hash"]}
    for _ in range(3):
        # A new constant for poly each time, so that no cache can have seen it.
        source.write_text(original.replace("0.5f", f"{random.uniform(0.25, 0.75)}f", 1))
        ours += paused_runs(1, suite, "edit", *TIMINGS_ONLY)
        hashes.add(points_of("edit-0.h5")[-1]["code_hash"])
    print(f"cubench: {summary(ours)}; {len(hashes) - 1} of the edits changed the machine code")
    program = suite.with_name("nvbench")
    compiling = nvbench.build(suite.parent, program)
    running, _ = nvbench.run(program, SIZES, Path("nvbench-edit.json"))
    print(f"NVBench: {compiling:.2f} s to compile, {running:.2f} s to run, {(compiling + running) / median(ours):.1f}x")
