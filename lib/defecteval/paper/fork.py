"""Start a notebook for a new question."""

import json
import re
from pathlib import Path

from defecteval import files, run
from defecteval.errors import InputError
from defecteval.paper.layout import TEMPLATES


def new_notebook(name: str) -> Path:
    """Copy the template into the paper's notebooks/ or, outside a checkout, into the working folder."""
    stem = "_".join(name.removesuffix(".ipynb").split())
    if not re.fullmatch(r"\w[\w.-]*", stem) or stem.startswith("Untitled"):
        raise InputError(f"{name!r} cannot be a notebook's name. Use letters, digits, spaces, - and _.")
    home = run.paper_home()
    path = (home / "notebooks" if Path.cwd().is_relative_to(home) else Path.cwd()) / f"{stem}.ipynb"
    if path.exists():
        raise InputError(f"{path} already exists. Choose another name.")
    title = json.dumps(stem.replace("_", " "), ensure_ascii=False)[1:-1]
    files.write(path, (TEMPLATES / "new_study.ipynb").read_text("utf-8").replace("NEW STUDY", title))
    return path
