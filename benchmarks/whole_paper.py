"""`make paper` on two cores, from an empty cache (compiling too) and from results/, against version 0.2.0."""

import os
import shutil
import tempfile
from pathlib import Path

from timing import COMMAND, ROOT, Cost, cores, report, run

RELEASED = "c6ea74b"  # version 0.2.0
FOUR_TECHNIQUES = [
    *("evaluate", "jureczko", "--splits", "herbold", "--overwrite", "--technique"),
    ",".join(f"{name}+NaiveBayes" for name in ("Untreated", "Turhan09", "Herbold13", "Koshgoftaar08")),
]


def copy_of_the_paper(home: Path) -> str:
    """It returns the command that builds it."""
    for folder in ("notebooks", "results", "docs"):
        shutil.copytree(ROOT / folder, home / folder)
    shutil.copy(ROOT / "paper.toml", home)
    return COMMAND


def copy_of_the_release(home: Path) -> str:
    run("git", "archive", "--output", home.with_suffix(".tar"), RELEASED)
    shutil.unpack_archive(home.with_suffix(".tar"), home)
    run("make", ".venv/ready", cwd=home)
    return str(home / ".venv" / "bin" / "defecteval")


def costs(command: str, home: Path) -> dict[str, Cost]:
    usual = {"NUMBA_CACHE_DIR": home / "compiled", "PYTHONDONTWRITEBYTECODE": ""}
    no_data = {"DEFECTEVAL_DATA": home / "absent", "DEFECTEVAL_OFFLINE": 1}
    found = {
        "empty cache": run(command, "paper", cwd=home, DEFECTEVAL_CACHE=home / "cache", **usual),
        "from results/": run(command, "paper", cwd=home, DEFECTEVAL_CACHE=home / "empty", **usual | no_data),
    }
    tries = []
    for number in range(5):
        before = sum(os.times()[2:4])
        cost = run(command, *FOUR_TECHNIQUES, cwd=home, DEFECTEVAL_CACHE=home / f"cache-{number}", **usual)
        tries.append(cost._replace(seconds=sum(os.times()[2:4]) - before))
    return found | {"four techniques, CPU time": min(tries)}


def main() -> None:
    with tempfile.TemporaryDirectory() as name, cores(2):
        home, released = Path(name, "paper"), Path(name, "released")
        ours = costs(copy_of_the_paper(home), home)
        theirs = costs(copy_of_the_release(released), released)
    for case, cost in ours.items():
        memory = f"peak {cost.peak_gb:.2f} and {theirs[case].peak_gb:.2f} GB"
        report("whole process", case, cost.seconds, "version 0.2.0", theirs[case].seconds, memory)
