"""Do learned models beat counting lines? One experiment, judged in order, at equal flagged shares and by effort."""

from collections import Counter
from collections.abc import Iterable, Sequence

import pandas as pd

import defecteval as de
from studies import time_aware
from studies.time_aware import CORRECTED

LEARNED = [*time_aware.TECHNIQUES, "Logistic", "NaiveBayes", "Forest"]
BY_SIZE = ["ManualDown", "ManualUp", "ONE"]
MEASURES = ["auc", "mcc_top_20", "popt", "recall_at_20", "ifa"]
# Each view's measure, and the size baseline that is made for it.
VIEWS = {"auc": "ManualDown", "mcc_top_20": "ManualDown", "popt": "ManualUp"}
TITLES = {"auc": "In order (AUC)", "mcc_top_20": "Top 20% flagged (MCC)", "popt": "By effort (Popt)"}


def experiment(
    corpus: str, bucket: str, gap: int, forest_configurations: Sequence[str], seed: int
) -> pd.DataFrame:
    releases = time_aware.releases(corpus, CORRECTED)
    groups = [
        (de.splits.CONFIGURATIONS, [name for name in LEARNED + BY_SIZE if name != "Forest"]),
        (forest_configurations, ["Forest"]),
    ]
    tables = []
    for configurations, names in groups:
        splits = time_aware.splits(releases, CORRECTED, bucket, gap, configurations=configurations)
        results = de.evaluate(
            splits, {name: de.technique(name) for name in names}, measures=MEASURES, seed=seed
        )
        tables.append(results[~de.stats.repeated(results)])
    return pd.concat(tables).astype(dict.fromkeys(MEASURES, "float32"))


def results(
    name: str, corpus: str, bucket: str, gap: int, forest_configurations: Sequence[str], seed: int
) -> pd.DataFrame:
    asked = {
        "corpus": corpus,
        "bucket": bucket,
        "gap": gap,
        "forest_configurations": forest_configurations,
        "seed": seed,
    }
    table = de.recorded(f"lines_{name}", experiment, **asked)
    table = table.astype(dict.fromkeys(MEASURES, float)).sort_values(
        "technique", key=lambda names: names.map((LEARNED + BY_SIZE).index), kind="stable"
    )
    return time_aware.with_measures(table)


def shared(results: pd.DataFrame) -> pd.DataFrame:
    """The configurations in which every technique ran."""
    return results[results.configuration.isin(results.configuration[results.technique == "Forest"].unique())]


def against_size(results: pd.DataFrame, measures: Iterable[str] = VIEWS) -> pd.DataFrame:
    """Each learned technique minus the fitting size baseline, in each view; paired by test project."""
    tables = [
        de.stats.compare(
            results[results.technique.isin([*LEARNED, VIEWS[measure]])],
            measure,
            against=VIEWS[measure],
            per="project",
        )
        for measure in measures
    ]
    table = pd.concat(tables).set_index(["measure", "against", "technique"])
    return table[["difference", "low", "high", "p_adjusted", "verdict"]]


def nam15_cuts(corpus: str, bucket: str, gap: int) -> pd.DataFrame:
    """How many distinct training sets leave Nam15 with each metric."""
    splits = time_aware.splits(time_aware.releases(corpus, CORRECTED), CORRECTED, bucket, gap)
    kept: Counter[tuple[str, ...]] = Counter()
    for train in dict.fromkeys(split.train for split in splits):
        try:
            kept[de.treatments.Nam15().prepare(de.data.Training.of(train)).metrics] += 1
        except de.CannotApply:
            kept[()] += 1
    rows = [(" and ".join(metrics) or "none", len(metrics), count) for metrics, count in kept.most_common()]
    return pd.DataFrame(rows, columns=["kept", "metrics", "training sets"])


def by_training_size(results: pd.DataFrame, measure: str, least: Sequence[int]) -> pd.DataFrame:
    """Each learner minus size with its verdict, from the training sets that hold at least so many projects."""
    columns = {}
    for n in (n for n in least if n <= results.train_projects.max()):
        table = (
            against_size(results[results.train_projects >= n], [measure]).loc[measure].droplevel("against")
        )
        columns[f"{n} or more"] = table.difference.map("{:+z.3f}, ".format) + table.verdict.str.removesuffix(
            " projects to tell"
        )
    return pd.DataFrame(columns).rename_axis("learner")
