"""Progress and notices. They go to the terminal, never into a notebook's committed outputs."""

import os
import sys
from collections.abc import Iterable
from typing import Any, TextIO

from tqdm import tqdm


def _stream() -> TextIO:
    # Under the runner sys.stderr is the notebook, and sys.__stdout__ the terminal.
    if "DEFECTEVAL_RUN" in os.environ and sys.__stdout__:
        return sys.__stdout__
    # Jupyter paints its stderr pink, even once a bar is gone.
    return sys.stdout if "ipykernel" in type(sys.stdout).__module__ else sys.stderr


def notice(message: str) -> None:
    print(message, file=_stream(), flush=True)


def progress(steps: Iterable[Any] | int, description: str, unit: str = "step") -> tqdm:
    """A bar over these steps, or up to this total. It appears only for slow work, and updates rarely in a log file."""
    stream = _stream()
    watched = stream.isatty() or "ipykernel" in type(stream).__module__
    pause = 1 if watched else 30
    extent: dict[str, Any] = {"total": steps} if isinstance(steps, int) else {"iterable": steps}
    return tqdm(
        **extent, desc=description, unit=unit, file=stream, delay=pause, mininterval=pause, leave=False
    )
