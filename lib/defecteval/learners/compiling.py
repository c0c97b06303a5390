"""How every kernel is compiled and cached."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from numba import config, njit

from defecteval import files

_HERE = Path(__file__).parent
# numba watches only a kernel's own file, and would keep code built from an old version of one that it calls.
_CACHE = Path(config.CACHE_DIR or _HERE / "__pycache__", files.digest(*sorted(_HERE.rglob("*.py")))[:16])

inlined = njit(inline="always", error_model="numpy")


def kernel(function: Callable[..., Any]) -> Any:
    """Without the GIL threads can share the work; numpy's error model drops the check before each division."""
    usual, config.CACHE_DIR = config.CACHE_DIR, os.fspath(_CACHE)
    try:
        return njit(cache=True, nogil=True, error_model="numpy")(function)
    finally:
        config.CACHE_DIR = usual
