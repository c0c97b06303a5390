"""Which files a computation read, so that records can name their data."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_watchers: list[set[Path]] = []


def saw(path: Path) -> None:
    for seen in _watchers:
        seen.add(path.resolve())


@contextmanager
def watching() -> Iterator[set[Path]]:
    """Yield a set that collects the files and folders read inside the block."""
    _watchers.append(set())
    try:
        yield _watchers[-1]
    finally:
        _watchers.pop()
