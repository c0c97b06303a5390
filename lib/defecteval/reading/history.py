"""What git knows of a repository's files: their recent commits and their lines."""

import os
import subprocess
from collections import Counter
from typing import Any

import pandas as pd

from defecteval.errors import InputError

Folder = str | os.PathLike[str]
DAY = 86_400


def recent_commits(repository: Folder, until: Any = None, days: int = 182, at: str = "HEAD") -> pd.Series:
    """How many recent commits touched each file of a git repository: the metric `commits` of `SizeChurn`.

    It counts the commits that are reachable from `at`, are no merges, and were committed in the `days` that end with
    the day `until` (UTC). Renames are not followed.

    Parameters
    ----------
    repository : str or path
        A clone with its whole history, or any folder in it.
    until : str, date or Timestamp, optional
        The last day that counts, such as "2024-03-01"; by default that of the commit `at`.
    days : int, default=182
        The length of the window.
    at : str, default="HEAD"
        A commit, branch or tag.

    Returns
    -------
    Series
        Counts by path from the repository's root. A file that no such commit touched is not in it.
    """
    if not days >= 1:
        raise InputError(f"days must be 1 or more, got {days!r}.")
    # git's own --since stops at the first older commit, and so misses newer ones behind a wrong clock.
    history = _git(repository, "rev-list", "--timestamp", "--parents", _commit(repository, at), "--")
    commits = [line.split() for line in history.splitlines()]
    end = (int(commits[0][0]) // DAY + 1) * DAY if until is None else _end_of_day(until)
    recent = [
        commit
        for time, commit, *parents in commits
        if len(parents) < 2 and end - days * DAY <= int(time) < end
    ]
    listing = ["--stdin", "-r", "--root", "--no-renames", "--no-commit-id", "--name-only", "-z"]
    paths = _git(repository, "diff-tree", *listing, given="".join(f"{commit}\n" for commit in recent))
    return _by_path(Counter(paths.split("\0")[:-1]), "commits")


def lines_of(folder: Folder, at: str, patterns: list[str]) -> pd.Series:
    """The lines of each text file below the folder that matches git's pathspecs, as committed at `at`.

    Parameters
    ----------
    folder, at
        As `repository` and `at` in `recent_commits`.
    patterns : list of str
        Such as `*.py`; with none, all text files count.
    """
    commit = _commit(folder, at)
    options = ["--count", "-I", "-z", "--full-name", "--no-color", "--no-recurse-submodules", "-F", "-e", ""]
    # Each file is "commit:path\0count\n", and a path may hold a line break.
    found = "\n" + _git(folder, "grep", *options, commit, "--", *patterns)
    files = (each.split("\0") for each in found.split(f"\n{commit}:")[1:])
    return _by_path({path: int(count) for path, count in files}, "lines")


def _by_path(counts: dict[str, int], name: str) -> pd.Series:
    return pd.Series(counts, dtype="int64", name=name).rename_axis("path").sort_index()


def _end_of_day(until: Any) -> int:
    is_iso = isinstance(until, str)  # 01/02/2024 would be a guess
    day = pd.to_datetime(until, utc=True, errors="coerce", format="ISO8601" if is_iso else None)
    if pd.isna(day) or day.year <= 1970:
        raise InputError(f"until must be a date such as 2024-03-01, got {until!r}.")
    return int(day.normalize().timestamp()) + DAY


def _commit(repository: Folder, at: str) -> str:
    asked = ["--is-shallow-repository", "--verify", "--quiet", "--end-of-options", f"{at}^{{commit}}"]
    is_shallow, *commit = _git(repository, "rev-parse", *asked).split()
    if is_shallow == "true":
        raise InputError(
            f"{repository} is a shallow clone, which lacks the history. Run `git fetch --unshallow` in it."
        )
    if not commit:
        raise InputError(f"{repository} has no commit {at!r}.")
    return commit[0]


def _git(folder: Folder, *arguments: str, given: str = "") -> str:
    # A hook sets these, and they would lead git to another repository.
    environment = {
        name: value for name, value in os.environ.items() if name not in ("GIT_DIR", "GIT_WORK_TREE")
    }
    try:
        command = ["git", "-C", os.fspath(folder), *arguments]
        done = subprocess.run(
            command, input=given.encode(), capture_output=True, env=environment, check=False
        )
    except FileNotFoundError:
        raise InputError("This needs git, which is not on the PATH.") from None
    if done.returncode not in (0, 1):  # 1 is for finding nothing
        cause = done.stderr.decode(errors="replace").strip().partition("\n")[0].removeprefix("fatal: ")
        raise InputError(f"git cannot read {folder}: {cause}.")
    return done.stdout.decode(errors="backslashreplace")
