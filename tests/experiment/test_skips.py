import pandas as pd
from helpers import named
from sklearn.naive_bayes import GaussianNB

import defecteval as de


def test_skipped_evaluations_are_listed_with_their_reason(splits):
    class Picky(de.treatments.Treatment):
        def prepare(self, train):
            if len(train.releases) == 1:
                raise de.CannotApply("one release is too few")
            return train

    results = de.evaluate(splits, {"picky": de.Technique(Picky(), GaussianNB()), "plain": GaussianNB()})
    counts, skipped = results.technique.value_counts(), de.skipped(results)
    assert (skipped.reason == "one release is too few").sum() == counts.plain - counts.picky > 0
    assert "its project is in the training set" in set(skipped.reason)


def test_skips_are_a_plain_table_that_stays_with_the_results(small, tmp_path):
    splits = de.splits.time_aware(small)
    predictions = de.predict(splits, named(["ONE"]))
    results = de.measure(predictions)
    results.to_parquet(tmp_path / "results.parquet")
    assert len(predictions.skipped) > 0
    for each in (
        predictions,
        results,
        results[results.split > 2],
        pd.read_parquet(tmp_path / "results.parquet"),
    ):
        pd.testing.assert_frame_equal(de.skipped(each), splits.skipped)
