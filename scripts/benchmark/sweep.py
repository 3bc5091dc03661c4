"""The wall time of a compiled sweep, and the spread of its times from run to run."""

from collections.abc import Sequence
from statistics import fmean, median, stdev

from common import TIMINGS_ONLY, YARDSTICK, points_of, run

RUNS = 10


def median_cv(runs: Sequence[Sequence[float]]) -> float:
    """Each run has a time for each point."""
    spreads: list[float] = [stdev(times) / fmean(times) for times in zip(*runs, strict=True)]
    return median(spreads)


def main() -> None:
    suite = YARDSTICK / "yardstick.cfg"
    run(suite, "sweep.h5", *TIMINGS_ONLY)
    seconds = [run(suite, f"sweep-{i}.h5", *TIMINGS_ONLY)[0] for i in range(RUNS)]
    runs = [points_of(f"sweep-{i}.h5") for i in range(RUNS)]
    times = [[point["time_us"] for point in points] for points in runs]
    print(f"160 points: {median(seconds):.3f} s ({min(seconds):.3f} to {max(seconds):.3f}), CV {median_cv(times):.2%}")
    for first in range(0, 160, 32):
        point = runs[0][first]
        samples = fmean(point["samples"] for point in runs[0][first : first + 32])
        spread = median_cv([each[first : first + 32] for each in times])
        print(f"  {point['bench']} n={point['params']['n']}: CV {spread:.2%}, {samples:.1f} samples")
