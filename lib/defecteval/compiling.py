"""How every kernel is compiled and cached."""

import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba import config, njit

from defecteval import files

_HERE = Path(__file__).parent


def _cache_folder() -> Path | None:
    """The first place that can be written: numba's own setting, beside the source, or the user's cache."""
    # numba watches only a kernel's own file, and would keep code built from an old version of one that it calls.
    version = files.digest(Path(__file__), *sorted(_HERE.glob("learners/**/*.py")))[:16]
    for place in (config.CACHE_DIR or _HERE / "__pycache__", files.cache_folder() / "compiled"):
        with suppress(OSError):
            Path(place, version).mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=Path(place, version)).close()
            return Path(place, version)
    return None


_CACHE = _cache_folder()

inlined = njit(inline="always", error_model="numpy")
reordered = njit(fastmath={"reassoc", "contract"})  # sums in any order, so the last digits vary by processor


def kernel(function: Callable[..., Any]) -> Any:
    """Without the GIL threads can share the work; numpy's error model drops the check before each division."""
    usual, config.CACHE_DIR = config.CACHE_DIR, os.fspath(_CACHE or "")
    try:
        return njit(cache=bool(_CACHE), nogil=True, error_model="numpy")(function)
    finally:
        config.CACHE_DIR = usual
