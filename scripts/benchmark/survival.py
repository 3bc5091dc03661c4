"""Runs that meet trouble: faulty kernels, SIGKILL, a second cubench, and another program on the GPU."""

import random
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median

from common import CUBENCH, TIMINGS_ONLY, YARDSTICK, Point, Word, cubench, points_of, run

# The modes of faults.cu, and what becomes of them.
FATES = {0: "ok", 1: "crashed", 2: "timeout", 3: "wrong", 4: "wrong", 5: "wrong", 6: "wrong", 7: "crashed"}
KILLS = 10
SAVE_INTERVAL_S = 5

NEIGHBOUR = """
import cupy, time
x = cupy.ones(1 << 26)
end = time.monotonic() + 20
print(float(x.sum()), flush=True)
while time.monotonic() < end:
    float(x.sum())
"""


def write_suite(name: str, mode: str, samples: int, problems: int = 50) -> str:
    """Each problem has 20 points. The suite is compiled, so that no run waits for nvcc."""
    Path(name).write_text(
        f"""[bench twice]
source = "{YARDSTICK / "faults.cu"}"
axis k = 1 .. {problems}
tune block = 64 .. 672 step 32
let n = 100003 + k % 10 * 400000 + k
in  x = float[n] uniform(1, 2)
out y = float[n]
launch = twice<<<ceil_div(n, block), block>>>(y, x, n, {mode})
expect y = 2 * x[i]
timeout = 0.2s
samples = {samples}
"""
    )
    cubench("build", name, "-o", "built.h5", "--force")
    return name


def start(*arguments: Word) -> "subprocess.Popen[bytes]":
    words = [CUBENCH, "run", *map(str, arguments), "--quiet", *TIMINGS_ONLY]
    return subprocess.Popen(words, stdout=subprocess.DEVNULL)


def workers_of(parent: int) -> dict[int, float]:
    """The resident MiB of each, by process id."""
    workers = {}
    for path in Path("/proc").glob("[0-9]*/status"):
        with suppress(OSError):
            fields = dict(line.split(":", 1) for line in path.read_text().splitlines())
            if int(fields["PPid"]) == parent and "worker" in fields["Name"] and "VmRSS" in fields:
                workers[int(path.parent.name)] = int(fields["VmRSS"].split()[0]) / 1024
    return workers


def peaks_by_fifth(values: list[float]) -> str:
    parts = [values[len(values) * i // 5 : len(values) * (i + 1) // 5] for i in range(5)]
    return ", ".join(f"{max(part, default=0):.0f}" for part in parts)


def run_watched(suite: str, output: str) -> None:
    query = ["nvidia-smi", "--id=0", "--query-gpu=memory.used", "--format=csv,noheader,nounits", "--loop-ms=100"]
    began = time.perf_counter()
    host = []
    with (
        subprocess.Popen(query, stdout=subprocess.PIPE, text=True) as smi,
        start(suite, "-o", output, "--force") as job,
    ):
        while job.poll() is None:
            host.append(sum(workers_of(job.pid).values()))
            time.sleep(0.1)
        smi.terminate()
        gpu = [float(word) for word in smi.communicate()[0].split()]
    print(f"{suite}: exit {job.returncode} in {time.perf_counter() - began:.1f} s; the peak MiB in each fifth of it:")
    print(f"  host {peaks_by_fifth(host)}; GPU {peaks_by_fifth(gpu)}")


def agreement(points: list[Point], clean: list[Point]) -> str:
    pairs = [(a["time_us"], b["time_us"]) for a, b in zip(points, clean, strict=True) if a["time_us"] and b["time_us"]]
    shares = [abs(a - b) / max(0.01 * b, 0.1) for a, b in pairs]
    return (
        f"{sum(share <= 1 for share in shares)} of {len(shares)} within 1% or 0.1 us of the clean run; "
        f"the median is off by {median(shares):.2f} of that, and the worst by {max(shares):.2f}"
    )


def faults() -> None:
    """One point of each problem is faulty."""
    run(write_suite("clean.cfg", "0", 200), "clean.h5", *TIMINGS_ONLY)
    clean = points_of("clean.h5")
    run_watched(write_suite("faulty.cfg", "block / 32 % 20 == k % 20 ? 1 + k % 7 : 0", 200), "faulty.h5")
    points = points_of("faulty.h5")
    right = 0
    for point in points:
        k, block = point["params"]["k"], point["params"]["block"]
        right += point["status"] == FATES[1 + k % 7 if block // 32 % 20 == k % 20 else 0]
    print(f"  {right} of {len(points)} have the right status: {dict(Counter(point['status'] for point in points))}")
    print(f"  {agreement(points, clean)}")


def is_alive(pid: int) -> bool:
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[0] != "Z"
    return False


def kills() -> None:
    """Three of the kills come after a save, and the others before the first."""
    suite = write_suite("kills.cfg", "0", 180, 100)
    results = Path("kills.h5")
    results.unlink(missing_ok=True)
    dice = random.Random(1)
    for kill in range(KILLS):
        delay_s = dice.uniform(0, 1.5) + (SAVE_INTERVAL_S + 0.5 if kill % 3 == 1 else 0)
        with start(suite, "--resume", results) as job:
            time.sleep(delay_s)
            workers = workers_of(job.pid)
            job.kill()
        killed = time.perf_counter()
        while any(map(is_alive, workers)) and time.perf_counter() < killed + 5:
            time.sleep(0.01)
        gone_s = time.perf_counter() - killed
        kept = dict(Counter(point["status"] for point in points_of(results))) if results.exists() else "no file"
        print(f"exit {job.returncode} after {delay_s:.2f} s: {kept}; {len(workers)} worker gone in {gone_s:.2f} s")
    code = start(suite, "--resume", results).wait()
    fates = Counter((point["status"], point["samples"]) for point in points_of(results))
    print(f"resumed: exit {code}, (status, samples) {dict(fates)}, files {list(map(str, Path().glob('*kills.h5*')))}")


@contextmanager
def neighbour() -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-c", NEIGHBOUR], stdout=subprocess.PIPE) as process:
        assert process.stdout and process.stdout.readline(), "the neighbour needs CuPy"
        try:
            yield
        finally:
            process.kill()


def disturbances(points: list[Point]) -> dict[str | None, int]:
    return dict(Counter(point["disturbance"] for point in points))


def sharing() -> None:
    suite = write_suite("shared.cfg", "0", 40, 10)
    alone_s = run(suite, "alone.h5", *TIMINGS_ONLY)[0]
    alone = points_of("alone.h5")
    began = time.perf_counter()
    codes = [job.wait() for job in [start(suite, "-o", f"turn-{i}.h5", "--force") for i in range(2)]]
    print(f"one run takes {alone_s:.2f} s, and two at once {time.perf_counter() - began:.2f} s, with exits {codes}")
    for i in range(2):
        points = points_of(f"turn-{i}.h5")
        print(f"  disturbances {disturbances(points)}; {agreement(points, alone)}")
    with neighbour():
        gate = run(suite, "beside.h5", "--set=k=1,9", "--against=alone.h5", "--measure-all", *TIMINGS_ONLY, check=False)
    points = points_of("beside.h5")
    print(f"beside another program: disturbances {disturbances(points)}")
    print(f"  the same code, paired: exit {gate[1]}, {dict(Counter(point['verdict'] for point in points))}")
    stored = cubench("compare", "alone.h5", "beside.h5", "--set=k=1,9", "--measure-all", check=False)[1]
    print(f"  the same code, stored: exit {stored.returncode}")


def main() -> None:
    faults()
    kills()
    sharing()
