"""NVBench's C++ library on the yardstick's points. PyPI's cuda-bench holds its headers and binaries."""

import json
import re
from collections.abc import Mapping, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

from common import HERE, Word, timed

Sizes = Mapping[str, Sequence[int]]  # The values of n, for each bench.


def prefix() -> str:
    major = re.findall(r"release (\d+)", timed(["nvcc", "--version"])[1].stdout)[0]
    try:
        return str(metadata.distribution("cuda-bench").locate_file(f"cuda/bench/cu{major}/nvbench"))
    except metadata.PackageNotFoundError:
        raise SystemExit("NVBench is missing; run 'pip install --no-deps cuda-bench==0.3.0'") from None


def build(kernels: Path, program: Path) -> float:
    """The time to compile and link against the ready library. `kernels` is the folder of yardstick.cu."""
    root = prefix()
    compiling: list[Word] = ["-arch=native", "-O2", "-I", kernels, "-isystem", f"{root}/include"]
    # The library needs the driver's NVML, which may lie where only the loader looks.
    linking = [f"-L{root}/lib", "-lnvbench_main", "-lnvbench", f"-Xlinker=-rpath={root}/lib,--allow-shlib-undefined"]
    return timed(["nvcc", *compiling, HERE / "nvbench.cu", "-o", program, *linking])[0]


def time_us(state: dict[str, Any]) -> float:
    """The mean that NVBench's table shows as a point's GPU time."""
    for summary in state["summaries"] or []:
        if summary["tag"] == "nv/cold/time/gpu/mean":
            return 1e6 * float(summary["data"][0]["value"])
    # NVBench exits 0 even so.
    raise SystemExit(f"NVBench did not measure '{state['name']}': {state.get('skip_reason')}")


def run(program: Path, sizes: Sizes, results: Path) -> tuple[float, list[float]]:
    """The wall time at 100 samples a point, and the points' times in microseconds, in cubench's order."""
    options: list[Word] = ["--devices", "0", "--stopping-criterion", "sample-count", "--json", results]
    for bench, values in sizes.items():
        options += ["--benchmark", bench, "--axis", f"n=[{','.join(map(str, values))}]"]
    seconds, outcome = timed([program.resolve(), *options])
    results.with_suffix(".txt").write_text(outcome.stdout)
    benches = json.loads(results.read_text())["benchmarks"]
    return seconds, [time_us(state) for bench in benches for state in bench["states"]]
