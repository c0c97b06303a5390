"""Find a public corpus's files: in DEFECTEVAL_DATA, then in the cache, then at their pinned URLs."""

import csv
import os
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from defecteval import files
from defecteval.errors import DataUnavailable, InputError
from defecteval.terminal import notice, progress

MANIFEST = Path(__file__).with_name("manifest.csv")
TIMEOUT = (4, 8)  # seconds to connect, and to wait for the next bytes
PAUSES = (0.5, 1.5)  # seconds before each further try
LONGEST_WAIT = 300
BUSY_PAUSE = 60.0  # where a server that limits its requests does not say for how long
OR_SUPPLY = (
    "Or set DEFECTEVAL_DATA to a folder that holds the files as <corpus>/<file> "
    "(their URLs are in the package's reading/manifest.csv)."
)
HOW_TO_SUPPLY = f"Connect to the internet. {OR_SUPPLY}"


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
    path, downloader = _cached(entry), pooch.HTTPDownloader(timeout=TIMEOUT)
    for pause in (*PAUSES, None):
        try:
            pooch.retrieve(entry.url, f"sha256:{entry.sha256}", path.name, path.parent, downloader=downloader)
            break
        except (OSError, ValueError) as error:  # a bare ValueError is pooch's for a wrong checksum
            _wait_or_give_up(entry, error, pause)
    done()
    return path


def _wait_or_give_up(entry: Entry, error: Exception, pause: float | None) -> None:
    from urllib3.exceptions import InvalidHeader
    from urllib3.util import Retry

    response, advice = getattr(error, "response", None), HOW_TO_SUPPLY
    status, asked = (
        (None, None) if response is None else (response.status_code, response.headers.get("Retry-After"))
    )
    cause = f"HTTP {status}" if status else getattr(error, "strerror", None) or type(error).__name__
    cause = cause if isinstance(error, OSError) else "wrong SHA-256"
    if status == 429 or asked:
        advice = f"The server limits its requests: try again later. What has arrived is kept. {OR_SUPPLY}"
        if pause is not None:
            pause = BUSY_PAUSE
            with suppress(InvalidHeader):
                pause = Retry().parse_retry_after(asked or "")
                cause += f", which asks to wait {pause:.0f} s"
            if pause <= LONGEST_WAIT:
                notice(f"The server is busy. Waiting {pause:.0f} s before asking for {entry.file} again.")
    elif status and status < 500 and status != 408:
        pause = None
    if pause is None or pause > LONGEST_WAIT:
        problem = (
            f"The {entry.corpus} data is not on this machine, and downloading {entry.file} failed ({cause})."
        )
        raise DataUnavailable(f"{problem} {advice}") from error
    time.sleep(pause)
