"""Where the running notebook reads and writes. The runner says so in the variable DEFECTEVAL_RUN."""

import json
import os
import site
import sys
import sysconfig
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any

from defecteval import files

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
    return next((folder for folder in around if (folder / "notebooks" / "studies").is_dir()), Path.cwd())


def current() -> Run:
    """Outside the runner, as in JupyterLab, output goes to runs/ and never over the paper's own."""
    if variable := os.environ.get("DEFECTEVAL_RUN"):
        fields = json.loads(variable)
        return Run(fields.pop("notebook"), **{name: Path(path) for name, path in fields.items()})
    home = paper_home()
    base = home if Path.cwd().is_relative_to(home) else Path.cwd()
    notebook = Path(os.environ.get("JPY_SESSION_NAME", "interactive")).stem
    return Run(notebook, base / "runs" / "interactive", home / "results", home)


def note_read(path: Path) -> None:
    """Tell the runner that the notebook depends on a file."""
    if "DEFECTEVAL_RUN" in os.environ:
        with (current().out / "read.log").open("a", encoding="utf-8") as log:
            print(path.resolve(), file=log)


@cache
def watch_reads() -> None:
    """From now on, note every module and file of the user's that this process opens, by whatever means."""
    if "DEFECTEVAL_RUN" not in os.environ:
        return
    context = current()
    installed = [
        sysconfig.get_path("stdlib"),
        *site.getsitepackages(),
        site.getusersitepackages(),
        Path(__file__).parent,
    ]
    installed += [Path(sys.prefix, name) for name in ("etc", "share")]
    ours = [files.cache_folder(), context.out, context.records, context.paper / "figures"]
    settings = [Path.home() / name for name in (".cache", ".config", ".ipython", ".jupyter", ".matplotlib")]
    system = ["/dev", "/etc", "/proc", "/sys", "/usr/lib", "/usr/share"]
    others = tuple(
        os.path.join(os.path.abspath(each), "") for each in map(str, (*installed, *ours, *settings, *system))
    )
    seen = set()

    def opened(event: str, arguments: tuple[Any, ...]) -> None:
        if (
            event == "open"
            and not isinstance(arguments[0], int)
            and not arguments[2] & (os.O_WRONLY | os.O_RDWR)
        ):
            name = os.path.abspath(os.fsdecode(arguments[0]))
            if name.endswith(".pyc"):
                name = os.path.join(
                    os.path.dirname(os.path.dirname(name)), os.path.basename(name).partition(".")[0] + ".py"
                )
            if name not in seen and not name.startswith(others) and os.path.isfile(name):
                seen.add(name)
                note_read(Path(name))

    sys.addaudithook(opened)
