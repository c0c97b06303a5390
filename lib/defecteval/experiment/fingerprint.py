"""A checksum of a model's parameters and of the code behind it."""

import hashlib
import inspect
import io
import pickle
import sys
import sysconfig
import types
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

import psutil

from defecteval import files

_LIBRARY = Path(__file__).parents[1]
_COMPUTING = ("numpy", "scipy", "pandas", "scikit-learn", "numba")
_INSTALLED = {Path(path) for name, path in sysconfig.get_paths().items() if name.endswith("lib")}


class _Collector(pickle.Pickler):
    """Pickles an object, noting the module of every class and function in it."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, protocol=4)
        self.fast = True  # no references to earlier objects, which would depend on their identity
        self.modules: set[str] = set()

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, type):
            self.modules |= {base.__module__ for base in value.__mro__}
        elif isinstance(value, types.FunctionType):
            self.modules.add(value.__module__)
        return NotImplemented


def fingerprint(model: Any, *uses: str) -> str | None:
    """None if the code cannot be pinned down, as in a notebook: such work is never cached.

    `uses` names the library's files and folders that the work also runs.
    """
    collector = _Collector(pickled := io.BytesIO())
    try:
        collector.dump(model)
    except (pickle.PicklingError, AttributeError, TypeError, ValueError, RecursionError):
        return None
    parts = [hashlib.sha256(pickled.getvalue()).hexdigest(), _library(uses)]
    seen, waiting = set(), sorted(collector.modules)
    while waiting:
        name = waiting.pop()
        if name in seen or name.partition(".")[0] in ("defecteval", *sys.stdlib_module_names):
            continue
        seen.add(name)
        module = sys.modules.get(name)
        source = getattr(module, "__file__", None)
        if name == "__main__" or not source or not Path(source).is_file():
            return None
        path = Path(source)
        if "site-packages" not in path.parts and _INSTALLED.isdisjoint(path.parents):
            # The user's own module: the code in memory may predate the file, and may call further modules.
            if path.stat().st_mtime > psutil.Process().create_time():
                return None
            used = (inspect.getmodule(value) for value in list(vars(module).values()))
            waiting += sorted(
                {other.__name__ for other in used if other and getattr(other, "__file__", None)}
            )
        version = getattr(sys.modules.get(name.partition(".")[0]), "__version__", "")
        parts.append(f"{name} {version} {files.sha256(path)}")
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()


@cache
def _library(uses: tuple[str, ...]) -> str:
    paths = [_LIBRARY / name for name in uses]
    sources = [
        source for path in paths for source in (sorted(path.rglob("*.py")) if path.is_dir() else [path])
    ]
    return f"{files.digest(*sources)} {[metadata.version(package) for package in _COMPUTING]}"
