"""Where the running notebook reads and writes. The runner says so in the variable DEFECTEVAL_RUN."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path

ROOT = "paper.toml"  # marks the folder of a paper
FINDING = "finding.txt"
SCORECARD = "scorecard.csv"
SCORECARD_COLUMNS = ["source", "item", "published", "ours", "tolerance", "verdict", "note", "kind"]


@dataclass(frozen=True)
class Run:
    notebook: str
    out: Path  # results/ and figures/ are written below this
    records: Path  # the paper's own results/
    paper: Path  # holds the figures/ of the notebooks that ran before

    def to_variable(self) -> str:
        return json.dumps(asdict(self), default=str)


def paper_home() -> Path:
    """The folder that holds the paper's notebooks/: around the working folder, or else the installed copy."""
    package = Path(__file__).parent
    around = [Path.cwd(), *Path.cwd().parents, package / "bundled", package.parents[1]]
    return next((folder for folder in around if (folder / ROOT).is_file()), Path.cwd())


def current() -> Run:
    """Outside the runner, as in JupyterLab, output goes to runs/ and never over the paper's own."""
    if variable := os.environ.get("DEFECTEVAL_RUN"):
        fields = json.loads(variable)
        return Run(fields.pop("notebook"), **{name: Path(path) for name, path in fields.items()})
    home = paper_home()
    base = home if Path.cwd().is_relative_to(home) else Path.cwd()
    notebook = Path(os.environ.get("JPY_SESSION_NAME", "interactive")).stem
    return Run(notebook, base / "runs" / "interactive", home / "results", home)
