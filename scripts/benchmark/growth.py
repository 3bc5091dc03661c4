"""How time and memory grow from 10,000 to 100,000 points, with the tests' scripted worker. It needs no GPU."""

import json
import os
from pathlib import Path

from common import CUBENCH, ROOT
from offline import once

RUNS = 3
SUITE = """
[bench made-up]
source = {source}
axis n = 1 .. {problems}
tune k = 1 .. {rivals}
out y = float[1]
launch = scripted<<<1, 1>>>(y, 1000 + n + k, 0, 0)
"""


def least(command: str, points: int, rivals: int) -> tuple[float, float]:
    """The processor time and the memory of cubench, without its worker's."""
    source = json.dumps(str(ROOT / "tests" / "measure" / "scripted.cu"))
    Path("growth.cfg").write_text(SUITE.format(source=source, problems=points // rivals, rivals=rivals))
    outcomes = [once([command, "growth.cfg", "-o", "growth.h5", "--force"]) for _ in range(RUNS)]
    return min(outcome[1] for outcome in outcomes), min(outcome[2] for outcome in outcomes)


def main() -> None:
    os.environ["CUBENCH_WORKER"] = str(Path(CUBENCH).with_name("scripted-worker"))
    for command in ("build", "run"):
        for shape, rivals in (("problems of 4", (4, 4)), ("one problem", (10_000, 100_000))):
            (few_s, few_mb), (many_s, many_mb) = least(command, 10_000, rivals[0]), least(command, 100_000, rivals[1])
            print(
                f"{command}, {shape}: {few_s:.2f} to {many_s:.2f} s of CPU ({many_s / few_s:.1f}x), "
                f"{few_mb:.0f} to {many_mb:.0f} MB ({many_mb / few_mb:.1f}x)",
                flush=True,
            )
    del os.environ["CUBENCH_WORKER"]
