"""Load a corpus by name or by path."""

import csv
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from defecteval import files
from defecteval.data.corpus import Corpus
from defecteval.data.release import Release
from defecteval.data.simulated import simulate
from defecteval.errors import InputError
from defecteval.reading import download
from defecteval.reading.formats import Source, read_table, require_source
from defecteval.reading.options import Options
from defecteval.reading.own import read_corpus, releases_in
from defecteval.reading.reader import Reading

COPIED_TREES = {"commons-net-1.4": "trunk/", "jspwiki-2.8.0": "trunk/", "nutch-2.0": "nutchgora/"}
JIRA_HISTORY = (
    *("COMM", "ADEV", "DDEV", "Added_lines", "Del_lines", "OWN_LINE", "OWN_COMMIT"),
    *("MINOR_COMMIT", "MINOR_LINE", "MAJOR_COMMIT", "MAJOR_LINE"),
)


def load_corpus(source: Source, **options: Any) -> Corpus:
    """Load a public corpus, a simulated one, or one's own.

    For one's own data, the options settle what the files leave open. They may also stand in a file `reading.toml`
    beside the data, where notebooks find them too.

    Parameters
    ----------
    source : str, path or DataFrame
        "jureczko", "nasa", "jira", "apache", "commits" or "simulated"; or a folder, file or DataFrame of one's own.
        A public corpus is downloaded if it is not on this machine.
    **options
        The keywords of `defecteval.reading.Options`, such as `label`, `size` and `ignore`. Of these, only `metrics`
        applies to the named corpora.

    Examples
    --------
    >>> load_corpus("simulated").projects[:2]
    ['simulated-A', 'simulated-B']
    """
    require_source(source)
    chosen = Options(**options)
    known = [*download.corpora(), "simulated"]
    if isinstance(source, str) and source.lower() in known:
        if set(options) - {"metrics"}:
            raise InputError(f"Of the reader's options, only metrics applies to the corpus {source!r}.")
        if source.lower() == "simulated":
            corpus = simulate()
        else:
            paths = tuple(download.fetch(source.lower()))
            corpus = _read_public(source.lower(), paths)
            for path in paths:
                files.saw(path)
        return corpus.with_metrics(chosen.metrics) if chosen.metrics else corpus
    if not isinstance(source, pd.DataFrame) and not Path(source).exists():
        raise InputError(
            f"{str(source)!r} is neither a file, a folder, nor one of the corpora {', '.join(known)}."
        )
    return read_corpus(source, options)


@lru_cache(maxsize=4)
def _read_public(name: str, paths: tuple[Path, ...]) -> Corpus:
    if name == "commits":
        each = (releases_in(read_table(path), path.stem.removesuffix("_vld_st"), Options()) for path in paths)
        return _shared(Corpus(name, (release for (release,) in each)))
    dated = {row["release"]: row for row in _shipped("dates.csv").values() if row["corpus"] == name}
    releases = []
    for path in paths:
        table = read_table(path)
        release = Reading(table, _options(name, table.names)).release(path.stem, project=path.stem)
        release = _with_history(release) if name == "apache" else release
        if row := dated.get(path.stem):
            details = {"paper_date": pd.Timestamp(row["paper_date"])} if row["paper_date"] else {}
            release = replace(
                release,
                project=row["project"],
                version=row["version"],
                date=pd.Timestamp(row["date"]),
                details={**release.details, **details},
            )
        if release.name == "activemq-5.2.0":
            # Its history was counted over the half-year that ends 222 days after the release.
            release = replace(release, details={**release.details, "from_the_future": JIRA_HISTORY})
        releases.append(release)
    # The NASA files differ in their columns, and a corpus holds those that all have.
    shared = [metric for metric in releases[0].metrics if all(metric in r.metrics for r in releases)]
    return _shared(Corpus(name, [release.with_metrics(shared) for release in releases]))


@cache
def _shipped(name: str) -> dict[str, dict[str, str]]:
    """A table that comes with the package, by release."""
    with Path(__file__).with_name(name).open(encoding="utf-8", newline="") as file:
        return {row["release"]: row for row in csv.DictReader(file)}


def _options(corpus: str, columns: list[str]) -> Options:
    if corpus == "apache":  # `bugDensity` is the label again
        return Options(module="relName", metrics=columns[1:-2], label="bug", size="loc")
    return Options(metrics=columns[columns.index("wmc") : -1]) if corpus == "jureczko" else Options()


def _with_history(release: Release) -> Release:
    """An Apache release with the metric `commits`, less its empty classes and any copy of its source tree."""
    commits = np.array(_shipped("apache_commits.csv")[release.name]["commits"].split(), float)
    is_doubtful = _shipped("apache_date_notes.csv")[release.name]["doubtful"] == "1"
    is_copy = pd.Series(release.modules).str.startswith(COPIED_TREES.get(release.name, ())).to_numpy()
    release = replace(release, metrics=(*release.metrics, "commits"), X=np.column_stack([release.X, commits]))
    return release.take(
        (release.size != 0) & ~is_copy, details={**release.details, "doubtful_date": is_doubtful}
    )


def _shared(corpus: Corpus) -> Corpus:
    for release in corpus:  # every caller gets these same arrays
        release.X.flags.writeable = release.defects.flags.writeable = False
    return corpus
