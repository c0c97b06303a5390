"""The two large studies from an empty cache, on one core and on two."""

import sys
import tempfile
from pathlib import Path

from timing import COMMAND, ROOT, cores, report, run

TIME_STUDY = """
import time
from studies import time_aware
started = time.perf_counter()
for protocol in time_aware.PROTOCOLS.values():
    time_aware.time_aware_experiment("jureczko", protocol, "6M", 1)
print(time.perf_counter() - started)
"""


def time_study(scratch: Path) -> tuple[float, float]:
    cost = run(sys.executable, "-c", TIME_STUDY, cwd=ROOT / "notebooks", DEFECTEVAL_CACHE=scratch)
    return float(cost.output), cost.peak_gb


def roc_study(scratch: Path) -> tuple[float, float]:
    return run(COMMAND, "paper", "how_often", "--out", scratch / "out", DEFECTEVAL_CACHE=scratch)[:2]


def main() -> None:
    for name, case, study in (
        ("time study", "both protocols", time_study),
        ("ROC study", "9,128 models, the whole notebook", roc_study),
    ):
        costs = []
        for n in (1, 2):
            with tempfile.TemporaryDirectory() as scratch, cores(n):
                costs.append(study(Path(scratch)))
        report(name, f"{case}, two cores", costs[1][0], "one core", costs[0][0], f"peak {costs[1][1]:.2f} GB")
