"""`cubench tune` beside Kernel Tuner, on the matrix product and the stencil of kernels/tuning.

    python3 scripts/benchmark/tuning.py FOLDER [STEP...]

record   measures every configuration once (GPU)
replay   runs each search on the recordings, to find what it needs to come within 1% in 9 of 10 seeds
live     runs both tools for what the replay says that they need (GPU)
builds   compiles 200 configurations with each tool (GPU)
report   prints the figures

Each step leaves its files in FOLDER, and so they can run on different machines. `live` and `builds` start from empty
compile caches. $SEARCH_REPLAY names the program that tests/tune builds, if it is not beside cubench.
"""

import json
import math
import os
import random
import resource
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import Any

from common import CUBENCH, HERE, ROOT, TIMINGS_ONLY, Point, Word, cubench, points_of, run, timed

KERNELS = ("matmul", "stencil")
# All that take one objective and need no further package, but brute force.
STRATEGIES = (
    *("adaptive_tabu_greywolf", "basinhopping", "bayes_opt", "diff_evo", "dual_annealing", "firefly_algorithm"),
    *("genetic_algorithm", "greedy_ils", "greedy_mls", "hybrid_vndx", "minimize", "mls", "ordered_greedy_mls", "pso"),
    *("random_sample", "simulated_annealing"),
)
JOBS = 16
LIVE_SEEDS = (1, 2, 3)
LIVE_S = 17
BACKEND_S = 2.5


def suite_of(kernel: str) -> Path:
    return ROOT / "kernels" / "tuning" / f"{kernel}.cfg"


def save(name: str, value: Any) -> None:
    Path(f"{name}.json").write_text(json.dumps(value))


def load(name: str) -> Any:
    path = Path(f"{name}.json")
    return json.loads(path.read_text()) if path.exists() else None


@contextmanager
def empty_caches() -> Iterator[None]:
    before = dict(os.environ)
    with TemporaryDirectory() as folder:
        os.environ.update({name: f"{folder}/{name}" for name in ("CUBENCH_CACHE", "CUPY_CACHE_DIR", "CUDA_CACHE_PATH")})
        try:
            yield
        finally:
            os.environ.clear()
            os.environ.update(before)


def kernel_tuner(*arguments: Word) -> tuple[float, Any]:
    """The wall time of its process, and its answer; None if it failed."""
    seconds, outcome = timed([sys.executable, HERE / "kerneltuner.py", *arguments], check=False)
    if outcome.returncode:
        print(f"Kernel Tuner failed on {arguments}:\n{outcome.stderr[-1500:]}")
    return seconds, None if outcome.returncode else json.loads(outcome.stdout)


def ninth(values: list[float]) -> float:
    """What suffices for 9 of 10."""
    return sorted(values)[len(values) * 9 // 10 - 1]


def key_of(params: dict[str, Any]) -> str:
    return ",".join(str(value) for value in params.values())


def record() -> None:
    for kernel in KERNELS:
        with empty_caches():
            seconds, _ = run(suite_of(kernel), f"exhaustive-{kernel}.h5", *TIMINGS_ONLY)
        print(f"{kernel}: every configuration in {seconds:.1f} s")


def replay_cubench(points: list[Point]) -> list[int]:
    lists = {name: sorted({point["params"][name] for point in points}) for name in points[0]["params"]}
    lines = [" ".join(str(len(values)) for values in lists.values())]
    for point in points:
        number = 0
        for name, values in lists.items():
            number = number * len(values) + values.index(point["params"][name])
        lines.append(f"{number} {point['time_us']}")
    program = os.environ.get("SEARCH_REPLAY", Path(CUBENCH).with_name("search-replay"))
    printed = subprocess.check_output([program, str(JOBS), "50"], input="\n".join(lines), text=True)
    return [int(word) for word in printed.split()]


def replay() -> None:
    for kernel in KERNELS:
        points = points_of(f"exhaustive-{kernel}.h5")
        with TemporaryDirectory() as folder:
            recording = Path(folder) / "points.json"
            recording.write_text(json.dumps({"points": points}))
            theirs = {strategy: kernel_tuner("replay", kernel, strategy, recording)[1] for strategy in STRATEGIES}
        times_us = {key_of(point["params"]): point["time_us"] for point in points}
        save(f"replay-{kernel}", {"cubench": replay_cubench(points), "theirs": theirs, "times_us": times_us})


def needs_of(replayed: dict[str, Any]) -> dict[str, float]:
    """Each of Kernel Tuner's strategies with its configurations, the fewest first."""
    needs = {name: ninth([count for count, _ in seeds]) for name, seeds in replayed["theirs"].items() if seeds}
    return dict(sorted(needs.items(), key=lambda item: item[1]))


def live() -> None:
    for kernel in KERNELS:
        replayed = load(f"replay-{kernel}")
        ours = []
        for seed in LIVE_SEEDS:
            options = ("--budget", str(ninth(replayed["cubench"])), "--seed", str(seed), "--jobs", str(JOBS))
            files = ("-o", f"tuned-{kernel}-{seed}.h5", "--force", "--format", "json")
            with empty_caches():
                seconds, outcome = cubench("tune", suite_of(kernel), *options, *files, *TIMINGS_ONLY)
            ours.append({"seconds": seconds, "winner": json.loads(outcome.stdout)["problems"][0]["winner"]})
        save(f"live-cubench-{kernel}", ours)
    for kernel in KERNELS:
        strategy, count = next(iter(needs_of(load(f"replay-{kernel}")).items()))
        with empty_caches():
            seconds, trace = kernel_tuner("live", kernel, strategy, "cupy", str(LIVE_S), str(count))
        save(f"live-theirs-{kernel}", trace and {"seconds": seconds, "trace": trace})


def processor_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def two_hundred(folder: Path) -> Path:
    """A suite of 200 of the matrix product's configurations, drawn at random."""
    rows = random.Random(1).sample(list(load("replay-matmul")["times_us"]), 200)
    lines = suite_of("matmul").read_text().replace("source = ", f"source = {suite_of('matmul').parent}/").splitlines()
    names = ", ".join(line.split()[1] for line in lines if line.startswith("tune "))
    tune = f"tune {names} = " + ", ".join(f"({row})" for row in rows)
    suite = folder / "suite.cfg"
    suite.write_text("\n".join([*(line for line in lines if not line.startswith("tune ")), tune]))
    return suite


def builds() -> None:
    with empty_caches(), TemporaryDirectory() as folder:
        command = ("build", two_hundred(Path(folder)), "--arch", "90", "-o", f"{folder}/b.h5", "--force")
        before_s = processor_s()
        cold_s, _ = cubench(*command)
        busy = (processor_s() - before_s) / cold_s / len(os.sched_getaffinity(0))
        cached_s, _ = cubench(*command)
        figures = {"count": len(points_of(f"{folder}/b.h5")), "cold_s": cold_s, "busy": busy, "cached_s": cached_s}
    for backend in ("cupy", "nvcuda", "nvcc"):
        with empty_caches():
            _, trace = kernel_tuner("live", "matmul", "random_sample", backend, str(BACKEND_S), "200")
        # The first has been compiled once before, to warm the GPU up.
        if trace and trace[1:]:
            figures[backend] = mean(entry["compile_time"] for entry in trace[1:]) / 1000
    save("builds", figures)


def report_kernel(kernel: str) -> None:
    replayed, ours, theirs = (load(f"{name}-{kernel}") for name in ("replay", "live-cubench", "live-theirs"))
    needs = needs_of(replayed)
    times_us = replayed["times_us"]
    best_us = min(times_us.values())
    print(f"{kernel}: {len(times_us)} configurations, best {best_us:.1f} us. To be within 1% in 9 of 10 seeds:")
    print(f"  cubench {ninth(replayed['cubench'])}; " + ", ".join(f"{name} {count}" for name, count in needs.items()))
    for attempt in ours or []:
        recorded = times_us[key_of(attempt["winner"]["params"])] / best_us
        print(f"  cubench live: {attempt['seconds']:.2f} s; its winner takes {recorded:.3f}x the best when recorded")
    if not ours or not theirs:
        return
    strategy, count = next(iter(needs.items()))
    trace = theirs["trace"]
    each_s = (trace[-1]["at_s"] - trace[0]["at_s"]) / (len(trace) - 1)
    tuning_s = trace[-1]["at_s"] + (count - len(trace)) * each_s
    whole_s = tuning_s + theirs["seconds"] - trace[-1]["at_s"]
    chosen = min(trace, key=lambda entry: float(entry["time"]))
    hit_s = next((entry["at_s"] for entry in trace if times_us[entry["key"]] <= 1.01 * best_us), math.nan)
    ours_s = mean(attempt["seconds"] for attempt in ours)
    print(f"  {strategy} live: {len(trace)} configurations, {each_s:.3f} s each; one within 1% after {hit_s:.1f} s;")
    print(f"    its winner came after {chosen['at_s']:.1f} s and takes {times_us[chosen['key']] / best_us:.3f}x")
    print(f"    {count} take {whole_s:.1f} s, {whole_s / ours_s:.1f}x cubench's {ours_s:.2f} s", end="")
    print(f"; without Python's start-up {tuning_s:.1f} s, {tuning_s / ours_s:.1f}x")


def report() -> None:
    for kernel in KERNELS:
        report_kernel(kernel)
    figures = load("builds")
    if not figures:
        return
    count, cold_s = figures.pop("count"), figures.pop("cold_s")
    print(
        f"{count} builds: {cold_s:.2f} s, cores {figures.pop('busy'):.0%} busy; cached {figures.pop('cached_s'):.3f} s"
    )
    for backend, each_s in figures.items():
        print(f"  Kernel Tuner, {backend}: {each_s:.3f} s each, {count * each_s:.1f} s, {count * each_s / cold_s:.1f}x")


STEPS: dict[str, Callable[[], None]] = {step.__name__: step for step in (record, replay, live, builds, report)}


def main() -> None:
    for step in STEPS.values():
        step()


if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= STEPS.keys():
        raise SystemExit(__doc__)
    os.makedirs(sys.argv[1], exist_ok=True)
    os.chdir(sys.argv[1])
    for name in sys.argv[2:] or STEPS:
        STEPS[name]()
