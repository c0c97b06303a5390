"""A placebo for the calendar: move whole projects in time, and repeat the time-aware study."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

import defecteval as de

AT_ONCE = 20  # datings; they share some fits, but all their scores are held together


def shuffled(corpus: de.Corpus, rng: np.random.Generator) -> de.Corpus:
    """Projects swap their mean dates, and each keeps its own spacing."""
    centres = corpus.table().groupby("project").date.mean()
    moves = rng.permutation(centres.to_numpy()) - centres
    return corpus.map(lambda release: replace(release, date=release.date + moves[release.project]))


def under_each_dating(
    corpus: de.Corpus,
    techniques: Mapping[str, Any],
    shuffles: int,
    seed: int,
    bucket: str,
    gap: int,
    **options: Any,
) -> pd.DataFrame:
    """The mean and SD over the pairs of II, per technique and measure. Dating 0 is the real one."""
    rng, tables = np.random.default_rng(seed), []
    datings = list(enumerate([corpus, *(shuffled(corpus, rng) for _ in range(shuffles))]))
    for start in range(0, len(datings), AT_ONCE):
        splits = [
            replace(split, labels={**split.labels, "configuration": dating})
            for dating, dated in datings[start : start + AT_ONCE]
            for split in de.splits.time_aware(dated, "II", bucket=bucket, gap=gap)
        ]
        tables.append(de.evaluate(de.splits.Splits(splits), techniques, measures=["f1", "auc"], **options))
    table = de.stats.stability(pd.concat(tables)).rename(columns={"configuration": "dating"})
    return table[["measure", "technique", "dating", "mean", "sd"]]


def true_ages(corpus: de.Corpus, shuffles: int, seed: int, bucket: str, gap: int) -> pd.DataFrame:
    """Under each dating, the mean years that really lie between a training module and its test release."""
    rng, real = np.random.default_rng(seed), {release.name: release.date for release in corpus}

    def years_apart(split: de.splits.Split) -> float:
        days = [[abs(real[test.name] - real[each.name]).days for each in split.train] for test in split.test]
        return np.average(days, axis=1, weights=list(map(len, split.train))).mean() / 365.25

    ages = []
    for dated in [corpus, *(shuffled(corpus, rng) for _ in range(shuffles))]:
        pairs = {(s.train, s.test): s for s in de.splits.time_aware(dated, "II", bucket=bucket, gap=gap)}
        ages.append(np.mean(list(map(years_apart, pairs.values()))))
    return pd.DataFrame({"years": ages})


def p_value(by_dating: pd.Series) -> float:
    """The share of datings, the real one included, that lie at least as far from the median as the real one."""
    distance = (by_dating - by_dating.median()).abs().round(12)
    return float((distance >= distance[0]).mean())
