"""Commits, with the labels that were known at the time."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV

import defecteval as de
from defecteval.splits import time_aware

LOGISTIC = {"Logistic": de.technique("Logistic")}


@pytest.mark.parametrize("gap", [0, 1])
def test_the_reference_counts_and_aucs(gap, public, reference):
    theirs = pd.read_csv(reference / "commits_as_of.csv", parse_dates=["split_date"]).query("gap == @gap")
    corpus = public("commits").select(lambda release: release.project in set(theirs.project))
    known, final = (
        de.evaluate(time_aware(corpus, gap=gap, ripe=0, labels=labels), LOGISTIC)
        for labels in ("known", "hindsight")
    )
    ours = known.merge(final[["test_release", "train_defective"]], on="test_release", suffixes=("", "_final"))
    ours, theirs = (
        ours.sort_values(["test_project", "split_date"]),
        theirs.sort_values(["project", "split_date"]),
    )
    assert ours.split_date.tolist() == theirs.split_date.tolist()
    counts = ours[["train_modules", "train_defective_final", "train_defective", "tp", "fp"]]
    assert counts.to_numpy().tolist() == theirs.iloc[:, 3:8].to_numpy().tolist()
    assert ours.auc.to_numpy() == pytest.approx(theirs.auc.to_numpy(), abs=1e-4)


@pytest.mark.parametrize("seed", range(8))
def test_no_label_that_became_known_later_changes_a_prediction(seed, commits):
    rng = np.random.default_rng(seed)
    options = {"gap": seed % 2, "projects": ["within", "others", "mixed", "pairwise"][seed // 2], "ripe": 0}
    options |= {"configurations": rng.choice(["IC", "CC"]), "windows": [2]}
    moment = pd.Timestamp(rng.choice(["2011-07-01", "2012-01-01"]))

    def changed(release):
        # Of the rows not known to be defective by then, any may turn out either way, even at that very moment.
        settled, later = release.known < moment, rng.random(len(release)) < 0.4
        when = np.maximum(release.dates, moment.to_datetime64()) + rng.integers(0, 3, len(release)).astype(
            "m8[D]"
        )
        known = np.where(settled, release.known, np.where(later, when, np.datetime64("NaT")))
        return replace(release, known=known, defects=1.0 * ~np.isnat(known))

    def scores(corpus, **more):
        splits = de.splits.Splits(
            split for split in time_aware(corpus, **options, **more) if split.moment == moment
        )
        tuned = GridSearchCV(
            de.learners.LogLogistic(), {"C": [1e-3, 1]}, cv=de.TimeFolds(1), scoring="neg_log_loss"
        )
        return de.predict(splits, {**LOGISTIC, "Ma12": de.technique("Ma12"), "tuned": tuned}).scores().score

    other = commits.map(changed)
    assert len(scores(commits)) > 500 and scores(commits).equals(scores(other))
    assert not scores(commits, labels="hindsight").equals(scores(other, labels="hindsight"))


def test_by_default_each_project_trains_on_its_past_and_is_tested_on_the_next_bucket(commits):
    splits = time_aware(commits)
    for split in splits:
        (test,), whole = split.test, commits[split.test[0].project]
        assert sum(map(len, split.train)) == (whole.dates < split.moment).sum()
        assert sum(release.y.sum() for release in split.train) == (whole.known < split.moment).sum()
        assert split.moment <= test.first_date and test.date < split.moment + pd.DateOffset(months=6)
        assert test.y.sum() == whole.y[test.details["rows"]].sum()
    assert len(splits) == 3 * 4 and "of 3 project(s)" in splits.headline()


@pytest.mark.parametrize(("ripe", "left_out"), [(0, 0), (0.5, 1), (0.93, 2)])
def test_the_unripe_end_is_left_out_and_listed(ripe, left_out, commits):
    skipped = time_aware(commits, ripe=ripe).skipped
    assert skipped.reason.str.contains("too recent").sum() == 3 * left_out
