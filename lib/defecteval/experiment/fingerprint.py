"""A checksum of a model's parameters and of the code behind it."""

import hashlib
import importlib
import io
import pickle
import sys
import sysconfig
import types
from functools import cache, reduce
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from defecteval import files

_LIBRARY = Path(__file__).parents[1]
_COMPUTING = {name: name for name in ("numpy", "scipy", "pandas", "numba")} | {"sklearn": "scikit-learn"}
_RUN = ("metrics", "data", "treatments", "learners", "techniques", "experiment")  # the folders a job runs
_distributions = cache(metadata.packages_distributions)  # slow, so only for other packages


class Fingerprint(NamedTuple):
    key: str | None  # None: never cached
    released: bool  # whether all its code is the library's own or a released package's
    packages: tuple[str, ...] = ()  # the released packages, and Python's own modules, that it uses
    foreign: bool = False  # whether it runs any code but the library's own


class _Collector(pickle.Pickler):
    """Pickles an object's state, and of its classes and functions only the names and modules."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, protocol=4)
        self.fast = True  # no references to earlier objects, which would depend on their identity
        self.modules: set[str] = set()
        self.foreign = False

    def persistent_id(self, value: Any) -> str | None:
        if not (callable(value) and hasattr(value, "__qualname__")) or hasattr(value, "__self__"):
            return None
        module, name = getattr(value, "__module__", "numpy"), value.__qualname__  # a ufunc may have no module
        found = reduce(
            lambda owner, part: getattr(owner, part, None), name.split("."), sys.modules.get(module)
        )
        self.modules.add(module if found is value else "__main__")  # a closure is more than its name
        self.foreign |= module.partition(".")[0] not in ("defecteval", "numpy", "builtins", "copyreg")
        for base in getattr(value, "__mro__", ()):
            methods = [each for each in vars(base).values() if isinstance(each, types.FunctionType)]
            self.modules |= {base.__module__, *(method.__module__ or "builtins" for method in methods)}
        return f"{module}.{name}"


def fingerprint(model: Any) -> Fingerprint:
    """Only released code can be pinned down: any other may import, read or inherit something that has changed.
    A `cache_key` on the model vouches for such code."""
    collector = _Collector(pickled := io.BytesIO())
    try:
        collector.dump(model)
    except (pickle.PicklingError, AttributeError, TypeError, ValueError, RecursionError):
        return Fingerprint(None, False, foreign=True)
    versions = {name: _version(name) for name in sorted(collector.modules)}
    packages = tuple(dict.fromkeys(name.partition(".")[0] for name, version in versions.items() if version))
    code = Fingerprint(None, None not in versions.values(), packages, collector.foreign)
    library, own_key = library_checksum(), getattr(model, "cache_key", None)
    if not library or not (code.released or own_key):
        return code
    content = pickled.getvalue() + repr((list(versions.values()), own_key, library)).encode()
    return code._replace(key=hashlib.sha256(content).hexdigest())


def environment(packages: tuple[str, ...]) -> dict[str, str]:
    """The version of all that a result depends on in this process, to hold against another machine's."""
    versions = {"defecteval": _checksum(_sources())[:12]}
    for name in (*_COMPUTING, *packages):
        versions[_COMPUTING.get(name, name)] = str(getattr(importlib.import_module(name), "__version__", ""))
    return versions


@cache
def _sources() -> tuple[Path, ...]:
    patterns = ("interface.py", "compiling.py", *(f"{name}/**/*.py" for name in _RUN))
    return tuple(file for pattern in patterns for file in sorted(_LIBRARY.glob(pattern)))


def library_checksum() -> str | None:
    """None if a file was edited since this process began, as the code in memory may then be older."""
    sources = _sources()
    if max(source.stat().st_mtime for source in sources) > psutil.Process().create_time():
        return None
    return _checksum(sources)


@cache
def _checksum(sources: tuple[Path, ...]) -> str:
    return f"{files.digest(*sources)} {[metadata.version(package) for package in _COMPUTING.values()]}"


@cache
def _version(module: str) -> str | None:
    """What identifies a module of Python or of a package from an index; None for any other."""
    top = module.partition(".")[0]
    if top in ("defecteval", *sys.builtin_module_names):
        return ""
    path = Path(getattr(sys.modules.get(module), "__file__", None) or "")
    if {"site-packages", "dist-packages"}.isdisjoint(path.parts):
        return sys.version if path.is_relative_to(sysconfig.get_path("stdlib")) else None
    names = [_COMPUTING[top]] if top in _COMPUTING else _distributions().get(top, [])
    packages = list(map(metadata.distribution, names))
    # pip notes the origin of what it installs from a folder or a URL; conda leaves its builder's note behind.
    local = [
        each.read_text("direct_url.json") and "conda" not in (each.read_text("INSTALLER") or "")
        for each in packages
    ]
    if not packages or any(local) or not path.is_file():
        return None
    return f"{[each.version for each in packages]} {files.sha256(path)}"
