"""Atomic writes, checksums, the cache's location, and which files a computation read."""

import hashlib
import os
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from defecteval.errors import DefectevalError

_watchers: list[set[Path]] = []


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a temporary path that takes the place of `path` only once it is fully written."""
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield partial
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise DefectevalError(
            f"Cannot write {path}: {error.strerror or error}. Free some space or choose another folder."
        ) from error


def write(path: Path, content: bytes | str) -> None:
    """Write atomically; text is UTF-8."""
    with atomic(path) as partial:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest(*paths: Path) -> str:
    """One checksum over the names and contents of files."""
    total = hashlib.sha256()
    for path in paths:
        total.update(f"{path.name}:{path.exists() and sha256(path)}\n".encode())
    return total.hexdigest()


def cache_folder() -> Path:
    """`DEFECTEVAL_CACHE`, or else the user's cache folder."""
    if chosen := os.environ.get("DEFECTEVAL_CACHE"):
        return Path(chosen)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "defecteval"


def shown(path: Path) -> str:
    """The path for a message: from the working folder if it lies below that."""
    whole = path.absolute()
    return str(whole.relative_to(Path.cwd()) if whole.is_relative_to(Path.cwd()) else path)


def saw(path: Path) -> None:
    for seen in _watchers:
        seen.add(path.resolve())


@contextmanager
def watching() -> Iterator[set[Path]]:
    """Yield a set that collects the files that the reader opens inside the block."""
    _watchers.append(set())
    try:
        yield _watchers[-1]
    finally:
        _watchers.pop()


@contextmanager
def lock(name: str) -> Iterator[None]:
    """Wait for any other process that does the same work, whose results are then in the cache."""
    from filelock import FileLock

    with ExitStack() as held:
        with suppress(OSError):  # no cache to share either
            held.enter_context(
                FileLock(cache_folder() / "locks" / hashlib.sha256(name.encode()).hexdigest()[:32])
            )
        yield
