"""What ten times the rows costs in time and in allocated memory, on one core, and what it costs a peer."""

import tempfile
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import measures
import pandas as pd
import plain_rivals
from leave_one_out import refit_loop
from simulations import plain_audit, workloads
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score, roc_curve
from sklearn.tree import DecisionTreeClassifier
from timing import afresh, best_of, cores, report

import defecteval as de

Work = Callable[[], object]
TECHNIQUES = ["Watanabe08", "CamargoCruz09", "Nam15", "Ma12"]


def features(rows: int, folder: Path) -> dict[str, tuple[Work, str, float]]:
    """For each feature its work, and a peer's name and seconds."""
    corpus, (defects, score, size) = workloads.corpus(rows), measures.modules(5 * rows, tied=False)
    train, splits = de.data.Training.of(corpus.releases), de.splits.time_aware(corpus, "II")
    table = workloads.write_corpus(rows, folder / f"c{rows}.csv")
    predictions = workloads.write_predictions(5 * rows, folder / f"p{rows}.csv")
    few = de.Release("few", "few", train.metrics[:3], train.X[: rows // 20, :3], train.defects[: rows // 20])
    techniques = {name: de.technique(name) for name in TECHNIQUES}
    # Leave-one-out with 1,500 votes takes about 4,300 trees.
    some_trees = RandomForestClassifier(43, oob_score=True)
    return {
        "load_corpus": (partial(de.load_corpus, table), "read_csv", best_of(partial(pd.read_csv, table))),
        "C4.5 fit": (
            partial(de.learners.C45Classifier().fit, train.X, train.y),
            "DecisionTreeClassifier",
            best_of(partial(DecisionTreeClassifier().fit, train.X, train.y)),
        ),
        "evaluate": (
            partial(de.evaluate, splits, techniques, n_jobs=1, cache=False),
            "scikit-learn loop",
            plain_rivals.loop_seconds([plain_rivals.FIVE[name] for name in TECHNIQUES], splits),
        ),
        "loo_forest": (
            partial(de.learners.loo_forest, few.X, few.y),
            "RandomForestClassifier",
            100 * best_of(partial(some_trees.fit, few.X, few.y)),
        ),
        "AUC and curve": (
            partial(measures.curve_and_auc, defects > 0, score),
            "roc_curve",
            best_of(partial(roc_curve, defects > 0, score)),
        ),
        "effort measures": (
            partial(measures.effort, defects, score, size),
            "roc_auc_score",
            best_of(partial(roc_auc_score, defects > 0, score)),
        ),
        "audit": (
            lambda: de.audit(predictions).to_dict(),
            "pandas + scikit-learn",
            best_of(partial(plain_audit.audit, predictions)),
        ),
        "loo_logistic": (partial(de.learners.loo_logistic, few.X, few.y), "statsmodels", refit_loop(few)),
        "Amasaki15": (
            afresh(lambda: de.technique("Amasaki15").fit(train).predict(train.unlabelled())),
            "scikit-learn",
            best_of(partial(plain_rivals.amasaki15, train, train.X)),
        ),
    }


def peak_bytes(work: Work) -> int:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, cores(1):
        usual, large = (features(rows, Path(folder)) for rows in (15_000, 150_000))
        for name, (work, peer, theirs) in large.items():
            smaller, _, theirs_before = usual[name]
            before, after = best_of(smaller, 0.5), best_of(work, 0.5)
            growth = f"grows {after / before:.1f}x, and the peer {theirs / theirs_before:.1f}x"
            memory = f"memory {peak_bytes(work) / peak_bytes(smaller):.1f}x"
            report(name, "ten times the usual rows", after, peer, theirs, f"{growth}; {memory}")
