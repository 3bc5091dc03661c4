"""How many right kernels fail and how many broken ones pass, over several seeds."""

import re
import shutil
from pathlib import Path

from common import ROOT, TIMINGS_ONLY, points_of, run

SEEDS = range(1, 11)
FOLDER = ROOT / "tests" / "gpu" / "suites"


def judge(suite: Path, seeds: range = SEEDS) -> None:
    """A point is right if it has no parameter `how`, or that starts with Right."""
    text = re.sub(r"(?m)^seed *=.*", "", suite.read_text())
    right = broken = 0
    surprises = []
    for seed in seeds:
        seeded = suite.with_name(f"{suite.stem}-{seed}.cfg")
        seeded.write_text(text.replace("[suite]", f"[suite]\nseed = {seed}", 1))
        run(seeded, f"{seeded.stem}.h5", *TIMINGS_ONLY, check=False)
        for point in points_of(f"{seeded.stem}.h5"):
            is_right = str(point["params"].get("how", "Right")).startswith("Right")
            right += is_right
            broken += not is_right
            if point["status"] != ("ok" if is_right else "wrong"):
                surprises.append(f"  seed {seed}, {point['name']}: {point['status']}: {point['reason']}")
    print(f"{suite.name}: {right} right and {broken} broken points in {len(seeds)} seeds, {len(surprises)} misjudged")
    print(*surprises, sep="\n")


def main() -> None:
    shutil.copytree(FOLDER, "answers", dirs_exist_ok=True)
    for name in ("answers.cfg", "evasions.cfg", "fields.cfg", "methods.cfg", "physics.cfg", "solvers.cfg"):
        judge(Path("answers") / name)
