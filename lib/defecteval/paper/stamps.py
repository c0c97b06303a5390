"""Remember what a notebook's last run depended on and produced, so that an unchanged one is skipped."""

import hashlib
import json
import os
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path
from typing import Any

from defecteval import files


def shared_inputs() -> str:
    """The library and the installed packages. A notebook's own modules and files are noted as it reads them."""
    library = Path(__file__).parents[1]
    sources = [
        path
        for path in sorted(library.rglob("*.*"))
        if path.suffix in (".py", ".csv") and "bundled" not in path.relative_to(library).parts
    ]
    packages = [
        metadata.version(name)
        for name in (
            "numpy",
            "scipy",
            "pandas",
            "scikit-learn",
            "numba",
            "statsmodels",
            "matplotlib",
            "seaborn",
        )
    ]
    return f"{files.digest(*sources)} {packages}"


class Stamp:
    def __init__(self, path: Path, *inputs: Any) -> None:
        self.path = path
        self.inputs = hashlib.sha256(repr(inputs).encode()).hexdigest()
        try:
            self.last = json.loads(path.read_bytes())
        except (OSError, ValueError):
            self.last = {"inputs": None, "read": {}, "written": {}}

    @property
    def is_current(self) -> bool:
        return self.last["inputs"] == self.inputs and all(
            self._same(kind, name) for kind in ("read", "written") for name in self.last[kind]
        )

    @property
    def written(self) -> list[Path]:
        """The files that the last run wrote and that nobody has changed since."""
        return [
            (self.path.parent / name).resolve()
            for name in self.last["written"]
            if self._same("written", name)
        ]

    def save(self, read: Iterable[Path], written: Iterable[Path]) -> None:
        # Relative names, so that the stamps of a copied folder speak of the copy.
        digests = [
            {os.path.relpath(path, self.path.parent): files.digest(path) for path in paths}
            for paths in (read, written)
        ]
        files.write(self.path, json.dumps({"inputs": self.inputs, "read": digests[0], "written": digests[1]}))

    def _same(self, kind: str, name: str) -> bool:
        return bool(files.digest(self.path.parent / name) == self.last[kind][name])
