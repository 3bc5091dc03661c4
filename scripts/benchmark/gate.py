"""How often the gate raises false alarms, and what it catches."""

import json
import os
from collections import Counter
from itertools import pairwise
from pathlib import Path
from statistics import median

from common import TIMINGS_ONLY, YARDSTICK, Point, cubench, points_of, run

RUNS = int(os.environ.get("RUNS", "100"))


def chain_suite(steps: int) -> Path:
    """gate.cfg with that many steps in place of 1000."""
    text = (YARDSTICK / "gate.cfg").read_text().replace("-DSTEPS=1000", f"-DSTEPS={steps}")
    suite = Path(f"chain-{steps}.cfg")
    suite.write_text(text.replace("yardstick.cu", json.dumps(str(YARDSTICK / "yardstick.cu"))))
    return suite


def gated(suite: Path, base: str, *options: str) -> tuple[float, int, list[Point]]:
    seconds, code = run(suite, "gated.h5", "--against", base, *TIMINGS_ONLY, *options, check=False)
    return seconds, code, points_of("gated.h5")


def false_alarms() -> None:
    suite = YARDSTICK / "yardstick.cfg"
    cubench("build", suite, "-o", "same.h5", "--force")
    choices: list[list[str]] = [["--threshold", "0.5%"], []]
    for options in choices:
        runs = [gated(suite, "same.h5", "--measure-all", *options) for _ in range(RUNS)]
        slower = sum(any(point["verdict"] == "slower" for point in points) for _, _, points in runs)
        print(
            f"the same code, {' '.join(options) or 'default threshold'}: slower in {slower} of {RUNS} runs;",
            f"exit codes {dict(Counter(code for _, code, _ in runs))}; {median(each[0] for each in runs):.2f} s",
            flush=True,
        )


def planted() -> None:
    cubench("build", chain_suite(1000), "-o", "chain.h5", "--force")
    count = max(RUNS // 5, 1)
    # To find the smallest slowdown that shows, the threshold has to lie under it.
    for steps, threshold in ((1010, "0.5%"), (990, "0.5%"), (1005, "0.25%"), (1003, "0.1%")):
        runs = [gated(chain_suite(steps), "chain.h5", "--threshold", threshold) for _ in range(count)]
        print(f"{steps} steps at {threshold}: exit codes {dict(Counter(code for _, code, _ in runs))}")
        for points in zip(*(points for _, _, points in runs), strict=True):
            verdicts = dict(Counter(point["verdict"] for point in points))
            print(f"  {points[0]['params']} {points[0]['time_us']:.1f} us: {verdicts}", flush=True)


def stored() -> None:
    files = [f"stored-{i}.h5" for i in range(RUNS // 2 + 1)]
    for file in files:
        run(YARDSTICK / "yardstick.cfg", file, *TIMINGS_ONLY)
    choices: list[list[str]] = [[], ["--measure-all"]]
    for options in choices:
        codes = Counter(cubench("compare", *pair, *options, check=False)[1].returncode for pair in pairwise(files))
        print(f"stored runs of the same code {' '.join(options)}: exit codes {dict(codes)}")
    for steps in (1000, 1050):
        run(chain_suite(steps), f"chain-{steps}.h5", *TIMINGS_ONLY)
    print(cubench("compare", "chain-1000.h5", "chain-1050.h5", check=False)[1].stdout)
