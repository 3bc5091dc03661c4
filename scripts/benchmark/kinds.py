"""What cubench adds to the time of the samples themselves, for each kind of bench in kinds.cfg."""

import time
from collections import Counter

from common import HERE, TIMINGS_ONLY, cubench, points_of, run
from sweep import PAUSE_S

SUITE = HERE / "kinds.cfg"


def main() -> None:
    cubench("build", SUITE, "-o", "kinds.h5", "--force")
    for bench in dict.fromkeys(point["bench"] for point in points_of("kinds.h5")):
        time.sleep(PAUSE_S)
        seconds, _ = run(SUITE, f"kind-{bench}.h5", "--bench", bench, *TIMINGS_ONLY, check=False)
        points = points_of(f"kind-{bench}.h5", "--samples")
        samples = [sample for point in points for sample in point["samples_us"]]
        sampled = sum(samples) / 1e6
        print(
            f"{bench}: {dict(Counter(point['status'] for point in points))} in {seconds:.3f} s;",
            f"{len(samples)} samples took {sampled:.3f} s, and the rest {seconds - sampled:.3f} s",
        )
