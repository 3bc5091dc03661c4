"""Kernel Tuner on the kernels of kernels/tuning, in a process of its own. It prints one JSON value.

kerneltuner.py replay KERNEL STRATEGY POINTS.json
    simulates 50 seeds on what `cubench export` gave
kerneltuner.py live KERNEL STRATEGY BACKEND SECONDS COUNT
    tunes on the GPU, with the backend cupy, nvcuda or nvcc, for so long or so many configurations
"""

import json
import math
import random
import re
import sys
import time
import warnings
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import kernel_tuner
import numpy as np
from common import ROOT, Point

SEEDS = range(1, 51)
# A seed of a replay is given up after so many configurations, or so much of the processor's time.
MOST_TRIED = 400
PATIENCE_S = 30

THREADS = "block_size_x * block_size_y"
COLUMNS = "block_size_x * tile_size_x"
ROWS = "block_size_y * tile_size_y"

# The same spaces as the suites'. A replay checks that.
SPACES: dict[str, dict[str, Any]] = {
    "matmul": {
        "problem_size": [2048, 2048],
        "tune_params": {
            "block_size_x": [8, 16, 32],
            "block_size_y": [8, 16, 32],
            "tile_size_x": [2, 4, 8],
            "tile_size_y": [2, 4, 8],
            "depth": [8, 16, 32],
            "vector_width": [1, 4],
            "loop_unroll_factor_k": [2, 8],
            "min_blocks": [1, 2],
        },
        "restrictions": [
            f"{THREADS} <= 512",
            f"{COLUMNS} * {ROWS} <= 16384",
            "vector_width <= tile_size_x",
            f"depth * ({COLUMNS} + {ROWS} + 4) * 4 <= 32768",
            f"{THREADS} * min_blocks * (tile_size_x * tile_size_y + 24) <= 65536",
        ],
    },
    "stencil": {
        "problem_size": [8192, 4096],
        "tune_params": {
            "block_size_x": [16, 32, 64, 128],
            "block_size_y": [1, 2, 4, 8],
            "tile_size_x": [1, 2, 4],
            "tile_size_y": [1, 2, 4, 8],
            "use_shared": [0, 1],
            "adjacent": [0, 1],
            "loop_unroll_factor_x": [1, 7],
            "min_blocks": [1, 4],
        },
        "restrictions": [
            f"{THREADS} >= 64",
            f"{THREADS} * min_blocks <= 1024",
            "tile_size_x * tile_size_y <= 16",
            "tile_size_x > 1 or adjacent == 0",
            f"use_shared * ({COLUMNS} + 6) * ({ROWS} + 6) * 4 <= 49152",
            "loop_unroll_factor_x > 1 or min_blocks == 1",
        ],
    },
}


class Stop(BaseException):
    """Ends a strategy from within, past its own handlers."""


def tune(kernel: str, **options: Any) -> Any:
    source = (ROOT / "kernels" / "tuning" / f"{kernel}.cu").read_text()
    divisors = {f"grid_div_{axis}": [f"block_size_{axis}", f"tile_size_{axis}"] for axis in "xy"}
    space = json.loads(json.dumps(SPACES[kernel]))  # Kernel Tuner changes what it is given.
    return kernel_tuner.tune_kernel(kernel, source, **space, **divisors, quiet=True, **options)[0]


def key_of(kernel: str, params: dict[str, Any]) -> str:
    return ",".join(str(params[name]) for name in SPACES[kernel]["tune_params"])


def write_cache(kernel: str, points: list[Point], path: Path) -> None:
    costs = {"compile_time": 0, "verification_time": 0, "benchmark_time": 0}
    entries = {key_of(kernel, p["params"]): {**p["params"], **costs, "time": p["time_us"] / 1000} for p in points}
    space = SPACES[kernel]
    head = {"device_name": "recorded", "kernel_name": kernel, "tune_params_keys": list(space["tune_params"])}
    path.write_text(json.dumps({**head, **space, "objective": "time", "cache": entries}))


def replay_seed(kernel: str, strategy: str, cache: Path, goal_ms: float, seed: int) -> tuple[float, float]:
    """The distinct configurations, and the strategy's own seconds, until one meets the goal.

    A strategy that ends before that starts again, and pays nothing for what it has already measured.
    """
    seen: set[str] = set()
    start, thinking_s, last = time.process_time(), 0.0, math.nan

    def observe(result: dict[str, Any]) -> int:
        nonlocal thinking_s, last
        now = time.process_time()
        thinking_s += 0 if math.isnan(last) else now - last
        last = now
        seen.add(key_of(kernel, result))
        if result["time"] <= goal_ms or len(seen) >= MOST_TRIED or now - start > PATIENCE_S:
            raise Stop(result["time"] <= goal_ms)
        return 0

    random.seed(seed)
    np.random.seed(seed)
    try:
        while True:
            last = math.nan
            simulation = {"arguments": [], "cache": str(cache), "simulation_mode": True, "metrics": {"seen": observe}}
            tune(kernel, **simulation, strategy=strategy, strategy_options={"max_fevals": 10**6})
    except Stop as stop:
        return (len(seen), thinking_s) if stop.args[0] else (math.inf, math.inf)


def replay(kernel: str, strategy: str, recording: str) -> list[tuple[float, float]]:
    points: list[Point] = json.loads(Path(recording).read_text())["points"]
    goal_ms = 1.01 * min(point["time_us"] for point in points) / 1000
    outcomes: list[tuple[float, float]] = []
    with TemporaryDirectory() as folder:
        cache = Path(folder) / "cache.json"
        write_cache(kernel, points, cache)
        if len(tune(kernel, arguments=[], cache=str(cache), simulation_mode=True)) != len(points):
            raise SystemExit(f"Kernel Tuner's space for {kernel} is not the recorded one")
        for seed in SEEDS:
            hopeless = sum(math.isinf(count) for count, _ in outcomes) > len(SEEDS) // 10
            outcomes.append((math.inf, math.inf) if hopeless else replay_seed(kernel, strategy, cache, goal_ms, seed))
    return outcomes


def data_of(kernel: str) -> dict[str, Any]:
    def floats(count: int) -> Any:
        return np.random.default_rng(count).random(count, np.float32) * 2 - 1

    width, height = SPACES[kernel]["problem_size"]
    output = np.zeros(width * height, np.float32)
    if kernel == "matmul":
        return {"arguments": [output, floats(height * 1024), floats(1024 * width), np.int32(width), np.int32(1024)]}
    field = floats((width + 6) * (height + 6))
    return {"arguments": [output, field, np.int32(width)], "cmem_args": {"weights": floats(49)}}


def compile_with_nvcc() -> None:
    """Makes the CuPy backend call nvcc, as the PyCUDA backend does."""
    import cupy

    module = cupy.RawModule

    def with_nvcc(code: str, options: tuple[str, ...], name_expressions: list[str]) -> Any:
        # nvcc expands no macro in `#pragma unroll`.
        constants = re.sub(r"#define (loop_unroll_factor\w*) (\d+)", r"constexpr int \1 = \2;", code)
        return module(code=constants, options=options, backend="nvcc")

    cupy.RawModule = with_nvcc


def live(kernel: str, strategy: str, backend: str, seconds: str, count: str) -> list[dict[str, Any]]:
    """Each distinct configuration, with when it was done. No answer is checked, which spares Kernel Tuner time."""
    if backend == "nvcc":
        compile_with_nvcc()
    trace: dict[str, dict[str, Any]] = {}
    options: dict[str, Any] = {**data_of(kernel), "lang": "nvcuda" if backend == "nvcuda" else "cupy"}
    start = time.perf_counter()

    def observe(result: dict[str, Any]) -> int:
        at_s = time.perf_counter() - start
        key = key_of(kernel, result)
        trace.setdefault(key, {"key": key, "at_s": at_s, **{n: float(result[n]) for n in ("time", "compile_time")}})
        if at_s - next(iter(trace.values()))["at_s"] > float(seconds) or len(trace) >= int(count):
            raise Stop
        return 0

    random.seed(SEEDS[0])
    np.random.seed(SEEDS[0])
    try:
        with TemporaryDirectory() as folder:
            options |= {"cache": f"{folder}/cache.json", "compiler_options": ["--std=c++17"], "strategy": strategy}
            while True:
                tune(kernel, **options, metrics={"seen": observe}, strategy_options={"max_fevals": 10**6})
    except Stop:
        return list(trace.values())


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with redirect_stdout(sys.stderr):
        answer = replay(*sys.argv[2:]) if sys.argv[1] == "replay" else live(*sys.argv[2:])
    print(json.dumps(answer))
