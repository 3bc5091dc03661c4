"""The yardstick's times and counters against ncu's."""

from statistics import median

import ncu
from common import YARDSTICK, points_of, run

# What ncu reads for an empty kernel, less what an empty kernel adds to a chain of work.
NCU_OFFSET_US = 1.4
# A fifth of a 16 us kernel's launches take up to 1 us longer, which a median of three lets through.
REPEATS = 9
DURATION, INSTRUCTIONS, READ = "gpu__time_duration.sum", "smsp__inst_executed.sum", "dram__bytes_read.sum"


def main() -> None:
    seconds, _ = run(YARDSTICK / "yardstick.cfg", "accuracy.h5", "--no-report")
    points = points_of("accuracy.h5")
    _, launches = ncu.profile([DURATION, INSTRUCTIONS, READ], REPEATS)
    theirs = {
        name: [median(values[i : i + REPEATS]) for i in range(0, len(values), REPEATS)]
        for name, values in launches.items()
    }
    print(f"{sum(point['status'] == 'ok' for point in points)} of {len(points)} points ok, in {seconds:.2f} s")

    pairs = [(point["time_us"], ns / 1000 - NCU_OFFSET_US) for point, ns in zip(points, theirs[DURATION], strict=True)]
    for share in (0.05, 0.02):
        near = sum(abs(ours - truth) <= max(share * truth, 0.5) for ours, truth in pairs)
        print(f"{near} times within {share:.0%} or 0.5 us of ncu's")
    for point, (ours, truth) in zip(points, pairs, strict=True):
        if point["params"]["block"] == 256 or abs(ours - truth) > max(0.04 * truth, 0.5):
            print(f"  {point['bench']} {point['params']}: {ours:.2f} us, and ncu {truth:.2f} us")

    metrics = [point["metrics"] for point in points]
    equal = sum(ours["instructions"] == truth for ours, truth in zip(metrics, theirs[INSTRUCTIONS], strict=True))
    errors = [abs(ours["dram_read_bytes"] / truth - 1) for ours, truth in zip(metrics, theirs[READ], strict=True)]
    print(f"{equal} instruction counts equal ncu's")
    print(
        f"{sum(error <= 0.02 for error in errors)} DRAM reads within 2%; median {median(errors):.2%}, worst {max(errors):.2%}"
    )
