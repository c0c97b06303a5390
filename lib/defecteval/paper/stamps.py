"""Skip a notebook only where all its inputs can be listed, and none of them has changed since it last ran.

No program can list what arbitrary code reads. So notebooks/sealed.toml vouches for the code of those notebooks that
read nothing but the public data, results/ and what other notebooks saved. Any other notebook always runs.
"""

import hashlib
import json
import tomllib
from importlib import metadata
from pathlib import Path
from typing import Any

from defecteval import files
from defecteval.paper import layout
from defecteval.paper.notebook import Notebook

PACKAGES = ["numpy", "scipy", "pandas", "scikit-learn", "numba", "statsmodels", "matplotlib", "seaborn"]
SEALED = "sealed.toml"


def digest_of(*folders: Path) -> str:
    """Of all the files below these folders, less what Python compiles and the copy of the paper in a wheel."""
    paths = [
        path
        for folder in folders
        for path in sorted(folder.rglob("*.*"))
        if path.is_file()
        and {"__pycache__", ".ipynb_checkpoints", "bundled"}.isdisjoint(path.relative_to(folder).parts)
    ]
    return files.digest(*paths)


def software() -> str:
    return f"{digest_of(Path(__file__).parents[1])} {list(map(metadata.version, PACKAGES))}"


def seal(notebook: Notebook) -> str:
    """A checksum of the notebook's code, and of the modules that the paper's notebooks share."""
    code = [source for kind, source, _ in notebook.cells if kind == "code"]
    return hashlib.sha256(repr((code, digest_of(notebook.path.parent / "studies"))).encode()).hexdigest()[:16]


def is_sealed(notebook: Notebook) -> bool:
    path = notebook.path.with_name(SEALED)
    return path.exists() and tomllib.loads(path.read_text("utf-8")).get(notebook.name) == seal(notebook)


def write_seals(folder: Path) -> None:
    """Vouch for the numbered notebooks in the folder."""
    notebooks = [Notebook(path) for path in layout.notebooks_in(folder) if path.name[0].isdigit()]
    lines = [f"{json.dumps(each.name)} = {json.dumps(seal(each))}\n" for each in notebooks]
    files.write(folder / SEALED, "".join(["# Written by `make seal`; see CONTRIBUTING.md.\n", *lines]))


class Stamp:
    """What a notebook's last run depended on."""

    def __init__(self, path: Path, *inputs: Any) -> None:
        self.path, self.inputs = path, hashlib.sha256(repr(inputs).encode()).hexdigest()

    @property
    def is_current(self) -> bool:
        return self.path.exists() and self.path.read_text("ascii", "replace") == self.inputs

    def save(self) -> None:
        files.write(self.path, self.inputs)
