"""`predict` and then `measure`, and how their tables fit together."""

from dataclasses import replace

import pandas as pd
import pytest
from helpers import named
from sklearn import metrics as sk

import defecteval as de
from defecteval.learners import C45Classifier

SCHEMES = {
    "time-aware": de.splits.time_aware,
    "others": lambda corpus: de.splits.time_aware(corpus, bucket="1Y", projects="others"),
    "folds": lambda corpus: de.splits.k_fold(corpus, folds=10, repeats=2),
    "across projects": de.splits.cross_project,
    "joined": lambda corpus: de.splits.next_version(corpus) + de.splits.follow_up(corpus),
    "one class": lambda corpus: de.splits.herbold_method(
        corpus.map(lambda r: replace(r, defects=r.defects * (r is not corpus.releases[0]))), min_per_class=0
    ),
}


@pytest.mark.filterwarnings("ignore::defecteval.UndefinedMeasureWarning")
def test_a_new_measure_refits_nothing(small, monkeypatch):
    splits, every = (
        de.splits.time_aware(small, "II"),
        [name.replace("_N", "_20") for name in de.metrics.table.MEASURES],
    )
    expected = de.evaluate(splits, named(), measures=every, threshold=0.3, cache=False)
    predictions = de.predict(splits, named(), cache=False)
    monkeypatch.delattr(de.Technique, "fit")
    monkeypatch.delattr(C45Classifier, "fit")
    pd.testing.assert_frame_equal(de.measure(predictions, every, threshold=0.3), expected)
    with pytest.raises(de.InputError, match="on_training=True"):
        de.measure(de.predict(splits, named(["ONE"]), on_training=False), ["er_nearest"])


@pytest.mark.filterwarnings("ignore::defecteval.UndefinedMeasureWarning")
@pytest.mark.parametrize("scheme", SCHEMES)
def test_an_audit_of_the_scores_gives_the_summary_of_the_results(scheme, small, tmp_path):
    measures = ["auc", "mcc", "f1", "recall", "popt", "ifa"]
    results, scores = de.evaluate(SCHEMES[scheme](small), named(), measures=measures, keep_scores=True)
    scores.to_csv(tmp_path / "scores.csv", index=False)
    audit, summary = (
        de.audit(tmp_path / "scores.csv"),
        de.stats.summary(results).set_index(["measure", "technique"]),
    )
    for name in measures:
        assert audit.summary[name].to_dict() == pytest.approx(summary["mean"][name].to_dict())
    assert audit.summary.auc_low.to_dict() == pytest.approx(summary.low["auc"].to_dict())
    tests = de.stats.compare(results, "auc", against=audit.ranked[0])
    assert audit.comparisons.p.tolist() == pytest.approx(tests.p_adjusted.tolist())
    assert audit.comparisons.verdict.tolist() == tests.verdict.tolist()


@pytest.mark.parametrize("scheme", list(SCHEMES)[:5])
def test_results_join_to_the_scores_by_their_shared_columns(scheme, small):
    splits = SCHEMES[scheme](small)
    results, scores = de.evaluate(splits, named(["Logistic"]), keep_scores=True)
    joined = results.sample(20, random_state=0).reset_index(names="row").merge(scores)
    assert joined.row.nunique() == 20
    for _, own in joined.groupby("row"):
        assert own.auc.iloc[0] == pytest.approx(sk.roc_auc_score(own.defects > 0, own.score))
    sides = splits.table().loc[lambda table: table.index.repeat([len(split.test) for split in splits])]
    assert results.train_modules.tolist() == sides.train_modules.tolist()
    assert results.train_defective.tolist() == sides.train_defective.tolist()
    assert results.train_projects.tolist() == [
        len({r.project for r in s.train}) for s in splits for _ in s.test
    ]
