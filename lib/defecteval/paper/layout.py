"""The names of a paper's files, and how the notebooks' scorecards become one."""

import tomllib
from collections.abc import Iterable
from pathlib import Path

from defecteval.errors import InputError
from defecteval.run import SCORECARD, SCORECARD_COLUMNS

TEMPLATES = Path(__file__).with_name("templates")
INDEX = "00_index"


def notebooks_in(folder: Path) -> list[Path]:
    """Every notebook, in reading order; JupyterLab's untitled scratch ones are passed over."""
    return sorted(path for path in folder.glob("*.ipynb") if not path.name.startswith((".", "Untitled")))


def split_number(stem: str) -> tuple[int | None, str]:
    """A notebook's number, if it has one, and the name after it."""
    number, _, name = stem.partition("_")
    return (int(number), name) if number.isdecimal() and name else (None, stem)


def parts(paper: Path, home: Path) -> dict[str, list[Path]]:
    """The notebooks of `paper` but its index, grouped by their numbers as the parts.toml of `home` says."""
    path = home / "notebooks" / "parts.toml"
    starts = tomllib.loads(path.read_text("utf-8")) if path.exists() else {}
    if not all(isinstance(start, int) for start in starts.values()):
        raise InputError(f'{path} must give each part its first number, as in "Over time" = 10.')
    grouped: dict[str, list[Path]] = {}
    for notebook in notebooks_in(paper / "notebooks"):
        number = split_number(notebook.stem)[0]
        begun = {start: title for title, start in starts.items() if number and start <= number}
        if notebook.stem != INDEX:
            grouped.setdefault(begun[max(begun)] if begun else "More questions", []).append(notebook)
    return grouped


def joined_scorecards(figures: Path, names: Iterable[str]) -> bytes:
    parts = [path for name in names if (path := figures / name / SCORECARD).exists()]
    rows = dict.fromkeys(line for path in parts for line in path.read_text("utf-8").splitlines()[1:])
    return "\n".join([",".join(SCORECARD_COLUMNS), *rows, ""]).encode()
