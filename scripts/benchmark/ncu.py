"""Nsight Compute on the yardstick's points."""

import csv
from collections.abc import Sequence
from pathlib import Path

from common import HERE, timed


def profile(metrics: Sequence[str], repeats: int) -> tuple[float, dict[str, list[float]]]:
    """ncu's wall time, and each metric's value for each launch, in base units."""
    if not Path("plain").exists():
        timed(["nvcc", "-arch=native", HERE / "plain.cu", "-o", "plain"])
    options = ["--clock-control", "none", "--kernel-name", "regex:triad|poly", "--csv", "--print-units", "base"]
    seconds, outcome = timed(["ncu", *options, "--metrics", ",".join(metrics), "./plain", str(repeats)])
    Path("ncu.csv").write_text(outcome.stdout)
    values: dict[str, list[float]] = {metric: [] for metric in metrics}
    for row in csv.DictReader(line for line in outcome.stdout.splitlines() if line.startswith('"')):
        values[row["Metric Name"]].append(float(row["Metric Value"].replace(",", "")))
    return seconds, values
