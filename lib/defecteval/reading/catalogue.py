"""Load a corpus by name or by path."""

import csv
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import pandas as pd

from defecteval import files
from defecteval.data.corpus import Corpus
from defecteval.data.simulated import simulate
from defecteval.errors import InputError
from defecteval.reading import download
from defecteval.reading.formats import Source, read_table, require_source
from defecteval.reading.options import Options
from defecteval.reading.own import read_corpus, releases_in
from defecteval.reading.reader import Reading


def load_corpus(source: Source, **options: Any) -> Corpus:
    """Load a public corpus, a simulated one, or one's own.

    For one's own data, the options settle what the files leave open. They may also stand in a file `reading.toml`
    beside the data, where notebooks find them too.

    Parameters
    ----------
    source : str, path or DataFrame
        "jureczko", "nasa", "jira", "commits" or "simulated"; or a folder, file or DataFrame of one's own. A public
        corpus is downloaded if it is not on this machine.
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
    with Path(__file__).with_name("dates.csv").open(encoding="utf-8", newline="") as file:
        dated = {row["release"]: row for row in csv.DictReader(file) if row["corpus"] == name}
    releases = []
    for path in paths:
        release = Reading(read_table(path), Options()).release(path.stem, project=path.stem)
        if row := dated.get(path.stem):
            details = {"paper_date": pd.Timestamp(row["paper_date"])} if row["paper_date"] else {}
            release = replace(
                release,
                project=row["project"],
                version=row["version"],
                date=pd.Timestamp(row["date"]),
                details={**release.details, **details},
            )
        releases.append(release)
    # The NASA files differ in their columns, and a corpus holds those that all have.
    shared = [metric for metric in releases[0].metrics if all(metric in r.metrics for r in releases)]
    return _shared(Corpus(name, [release.with_metrics(shared) for release in releases]))


def _shared(corpus: Corpus) -> Corpus:
    for release in corpus:  # every caller gets these same arrays
        release.X.flags.writeable = release.defects.flags.writeable = False
    return corpus
