"""A corpus of one's own: a folder of release files, one long table, or dated commits."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
import pandas as pd

from defecteval.data.corpus import Corpus
from defecteval.data.release import Release
from defecteval.errors import InputError, few
from defecteval.reading import consistency, names
from defecteval.reading.dates import read_dates
from defecteval.reading.formats import SUFFIXES, Source, data_files, read_table, source_name, unpacked
from defecteval.reading.options import Options, options_for, options_of, require_columns
from defecteval.reading.reader import Giveaway, Reading
from defecteval.reading.table import Table
from defecteval.terminal import notice

_NO_PROJECT = r"(?i)(train|test|valid)(ing|ation|s)?$|v?\d[\d.-]*$"


def read_corpus(source: Source, given: dict[str, Any]) -> Corpus:
    path = None if isinstance(source, pd.DataFrame) else Path(source)
    if path and path.is_dir():
        corpus = Corpus(path.resolve().name, _releases_of_folder(path, options_for(path, given)))
    elif (table := read_table(source)) and path and _lists_files(table, path.parent):
        corpus = Corpus(
            path.resolve().parent.name,
            _listed_releases(table, path.parent, options_for(path, given)).values(),
        )
    else:
        corpus = Corpus(
            source_name(source), releases_in(table, source_name(source), options_of(source, table, given))
        )
    consistency.refuse_shared_rows(corpus)
    corpus = consistency.with_projects_joined(corpus)
    consistency.refuse_mingled_versions(corpus)
    return corpus


def split_name(stem: str) -> tuple[str, str]:
    """The project and version in a file name such as ant-1.7 or pbeans2."""
    match = re.fullmatch(r"(.+?)[-_ ]v?(\d.*)", stem) or re.fullmatch(r"(.*?[^\d.])(\d[\d.]*)", stem)
    return (match[1], match[2]) if match else (stem, "")


def _releases_of_folder(folder: Path, options: Options) -> list[Release]:
    paths = data_files(folder)
    read = cache(read_table)  # the search for a table of files has read them all if there is none
    for path in sorted(paths, key=lambda path: path.stat().st_size):
        try:
            table = read(path)
        except InputError:
            continue  # it is raised below if the file turns out to matter
        if _lists_files(table, folder):
            listed = _listed_releases(table, folder, options)
            if unlisted := [other.name for other in paths if other != path and other not in listed]:
                notice(f"Left out, since {path.name} does not list them: {few(unlisted)}.")
            return list(listed.values())
    below = _by_subfolder(folder)
    projects = dict.fromkeys(_wanted(paths)) or below
    if below and projects is not below:
        notice(
            f"Left out, since {folder} holds release files itself: {few(p.relative_to(folder) for p in below)}."
        )
    if stray := [
        path for own in projects if (path := own.parent / "reading.toml").exists() and own.parent != folder
    ]:
        raise InputError(f"{stray[0]} would not be obeyed. Move its options to {folder / 'reading.toml'}.")
    if not projects:
        raise InputError(f"{folder} holds no release files ({', '.join(SUFFIXES)}).")
    require_columns("ignore", options.ignore, map(read, projects))
    each = _of_all(
        partial(releases_in, read(path), source_name(path), options, own) for path, own in projects.items()
    )
    releases = list(chain(*each))
    spelling: dict[str, str] = {}
    return [replace(r, project=spelling.setdefault(names.folded(r.project), r.project)) for r in releases]


def _of_all(readers: Iterable[Callable[[], Any]]) -> list[Any]:
    """What each file gives. A refusal names the giveaways of them all, so that one option mends it."""
    results, refused = [], []
    for read in readers:
        try:
            results.append(read())
        except Giveaway as error:
            refused.append(error)
    if refused:
        raise Giveaway(
            few((each.source for each in refused), 3),
            list(dict.fromkeys(chain(*(e.columns for e in refused)))),
        )
    return results


def _wanted(paths: list[Path]) -> list[Path]:
    return [path for path in paths if not path.name.lower().startswith(("readme", "licen"))]


def _by_subfolder(folder: Path) -> dict[Path, str | None]:
    """Each file's project is its folder, unless the folder holds several or is called `train`, `test` or `1.2`."""
    projects: dict[Path, str | None] = {}
    for own in sorted(path for path in folder.iterdir() if path.is_dir() and path.name[0] not in "._"):
        paths = _wanted(data_files(own))
        named = {
            split_name(stem)[0].lower() for stem in map(source_name, paths) if re.match(r"[^\W\d]{2}", stem)
        }
        projects |= dict.fromkeys(
            paths, own.name if len(named) < 2 and not re.match(_NO_PROJECT, own.name) else None
        )
    return projects


def _file_names(table: Table) -> tuple[int, list[str]]:
    """The column that names a table's files, and those names; project and version can stand for them."""
    if table.matching(names.LABEL) or any(map(names.is_about_the_truth, table.names)):
        return 0, []
    if (file := table.find(None, names.FILE)) is not None:
        return file, table.text(file).fill_null("").to_pylist()
    project, version = table.find(None, names.PROJECT), table.find(None, names.VERSION)
    if project is None or version is None or not table.matching(names.DATE):
        return 0, []
    pairs = zip(table.groups(project), table.text(version).fill_null("").to_pylist(), strict=True)
    return version, [
        own if names.folded(own).startswith(names.folded(name)) else f"{name}-{own}" for name, own in pairs
    ]


def _lists_files(table: Table, folder: Path) -> bool:
    first = _file_names(table)[1][:50]
    return any(name.lower().endswith(SUFFIXES) or _find_file(folder, name) for name in first)


def _files_below(folder: Path) -> list[Path]:
    return [*data_files(folder), *_by_subfolder(folder)]


def _find_file(folder: Path, name: str) -> Path | None:
    exact = folder / PureWindowsPath(name).as_posix()
    if exact.is_file():
        return exact
    return next(
        (
            p
            for p in _files_below(folder)
            if name.casefold() in map(str.casefold, (p.name, unpacked(p).name, source_name(p)))
        ),
        None,
    )


def _listed_releases(index: Table, folder: Path, options: Options) -> dict[Path, Release]:
    """The releases named in a table of file, project, version and date."""
    file, listed = _file_names(index)
    project, version = index.find(options.project, names.PROJECT), index.find(options.version, names.VERSION)
    date = index.find(options.date, names.DATE)
    if project is None:
        raise InputError(
            f"{index.source} lists files but has no project column. Add one, or name it with project= (--project)."
        )
    projects = index.groups(project)
    dates = None if date is None else read_dates(index, date, options.date_order)
    per_file = replace(options, project=None, version=None, date=None)
    releases, tables = {}, [index]
    for row, name in enumerate(listed):
        path = _find_file(folder, name)
        if path is None or path in releases:
            raise index.error(
                row, file, f"{name!r} is listed twice." if path else f"there is no file {name!r} in {folder}."
            )
        number = (None if version is None else index.text(version)[row].as_py()) or split_name(
            source_name(path)
        )[1]
        tables.append(read_table(path))
        releases[path] = partial(
            Reading(tables[-1], per_file).release,
            source_name(path) if path.parent == folder else f"{projects[row]}-{number or source_name(path)}",
            project=projects[row],
            version=number,
            date=None if dates is None or np.isnat(dates[row]) else pd.Timestamp(dates[row]),
        )
    require_columns("ignore", options.ignore, tables)
    return dict(zip(releases, _of_all(releases.values()), strict=True))


def releases_in(table: Table, stem: str, options: Options, project: str | None = None) -> list[Release]:
    """One release for each project and version in a table. Rows that differ in date are commits."""
    reading = Reading(table, options)
    table, dates = reading.table, reading.dates  # the reading's columns count without the ignored ones
    if project is None:
        project, version = split_name(stem)
    else:
        version = stem if stem[0].isdigit() else split_name(stem)[1]
        stem = stem if names.folded(project) in names.folded(stem) else f"{project}-{stem}"
    whole = reading.release(stem)
    keys = pd.DataFrame({"project": project, "version": version}, index=range(len(whole)), dtype="category")
    if reading.project is not None:
        keys["project"], keys["version"] = table.groups(reading.project), ""
    if reading.version is not None:
        keys["version"] = table.groups(reading.version, required=False)
    groups = keys.groupby(["project", "version"], observed=True).indices
    releases = []
    for (project, version), rows in groups.items():
        own_name = "-".join(filter(None, [project, version.removeprefix(f"{project}-")]))
        release = whole.take(
            rows, name=stem if len(groups) == 1 else own_name, project=project, version=version
        )
        if (
            dates is not None
            and reading.date is not None
            and len(known := dates[rows][~np.isnat(dates[rows])])
        ):
            if reading.version is not None and 1 < len(np.unique(known)) <= min(3, len(known) / 5):
                problem = f"{release.name} has more than one date. If 1.10 was read as 1.1, read the versions as text."
                raise table.error(rows[(dates[rows] != known[0]).argmax()], reading.date, problem)
            commits = known.min() != known.max()
            release = replace(
                release, date=pd.Timestamp(known.max()), row_dates=dates[rows] if commits else None
            )
        releases.append(release)
    return releases
