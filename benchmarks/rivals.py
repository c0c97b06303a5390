"""The newer techniques against plain scikit-learn loops, and the forest against scikit-learn's."""

import time
import warnings
from functools import partial

import numpy as np
from plain_rivals import PLAIN
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score
from timing import afresh, cores, report

import defecteval as de
from defecteval.data.rows import Training

SAMPLE = 25  # evaluations that the plain loop runs, to estimate the cost of all


def forests() -> None:
    jureczko, jira = (de.splits.herbold_method(de.load_corpus(name)) for name in ("jureczko", "jira"))
    versions = de.splits.next_version(de.load_corpus("jureczko"))
    cases = {
        "one release": versions,
        "Jureczko, other projects": jureczko,
        "JIRA, other projects": jira,
    }
    de.learners.ForestClassifier().fit([[0], [1]], [0, 1]).predict([[0]])
    for case, splits in cases.items():
        tests: dict[tuple[de.Release, ...], list[de.Release]] = {}
        for split in splits:
            tests.setdefault(split.train, []).extend(split.test)
        (ours, our_auc), (theirs, their_auc) = (
            grown(forest, tests) for forest in (de.learners.ForestClassifier, RandomForestClassifier)
        )
        report("Forest", case, ours, "scikit-learn", theirs, f"mean AUC {our_auc:.4f} and {their_auc:.4f}")


def grown(forest: type, tests: dict[tuple[de.Release, ...], list[de.Release]]) -> tuple[float, float]:
    """The mean seconds per training set, and the mean AUC over the test releases."""
    seconds, aucs = 0.0, []
    for seed, (releases, own) in enumerate(tests.items()):
        train, started = Training.of(releases), time.perf_counter()
        model = forest(random_state=seed).fit(train.X, train.y)
        scores = [model.predict_proba(test.X)[:, 1] for test in own]
        seconds += time.perf_counter() - started
        aucs += map(roc_auc_score, (test.y for test in own), scores)
    return seconds / len(tests), float(np.mean(aucs))


def time_aware() -> None:
    splits = de.splits.time_aware(de.load_corpus("jureczko"))
    evaluations = [(split.train, test) for split in splits for test in split.test]
    sample = np.random.default_rng(0).choice(len(evaluations), SAMPLE, replace=False)
    for name, plain in PLAIN.items():
        evaluate = partial(de.evaluate, splits, {name: de.technique(name)}, measures=["auc"], cache=False)
        started = time.perf_counter()
        afresh(evaluate)()
        ours, started = time.perf_counter() - started, time.perf_counter()
        # At these sizes more threads slow the loop down.
        with cores(1), warnings.catch_warnings(action="ignore"):
            for train, test in (evaluations[at] for at in sample):
                roc_auc_score(test.y, plain(Training.of(train), test.X))
        theirs = (time.perf_counter() - started) * len(evaluations) / SAMPLE
        report(name, f"{len(evaluations):,} time-aware evaluations", ours, "scikit-learn loop", theirs)


def main() -> None:
    with cores(1):
        forests()
    time_aware()
