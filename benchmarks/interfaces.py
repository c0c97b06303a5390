"""Each feature as a function, a command and a notebook, start-up included, on small, usual and large input."""

import sys
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd
from simulations import workloads
from timing import COMMAND, ROOT, afresh, best_of, report, run

import defecteval as de

PLAIN_AUDIT = ROOT / "tests" / "simulations" / "plain_audit.py"
FIVE = ["Amasaki15", "Watanabe08", "CamargoCruz09", "Nam15", "Ma12"]


def seconds(*command: object, **options: object) -> float:
    return best_of(partial(run, *command, **options), 0)


def five_techniques(path: Path) -> None:
    de.evaluate(
        de.splits.time_aware(de.load_corpus(path)), {name: de.technique(name) for name in FIVE}, cache=False
    )


def main() -> None:
    report(
        "--help",
        "command",
        seconds(COMMAND, "--help"),
        "import pandas",
        seconds(sys.executable, "-c", "import pandas"),
    )
    with tempfile.TemporaryDirectory() as name:
        here = Path(name)
        for rows in (1_000, 100_000, 1_000_000):
            path, case = workloads.write_predictions(rows, here / "p.csv"), f"{rows:,} rows, 2 models"
            report("audit", f"function, {case}", best_of(lambda path=path: de.audit(path).to_dict()))
            plain = seconds(sys.executable, PLAIN_AUDIT, path)
            report(
                "audit",
                f"--json, {case}",
                seconds(COMMAND, "audit", path, "--json"),
                "pandas + scikit-learn",
                plain,
            )
            report("audit", f"report, {case}", run(COMMAND, "audit", path, "--overwrite", cwd=here).seconds)

        run(COMMAND, "new", "mine", cwd=here)
        for rows in (1_500, 15_000, 150_000):
            path, case = workloads.write_corpus(rows, here / "c.csv"), f"{rows:,} modules"
            report(
                "describe",
                f"function, {case}",
                best_of(partial(de.describe, path)),
                "read_csv",
                best_of(partial(pd.read_csv, path)),
            )
            report("describe", f"command, {case}", seconds(COMMAND, "describe", path))
            report("evaluate", f"function, {case}", best_of(afresh(partial(five_techniques, path)), 0))
            doors = {
                ("evaluate", "command"): ["evaluate", path, "--overwrite"],
                ("evaluate", "new notebook"): ["paper", "mine.ipynb", "-p", f"corpus={path}"],
                ("leave-one-out", "notebook 32"): ["paper", "comparing_models", "-p", f"corpus={path}"],
                ("effort measures", "notebook 54"): ["paper", "goals", "-p", f"corpus={path}"],
            }
            for (feature, door), arguments in doors.items():
                with tempfile.TemporaryDirectory() as cache:
                    report(
                        feature,
                        f"{door}, {case}",
                        run(COMMAND, *arguments, cwd=here, DEFECTEVAL_CACHE=cache).seconds,
                    )
