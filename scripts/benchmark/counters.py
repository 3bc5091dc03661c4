"""Five counters that need replay, on the yardstick, beside ncu."""

from statistics import median

import ncu
from common import points_of, summary
from sweep import SUITE, paused_runs

METRICS = (
    "dram__bytes_read.sum",
    "smsp__inst_executed.sum",
    "lts__t_sector_hit_rate.pct",
    "l1tex__data_bank_conflicts_pipe_lsu.sum",
    "sm__warps_active.avg.pct_of_peak_sustained_active",
)


def main() -> None:
    seconds = paused_runs(3, SUITE, "counters", "--metrics", ",".join(METRICS), "--no-report")
    points = points_of("counters-0.h5")
    print(f"cubench, timings included: {len(points)} points in {summary(seconds)}")
    ncu_seconds, values = ncu.profile(METRICS, 1)
    print(f"ncu: {ncu_seconds:.2f} s, {ncu_seconds / median(seconds):.1f}x")
    for metric, theirs in values.items():
        ours = [point["metrics"][metric] for point in points]
        gaps = [abs(a - b) / max(a, b) if a != b else 0 for a, b in zip(ours, theirs, strict=True)]
        print(
            f"  {metric}: medians {median(ours):.6g} and ncu {median(theirs):.6g};",
            f"points differ by a median of {median(gaps):.2%}, and {max(gaps):.2%} at worst",
        )
