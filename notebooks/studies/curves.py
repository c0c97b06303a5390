"""Learning curves over the number of training projects, with intervals that allow for which projects those were."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from math import comb
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy import stats

import defecteval as de
from studies.lines import BY_SIZE, TITLES, VIEWS

ALL = "all"


def draws(projects: Sequence[str], k: int, most: int, rng: np.random.Generator) -> list[tuple[str, ...]]:
    """Every set of k projects if there are at most `most`, and otherwise that many at random."""
    if comb(len(projects), k) <= most:
        return list(combinations(projects, k))
    found: dict[tuple[str, ...], None] = {}
    while len(found) < most:
        found[tuple(sorted(rng.choice(projects, k, replace=False).tolist()))] = None
    return list(found)


def experiment(
    corpus: de.Corpus,
    learners: Mapping[str, Any],
    sizes: Sequence[int],
    most: int,
    bucket: str,
    gap: int,
    seed: int,
) -> pd.DataFrame:
    """Each release is predicted from the past of k other projects, and from that of all but one of them.

    Only releases with two more earlier projects than the largest k are tested, so every k has the same ones.
    """
    whole = de.splits.time_aware(corpus, "IC", windows=[1], projects="others", bucket=bucket, gap=gap)
    rng, splits = np.random.default_rng(seed), []
    for split in whole:
        earlier = sorted({release.project for release in split.train})
        if len(earlier) < max(sizes) + 2:
            continue
        sets = {str(k): draws(earlier, k, most, rng) for k in sizes}
        for size, own in (sets | {ALL: list(combinations(earlier, len(earlier) - 1))}).items():
            for projects in own:
                train = tuple(release for release in split.train if release.project in projects)
                labels = {"configuration": size, "split": len(splits), "trained_on": "\n".join(projects)}
                splits.append(replace(split, labels=labels, train=train))
    if not splits:
        raise de.InputError(
            f"A curve up to {max(sizes)} projects needs a release with {max(sizes) + 2} earlier ones, and none has. "
            "Lower the parameter, as in -p n_projects=1,2."
        )
    techniques = {**learners, **{name: de.technique(name) for name in BY_SIZE[:2]}}
    results = de.evaluate(de.splits.Splits(splits), techniques, measures=list(VIEWS), seed=seed)
    return results.drop(columns=["training_set", "train_defective"]).astype(dict.fromkeys(VIEWS, "float32"))


def over_both_sides(gaps: pd.DataFrame) -> tuple[float, float, float]:
    """The mean of `gap` over test releases, the half width of its 95% interval, and its p.

    A jackknife leaves out one project at a time, both as a test project and from every training set.
    """
    trained_on = gaps.trained_on.str.get_dummies("\n").astype(bool)
    release, values = pd.factorize(gaps.test_release)[0], gaps.gap.to_numpy()
    project_of = gaps.test_project.groupby(release).first().to_numpy()
    by_release = np.bincount(release, values) / np.bincount(release)
    without = []
    for project in sorted({*trained_on, *project_of}):
        kept = ~trained_on[project].to_numpy() if project in trained_on else np.ones(len(gaps), bool)
        left = np.bincount(release, kept)
        means = np.where(left > 0, np.bincount(release, values * kept) / left.clip(1), by_release)
        without.append(means[project_of != project].mean())
    mean, n = by_release.mean(), len(without)
    error = np.sqrt((n - 1) / n * np.square(np.array(without) - mean).sum())
    student = stats.t(len(set(project_of)) - 1)
    return mean, student.ppf(0.975) * error, 2 * student.sf(abs(mean) / (error or 1e-300))


def against_size(results: pd.DataFrame, margin: float) -> pd.DataFrame:
    """Each learner minus the size baseline, per view and number of training projects."""
    learners, rows = results.technique[~results.technique.isin(BY_SIZE)].unique(), []
    for measure, baseline in VIEWS.items():
        rivals = results[results.technique.isin([*learners, baseline])].astype({measure: float})
        wide = rivals.pivot(
            index=["configuration", "test_project", "test_release", "trained_on"],
            columns="technique",
            values=measure,
        )
        for row in de.stats.compare(rivals, measure, against=baseline, by="configuration").to_dict("records"):
            gaps = (wide[row["technique"]] - wide[baseline]).loc[row["configuration"]].dropna()
            mean, reach, p = over_both_sides(gaps.rename("gap").reset_index())
            # Never narrower than the usual interval, which also allows for the sampling of the modules.
            reach = max(reach, row["high"] - mean)
            rows.append(row | {"low": mean - reach, "high": mean + reach, "p": max(p, row["p"])})
    table = pd.DataFrame(rows).rename(columns={"configuration": "projects"}).drop(columns="p_adjusted")
    return de.stats.judged(table, margin=margin)


def readable(differences: pd.DataFrame, measure: str) -> pd.DataFrame:
    """One view's differences, as a table to show."""
    own = differences[differences.measure == measure].sort_values("technique", kind="stable")
    table = own.set_index(["technique", "projects"])[["difference", "low", "high", "p_adjusted", "verdict"]]
    return table.rename(columns={"p_adjusted": "adjusted p"}).rename_axis(["learner", "training projects"])


# The first free colour is Nam15's on the other corpus's curves.
PALETTE = {"Logistic, code": "#AA4499", "Logistic, process": "#44AA99"}


def figure(differences: pd.DataFrame, margin: float) -> Figure:
    drawing, axes = de.plots.panels(1, len(VIEWS), height=2.9, sharey=True)
    sizes, colours = list(differences.projects.unique()), de.plots.colours(differences.technique, PALETTE)
    for ax, (measure, baseline) in zip(axes, VIEWS.items(), strict=True):
        ax.axhspan(-margin, margin, color="#E8E8E8", lw=0)
        ax.axhline(0, color="black", lw=0.7)
        for number, (name, colour) in enumerate(colours.items()):
            own = differences[(differences.measure == measure) & (differences.technique == name)]
            x = own.projects.map(sizes.index) + 0.11 * (number - (len(colours) - 1) / 2)
            ax.vlines(x, own.low, own.high, color=colour, lw=0.8)
            ax.plot(
                x, own.difference, "o-", color=colour, markersize=3, lw=1, label=de.plots.plot_label(name)
            )
        ax.set_xticks(range(len(sizes)), sizes)
        ax.set(title=f"{TITLES[measure]}\nminus {baseline}", xlabel="Training projects")
        ax.legend()
    axes[0].set_ylabel("Learner minus size")
    de.plots.shared_legend(drawing)
    return drawing


CAPTION = (
    "Above the line a learner beats counting lines on the same releases. Bars are 95% intervals over training and "
    "test projects, and differences inside the grey band are too small to matter."
)
