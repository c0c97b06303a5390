"""Find a public corpus's files: in DEFECTEVAL_DATA, then in the cache, then at their pinned URLs."""

import csv
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from defecteval import files
from defecteval.errors import DataUnavailable, InputError
from defecteval.terminal import progress

MANIFEST = Path(__file__).with_name("manifest.csv")
TIMEOUT = (4, 8)  # seconds to connect, and to wait for the next bytes
HOW_TO_SUPPLY = (
    "Connect to the internet, or set DEFECTEVAL_DATA to a folder that holds the files as <corpus>/<file> "
    "(their URLs are in the package's data/manifest.csv)."
)


class Entry(NamedTuple):
    corpus: str
    file: str
    sha256: str
    url: str


def manifest() -> list[Entry]:
    with MANIFEST.open(encoding="utf-8", newline="") as file:
        return [Entry(**row) for row in csv.DictReader(file)]


def corpora() -> list[str]:
    return list(dict.fromkeys(entry.corpus for entry in manifest()))


def fetch(corpus: str, *, offline: bool = False) -> list[Path]:
    """The paths of a corpus's files, each checked against its SHA-256."""
    found = {entry: next(_local_copies(entry), None) for entry in manifest() if entry.corpus == corpus}
    if None in found.values() and (offline or os.environ.get("DEFECTEVAL_OFFLINE")):
        raise DataUnavailable(f"The {corpus} data is not on this machine. {HOW_TO_SUPPLY}")
    with progress(list(found.values()).count(None), f"Downloading {corpus}", "file") as bar:
        return [path or _download(entry, bar.update) for entry, path in found.items()]


def _cached(entry: Entry) -> Path:
    return files.cache_folder() / "data" / entry.corpus / entry.file


def _local_copies(entry: Entry) -> Iterator[Path]:
    folder = os.environ.get("DEFECTEVAL_DATA")
    if folder and (supplied := Path(folder, entry.corpus, entry.file)).is_file():
        if files.sha256(supplied) != entry.sha256:
            raise InputError(
                f"{supplied} is not the published file: its SHA-256 differs. Replace it with {entry.url}, "
                "or load the folder by its path as a corpus of your own."
            )
        yield supplied
    if _cached(entry).is_file() and files.sha256(_cached(entry)) == entry.sha256:
        yield _cached(entry)


def _download(entry: Entry, done: Callable[[], object]) -> Path:
    import pooch

    pooch.get_logger().setLevel("WARNING")
    path = _cached(entry)
    try:
        downloader = pooch.HTTPDownloader(timeout=TIMEOUT)
        pooch.retrieve(entry.url, f"sha256:{entry.sha256}", path.name, path.parent, downloader=downloader)
    except (OSError, ValueError) as error:
        # pooch raises a bare ValueError for a wrong checksum; the errors of requests are OSErrors.
        cause = (
            getattr(error, "strerror", None) or type(error).__name__
            if isinstance(error, OSError)
            else "wrong SHA-256"
        )
        raise DataUnavailable(
            f"The {entry.corpus} data is not on this machine, and downloading {entry.file} failed "
            f"({cause}). {HOW_TO_SUPPLY}"
        ) from error
    done()
    return path
