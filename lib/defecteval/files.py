"""Atomic writes, checksums and the cache's location."""

import hashlib
import os
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from defecteval.errors import DefectevalError, InputError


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


def refuse_overwrite(path: Path, overwrite: bool) -> None:
    if path.exists() and not overwrite:
        raise InputError(f"{path} already exists. Choose another name, or pass overwrite=True (--overwrite).")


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
