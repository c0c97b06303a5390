"""Each feature as a function, a command and a notebook, start-up included, on small, usual and large input."""

import sys
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd
from plain_rivals import FIVE, loop_seconds
from simulations import workloads
from timing import COMMAND, ROOT, afresh, best_of, report, run

import defecteval as de

PLAIN_AUDIT = ROOT / "tests" / "simulations" / "plain_audit.py"
PLAIN_DESCRIBE = "import pandas, sys; print(pandas.read_csv(sys.argv[1]).describe())"


def seconds(*command: object, **options: object) -> float:
    return best_of(partial(run, *command, **options), 0)


def five_techniques(path: Path) -> None:
    de.evaluate(
        de.splits.time_aware(de.load_corpus(path)), {name: de.technique(name) for name in FIVE}, cache=False
    )


def audits(here: Path) -> None:
    for rows in (1_000, 100_000, 1_000_000):
        path, case = workloads.write_predictions(rows, here / "p.csv"), f"{rows:,} rows, 2 models"
        plain = "pandas + scikit-learn", seconds(sys.executable, PLAIN_AUDIT, path)
        report("audit", f"--json, {case}", seconds(COMMAND, "audit", path, "--json"), *plain)
        report("audit", f"report, {case}", seconds(COMMAND, "audit", path, "--overwrite", cwd=here), *plain)


def descriptions(path: Path, case: str) -> None:
    plain = best_of(lambda: pd.read_csv(path).describe())
    report("describe", f"function, {case}", best_of(partial(de.describe, path)), "pandas", plain)
    plain = seconds(sys.executable, "-c", PLAIN_DESCRIBE, path)
    report("describe", f"command, {case}", seconds(COMMAND, "describe", path), "pandas", plain)


def uncached(*command: object, **options: object) -> float:
    with tempfile.TemporaryDirectory() as cache:
        return run(*command, DEFECTEVAL_CACHE=cache, **options).seconds


def evaluations(path: Path, case: str) -> None:
    plain = "scikit-learn loop", loop_seconds(FIVE.values(), de.splits.time_aware(de.load_corpus(path)))
    report("evaluate", f"function, {case}", best_of(afresh(partial(five_techniques, path)), 0), *plain)
    command = uncached(COMMAND, "evaluate", path, "--overwrite", cwd=path.parent)
    report("evaluate", f"command, {case}", command, *plain)


def notebooks(path: Path, case: str) -> None:
    here, paper = path.parent, ROOT / "notebooks"
    for notebook in (here / "mine.ipynb", paper / "32_comparing_models.ipynb", paper / "54_goals.ipynb"):
        ours = uncached(COMMAND, "paper", notebook, "-p", f"corpus={path}", cwd=here)
        papermill = [sys.executable, "-m", "papermill", "--log-level=ERROR", "--no-progress-bar"]
        plain = uncached(*papermill, notebook, "out.ipynb", "-p", "corpus", path, cwd=here, PYTHONPATH=paper)
        report(notebook.stem, f"notebook, {case}", ours, "papermill", plain)


def main() -> None:
    plain = seconds(sys.executable, "-c", "import pandas")
    report("--help", "command", seconds(COMMAND, "--help"), "import pandas", plain)
    with tempfile.TemporaryDirectory() as name:
        audits(here := Path(name))
        run(COMMAND, "new", "mine", cwd=here)
        for rows in (1_500, 15_000, 150_000):
            path = workloads.write_corpus(rows, here / "c.csv")
            for timed in (descriptions, evaluations, notebooks):
                timed(path, f"{rows:,} modules")
