"""The threshold-aware ROC study of Lavazza et al.: its data sets, its metrics and its worked examples."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

import defecteval as de
from defecteval import files
from studies import scorecard

# The paper does not name its metrics. These are an assumption.
METRICS = {
    "jureczko": ["wmc", "cbo", "rfc", "lcom", "loc", "cam", "amc", "max_cc"],
    "nasa": [
        "LOC_TOTAL",
        "LOC_COMMENTS",
        "CYCLOMATIC_COMPLEXITY",
        "DESIGN_COMPLEXITY",
        "ESSENTIAL_COMPLEXITY",
        "NUM_OPERANDS",
        "NUM_OPERATORS",
        "NUM_UNIQUE_OPERANDS",
        "NUM_UNIQUE_OPERATORS",
    ],
}
MIN_MODULES = 10  # of the public data this leaves out only forrest-0.6, as the paper does
# Each worked example's release and metrics. Only the first triple is known to be the paper's.
EXAMPLES = {
    "one model": ("poi-3.0", ["wmc", "cbo", "rfc"]),
    "misleading": ("ant-1.5", ["wmc", "cbo", "rfc"]),
    "perfect": ("ckjm", ["cbo", "loc", "cam"]),
    "two models": ("poi-2.5", ["wmc", "loc", "cam"]),
    "two weak models": ("jedit-4.2", ["rfc", "loc", "max_cc"]),
    "mostly defective": ("log4j-1.2", ["cbo", "loc", "amc"]),
    "mostly clean": ("e-learning", ["wmc", "cbo", "loc"]),
}


def learner(name: str) -> Any:
    if name == "SVM":
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler
        from sklearn.svm import SVC

        return de.learners.platt_scaled(make_pipeline(StandardScaler(), SVC()), folds=3)
    return {"Logistic": "logistic", "Forest": "forest"}[name]


def data_sets(corpus: str) -> de.Corpus:
    return de.load_corpus(corpus).select(lambda r: len(r) >= MIN_MODULES and 0 < r.n_defective < len(r))


def candidate_metrics(corpus: de.Corpus) -> list[str]:
    """The study's metrics; of another corpus, the first eight that have no missing values."""
    complete = np.all([~np.isnan(release.X).any(axis=0) for release in corpus], axis=0)
    return METRICS.get(corpus.name) or np.array(corpus.metrics)[complete][:8].tolist()


def every_triple(releases: de.Corpus, metrics: Sequence[str], n_trees: int, seed: int) -> pd.DataFrame:
    """The leave-one-out scores of logistic regression and of a forest, on every triple of metrics."""
    names = metrics or candidate_metrics(releases)
    triples = combinations(names, min(3, len(names)))
    with files.lock("every triple"):  # two notebooks need them, and the second then finds them in the cache
        learners = {"Logistic": "logistic", "Forest": "forest"}
        predictions = de.leave_one_out(releases, learners, triples, n_trees=n_trees, seed=seed)
    models = predictions.evaluations.rename(columns={"test_release": "release"})
    return models[["release", "learner", "metrics", "separable"]].assign(
        scores=[r.scored.score for r in predictions.runs]
    )


def pick(corpus: str, example: str, release: str, metrics: Sequence[str]) -> de.Release:
    """The release and metrics asked for. Left empty, they are the paper's, or else a fitting choice."""
    sets = data_sets(corpus)
    if corpus == "jureczko":
        return sets[release or EXAMPLES[example][0]].with_metrics(metrics or EXAMPLES[example][1])
    table = sets.table().set_index("release")
    balance = (table.prevalence - 0.5).abs()
    order = {
        "perfect": table.modules,
        "mostly defective": -table.prevalence,
        "mostly clean": table.prevalence,
        "misleading": -balance,
        "two weak models": -balance,
    }
    return sets[release or order.get(example, balance).idxmin()].with_metrics(
        metrics or candidate_metrics(sets)[:3]
    )


def curve_points(release: de.Release, scores: dict[str, np.ndarray]) -> pd.DataFrame:
    """Each model's distinct scores, with how many modules of each class have them."""
    tables = []
    for name, score in scores.items():
        curve = de.metrics.threshold_curve(release.y, score)
        points = {"score": curve.scores, "defective": -np.diff(curve.tp), "clean": -np.diff(curve.fp)}
        tables.append(
            pd.DataFrame(
                {"release": release.name, "metrics": ", ".join(release.metrics), "model": name, **points}
            )
        )
    return pd.concat(tables, ignore_index=True)


def example_experiment(
    corpus: str, example: str, release: str, metrics: Sequence[str], models: Sequence[str], seed: int
) -> pd.DataFrame:
    data = pick(corpus, example, release, metrics)
    predictions = de.leave_one_out(
        [data], {name: learner(name) for name in models}, [data.metrics], seed=seed
    )
    scores = {
        name: own.score.to_numpy() for name, own in predictions.scores().groupby("technique", sort=False)
    }
    points = curve_points(data, scores)
    if len(scores) == 2:  # the paired test needs the modules, which the points no longer tell apart
        points["delong_p"] = de.metrics.delong_test(data.y, *scores.values()).p
    return points


@dataclass
class Example:
    """Labels and scores with the recorded curves: all that a measure of the threshold can depend on."""

    points: pd.DataFrame

    def __post_init__(self) -> None:
        self.release, self.metrics = self.points.release.iloc[0], self.points.metrics.iloc[0]
        self.scores = {}
        for name, own in self.points.groupby("model", sort=False):
            self.scores[name] = np.concatenate([own.score.repeat(own.defective), own.score.repeat(own.clean)])
            self.y = np.repeat([True, False], [own.defective.sum(), own.clean.sum()])


@dataclass
class Study:
    corpus: str
    seed: int
    changed: bool  # whether a release or a metric differs from the paper's

    def __post_init__(self) -> None:
        self.card = scorecard("auc-can-mislead", applies=self.corpus == "jureczko" and not self.changed)

    def example(
        self, example: str, models: Sequence[str], release: str = "", metrics: Sequence[str] = ()
    ) -> Example:
        asked = {"corpus": self.corpus, "example": example, "release": release, "metrics": metrics}
        name = "_".join(["roc", *example.split()])
        return Example(de.recorded(name, example_experiment, **asked, models=models, seed=self.seed))


def range_table(ranges: dict[str, np.ndarray]) -> pd.DataFrame:
    rows = {
        name: (de.metrics.coverage(each), de.metrics.ranges_in_words(each)) for name, each in ranges.items()
    }
    return pd.DataFrame.from_dict(rows, orient="index", columns=["share of thresholds", "thresholds"])
