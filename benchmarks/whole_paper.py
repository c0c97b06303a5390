"""`make paper` on two cores, in a copy: cold (compiling too), warm, from results/, unchanged, and after one edit."""

import shutil
import tempfile
from pathlib import Path

from timing import COMMAND, ROOT, cores, report, run


def main() -> None:
    with tempfile.TemporaryDirectory() as name, cores(2):
        home = Path(name)
        for folder in ("notebooks", "results", "docs"):
            shutil.copytree(ROOT / folder, home / folder)
        shutil.copy(ROOT / "paper.toml", home)

        def build(case: str, *arguments: str, **variables: object) -> None:
            fresh = {"DEFECTEVAL_CACHE": home / "cache", "NUMBA_CACHE_DIR": home / "compiled"}
            cost = run(COMMAND, "paper", *arguments, cwd=home, **fresh | variables)
            ran = cost.output.count(" s\n")
            report("make paper", case, cost.seconds, note=f"peak {cost.peak_gb:.2f} GB; {ran} notebooks ran")

        build("empty cache")
        build("warm cache", "--force")
        build("nothing changed")
        edited = home / "notebooks" / "34_imbalance.ipynb"
        edited.write_text(edited.read_text("utf-8").replace("## A toy case", "## A small case"), "utf-8")
        build("one notebook edited")
        build(
            "from results/",
            DEFECTEVAL_DATA=home / "absent",
            DEFECTEVAL_OFFLINE=1,
            DEFECTEVAL_CACHE=home / "empty",
        )
