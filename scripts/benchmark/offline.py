"""The commands that need no GPU, on 160 and on 100,000 points. The tests' scripted worker makes up the times."""

import json
import os
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from common import CUBENCH, ROOT, YARDSTICK, Word, timed

SUITE = """
[bench made-up]
source = {source}
axis n = 1 .. {problems}
tune block = 32 .. 1024 step 32
out y = float[n]
launch = scripted<<<n, block>>>(y, {time_ns} + 100 * n + 10 * block, 0, 0)
bytes = 4 * n
"""


def once(arguments: Sequence[Word]) -> tuple[float, float, float]:
    """Wall and processor time, and the peak of resident memory in MB, which is never below this script's own."""
    start = time.perf_counter()
    with subprocess.Popen([CUBENCH, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"cubench {' '.join(map(str, arguments))} exited {os.waitstatus_to_exitcode(status)}")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def measure(runs: int, *arguments: Word) -> None:
    wall, busy, peaks = zip(*(once(arguments) for _ in range(runs)), strict=True)
    print(f"{1000 * median(wall):6.0f} ms {1000 * median(busy):6.0f} ms of CPU {max(peaks):5.0f} MB ", *arguments)


def made_up(name: str, problems: int, time_ns: int) -> str:
    """A results file, beside its suite NAME.cfg."""
    source = json.dumps(str(ROOT / "tests" / "measure" / "scripted.cu"))
    Path(f"{name}.cfg").write_text(SUITE.format(source=source, problems=problems, time_ns=time_ns))
    worker = f"CUBENCH_WORKER={Path(CUBENCH).with_name('scripted-worker')}"
    timed(["env", worker, CUBENCH, "run", f"{name}.cfg", "-o", f"{name}.h5", "--force", "--no-report"])
    return f"{name}.h5"


def main() -> None:
    measure(11, "--help")
    measure(11, "init", os.path.relpath(YARDSTICK / "yardstick.cu"), "-o", "init.cfg", "--force")
    measure(11, "metrics")
    measure(3, "metrics", "dram", "--arch", "90")
    for problems, runs in ((5, 11), (3125, 3)):
        print(f"{32 * problems} points")
        # The launches differ, so that compare judges every point's time.
        base, new = made_up("base", problems, 10_100), made_up("new", problems, 10_000)
        measure(runs, "show", new)
        for form in ("json", "csv", "md"):
            measure(runs, "export", new, "--format", form)
        measure(runs, "compare", base, new)
        measure(runs, "history", base, new)
        measure(runs, "build", "new.cfg", "--arch", "90", "-o", "built.h5", "--force")
        measure(runs, "report", new, "-o", "new.html", "--force")
        measure(runs, "plot", new, "--x", "n", "-o", "new.svg", "--force")
