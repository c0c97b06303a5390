import numpy as np
import pandas as pd
import pytest
from helpers import TOY, release, sides

import defecteval as de
from defecteval.splits import Split, leaks, time_aware


def random_corpus(seed):
    rng = np.random.default_rng(seed)
    days = rng.integers(0, 2500, rng.integers(12, 30))
    return de.Corpus(
        "random",
        [
            release(f"p{rng.integers(9)}-{n}", pd.Timestamp("2001-03-05") + pd.Timedelta(days=int(day)))
            for n, day in enumerate(days)
        ],
    )


@pytest.mark.parametrize(
    ("pair", "travels"),
    {
        "i j": False,
        "i k": False,
        "j i": True,
        "j k": False,
        "k i": True,
        "k j": True,
        "ij k": False,
        "jk i": True,
        "ki j": True,
        "i jk": False,
        "j ik": True,
        "k ij": True,
    }.items(),
)
def test_table_1_of_the_paper(pair, travels):
    train, test = (tuple(TOY[name] for name in side) for side in pair.split())
    assert leaks([Split({}, train, test)]).future.any() == travels


@pytest.mark.parametrize(
    ("configuration", "expected"),
    [
        ("CC", ["i j", "j k", "i jk", "ij k"]),
        ("IC", ["i j", "ij k", "i jk", "ij k"]),
        ("CI", ["i jk", "j k", "i jk", "ij k"]),
        ("II", ["i jk", "ij k"]),
    ],
)
def test_table_2_of_the_paper(configuration, expected):
    splits = time_aware(TOY, configuration, bucket="1Y", gap=0, windows=[1, 2])
    assert sides(splits) == expected
    assert [split.labels["repeated"] for split in splits] == [
        pair in expected[:n] for n, pair in enumerate(expected)
    ]


@pytest.mark.parametrize("seed", range(25))
def test_default_splits_never_leak_time_or_project(seed):
    splits = time_aware(random_corpus(seed))
    assert len(splits)
    for split in splits:
        assert min(r.date for r in split.test) - max(r.date for r in split.train) > pd.Timedelta(days=180)
        assert not {r.project for r in split.train} & {r.project for r in split.test}
    assert not leaks(splits)[["future", "same_project"]].any(axis=None)


@pytest.mark.parametrize("projects", ["mixed", "pairwise", "within"])
@pytest.mark.parametrize(("bucket", "gap"), [("100D", 0), ("5M", 2), ("2 years", 0)])
def test_each_project_rule_keeps_its_promise(projects, bucket, gap):
    splits = time_aware(random_corpus(1), bucket=bucket, gap=gap, projects=projects, windows=[1, 4])
    found = leaks(splits)
    assert not found.future.any()
    assert (
        set(found.same_project) == {"mixed": {True, False}, "pairwise": {False}, "within": {True}}[projects]
    )
    assert projects != "pairwise" or all(len(split.train) == 1 for split in splits)


def test_what_is_left_out_is_listed():
    corpus = de.Corpus(
        "c",
        [
            *TOY,
            release("i-2", "2010-01-01"),
            release("tiny", "2010-02-01", defects=[1] + [0] * 9),
            release("undated"),
        ],
    )
    skipped = time_aware(corpus, "II", bucket="1Y", gap=1).skipped
    assert dict(zip(skipped.test_release, skipped.reason, strict=True)) == {
        "undated": "the release has no date",
        "i-2": "its project is in the training set",
        "tiny": "the test release has fewer than 5 modules of one class",
    }


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"configurations": "XX"}, "CC, IC"),
        ({"gap": -1}, "gap"),
        ({"bucket": "soon"}, "'6M'"),
        ({"projects": "all"}, "strict"),
        ({"windows": [0]}, "windows"),
        ({"gap": 9}, "smaller gap"),
        ({"bucket": "1D"}, "DEFECTEVAL_MAX_SPLITS"),
    ],
)
def test_bad_arguments_are_refused_with_a_remedy(options, message):
    with pytest.raises(de.InputError, match=message):
        time_aware(TOY, **options)


@pytest.mark.parametrize("seed", range(5))
def test_others_tests_every_project_on_the_earlier_releases_of_all_the_rest(seed):
    corpus = random_corpus(seed)
    splits = time_aware(corpus, "II", bucket="1Y", gap=0, projects="others")
    found = {
        (s.labels["split_date"], r.name): {each.name for each in s.train} for s in splits for r in s.test
    }
    expected = {
        (start, r.name): {each.name for each in corpus if each.date < start and each.project != r.project}
        for start, _ in de.splits.buckets(corpus, "1Y")
        for r in corpus
        if r.date >= start
    }
    assert found == {key: train for key, train in expected.items() if train}
