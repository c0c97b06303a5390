import pytest
from helpers import TOY, release

import defecteval as de
from defecteval.splits import Split, leaks, time_aware


def test_the_leak_check_counts_labels_from_the_future(commits):
    known, hindsight = (time_aware(commits, labels=labels) for labels in ("known", "hindsight"))
    assert set(leaks(known).labels) == {"as known"} and not leaks(known).hindsight.any()
    missing = hindsight.table().train_defective - known.table().train_defective
    assert leaks(hindsight).hindsight.tolist() == missing.tolist() and missing.min() > 0
    assert leaks(de.splits.k_fold(commits, repeats=1)).hindsight.min() > 0
    with pytest.raises(de.InputError, match="not yet known"):
        de.splits.CrossValidator(commits, known)


def test_the_leak_check_does_not_clear_an_undated_release():
    assert leaks([Split({}, (release("x"), TOY["i"]), (TOY["j"],))]).future.isna().all()
    assert leaks([Split({}, (release("x"), TOY["k"]), (TOY["j"],))]).future.all()
