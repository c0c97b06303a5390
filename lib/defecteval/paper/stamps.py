"""Skip a notebook only where all its inputs can be listed, and none of them has changed since it last ran.

No program can list what arbitrary code reads. So notebooks/sealed.toml vouches for the code of those notebooks that
read nothing but the public data, results/ and what other notebooks saved. Any other notebook always runs.
"""

import hashlib
import json
import tomllib
from collections.abc import Iterable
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
    """What a notebook's last run depended on and wrote. Names are relative, so a copied folder keeps it."""

    def __init__(self, out: Path, name: str, *inputs: Any) -> None:
        self.out, self.path = out, out / ".build" / f"{name}.json"
        self.inputs = hashlib.sha256(repr(inputs).encode()).hexdigest()
        try:
            self.last = json.loads(self.path.read_bytes())
        except (OSError, ValueError):
            self.last = {"inputs": None, "written": {}}

    @property
    def is_current(self) -> bool:
        return self.last["inputs"] == self.inputs and len(self.written) == len(self.last["written"])

    @property
    def written(self) -> list[Path]:
        """The files that the last run wrote and that nobody has changed since."""
        return [
            self.out / name
            for name, was in self.last["written"].items()
            if files.digest(self.out / name) == was
        ]

    def save(self, written: Iterable[Path]) -> None:
        digests = {path.relative_to(self.out).as_posix(): files.digest(path) for path in written}
        files.write(self.path, json.dumps({"inputs": self.inputs, "written": digests}))
