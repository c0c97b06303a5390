"""Keep releases, each sound in itself, from leaking into one another."""

import os
import re
from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pandas as pd

from defecteval.data.corpus import Corpus
from defecteval.errors import InputError, few
from defecteval.terminal import notice


def refuse_shared_rows(corpus: Corpus) -> None:
    """A copy under another project's name would be trained on and then tested."""
    if len(corpus.projects) < 2:
        return
    mix, tables = np.random.default_rng(0).random(len(corpus.metrics)), []
    for number, release in enumerate(corpus):
        rows = np.unique((np.nan_to_num(release.X) * mix).sum(axis=1) + release.defects * np.pi)
        if len(rows) >= max(10, len(release) / 2):  # rows that repeat a lot can also coincide by chance
            tables.append(pd.DataFrame({"row": rows, "release": number, "rows": len(rows)}))
    if not tables:
        return
    every = pd.concat(tables)
    every = every[every.row.duplicated(keep=False)]
    every["project"] = pd.factorize(np.array([release.project for release in corpus]))[0][every.release]
    every = every[every.groupby("row").project.transform("nunique") > 1]
    shared = every.merge(every, on="row").query("project_x < project_y")
    for (first, second), rows in shared.groupby(["release_x", "release_y"]):
        if len(rows) >= 0.9 * min(rows.rows_x.iloc[0], rows.rows_y.iloc[0]):
            a, b = corpus.releases[first], corpus.releases[second]
            raise InputError(
                f"{a.name} and {b.name} hold the same rows under two projects, {a.project!r} and {b.project!r}. "
                "Remove the copy, or give both the same project."
            )


def with_projects_joined(corpus: Corpus) -> Corpus:
    """Supposed projects that share most of their modules are releases of one, and must not train each other."""
    modules: dict[str, set[str]] = {project: set() for project in corpus.projects}
    for release in corpus if len(modules) > 1 and not corpus.is_commits else ():
        modules[release.project].update(() if release.modules is None else release.modules)
    # Names such as m1 and m2 only number the rows, so then the projects' own names must be alike too.
    are_counters = len({re.sub(r"\d+", "", name) for own in modules.values() for name in own}) <= 1
    family = {project: {project} for project in modules}
    for a, b in combinations(modules, 2):
        least = min(len(modules[a]), len(modules[b]))
        stems = {re.sub(r"\d+\.\d.*", "", name) for name in (a, b)}
        if least >= 10 and (len(stems) == 1 or not are_counters) and len(modules[a] & modules[b]) > least / 2:
            family |= dict.fromkeys(joined := family[a] | family[b], joined)
    names: dict[str, str] = {}
    for members in sorted({tuple(sorted(own)) for own in family.values() if len(own) > 1}):
        name = re.sub(r"[-_ ]?v?\d.*|[\W_]+$", "", os.path.commonprefix(members))
        names |= dict.fromkeys(members, name := name if len(name) > 1 and name not in family else members[0])
        notice(
            f"{few(members, 5)} have the same modules, so they are read as releases of one project, {name!r}."
        )
    return corpus.map(
        lambda r: (
            replace(r, project=names[r.project], version=r.version or r.project) if r.project in names else r
        )
    )


def refuse_mingled_versions(corpus: Corpus) -> None:
    """Rows with dates of their own are split by those dates. Of files, that would let version 2 train a test of 1."""
    by_row = sorted(
        (r for r in corpus if r.row_dates is not None and r.version), key=lambda r: (r.project, r.date)
    )
    for earlier, later in pairwise(by_row):
        if earlier.project != later.project:
            continue
        named = earlier.modules is not None and later.modules is not None
        recur = named and pd.Index(later.ids).isin(earlier.ids).mean() > 0.2
        if recur or (later.dates < earlier.date).mean() > 0.1:
            raise InputError(
                f"The rows of {earlier.name} and {later.name} have dates of their own, but are no commits: the two "
                f"{'share their modules' if recur else 'overlap in time'}. Give each version its release "
                "date and name that column "
                "with date= (--date), or leave the date or the version out with ignore= (--ignore)."
            )
