import pandas as pd
import pytest
from helpers import ROOT

import defecteval as de


def test_the_public_commits(public):
    corpus = public("commits")
    assert (len(corpus.projects), sum(map(len, corpus)), len(corpus.metrics)) == (11, 265_728, 14)
    assert "wp-calypso" in corpus.projects and sum((release.size == 0).sum() for release in corpus) == 521


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(de.InputError, match="jureczko, nasa, jira, apache, simulated"):
        de.load_corpus("jurezcko")


@pytest.mark.parametrize(
    ("name", "counts"),
    {"jureczko": (66, 18_406, 20), "nasa": (11, 9_427, 20), "jira": (32, 73_395, 65)}.items(),
)
def test_the_public_corpora(public, name, counts):
    corpus = public(name)
    assert (len(corpus), sum(map(len, corpus)), len(corpus.metrics)) == counts
    size = {"jureczko": "loc", "nasa": "LOC_TOTAL", "jira": "CountLineCode"}[name]
    assert all((release.size == release.frame()[size]).all() for release in corpus)


def test_the_simulated_corpus_is_seeded_and_labelled():
    checksums = [
        [release.X.tobytes() + release.defects.tobytes() for release in de.simulate(seed=seed)]
        for seed in (0, 0, 1)
    ]
    assert checksums[0] == checksums[1] != checksums[2]
    assert all("simulated" in release.name for release in de.load_corpus("simulated"))


def test_the_apache_corpus_has_the_reference_s_counts_and_dates(public):
    corpus = public("apache")
    expected = pd.read_csv(
        ROOT / "tests" / "reference" / "apache_counts.csv", dtype={"version": str}, parse_dates=["date"]
    )
    assert len(corpus.table().merge(expected)) == len(corpus) == 395
    assert len(corpus.metrics) == 45 and corpus.metrics[-1] == "commits" and "NA" in corpus.metrics
    chosen = de.benchmark("apache").corpus.table()
    assert (len(chosen), chosen.project.nunique(), chosen.modules.sum()) == (119, 32, 49_815)


def test_a_history_that_sees_the_future_is_in_no_split(public):
    jira = public("jira")
    for scheme in (
        de.splits.time_aware,
        de.splits.herbold_method,
        de.splits.next_version,
        de.splits.bootstrap,
    ):
        splits = scheme(jira)
        assert "activemq-5.2.0" not in {each.name for split in splits for each in (*split.train, *split.test)}
        assert "activemq-5.2.0" in set(splits.skipped.test_release)
    assert de.splits.herbold_method(jira.with_metrics(["CountLineCode"])).skipped.empty


def test_leave_one_out_lists_a_release_whose_history_sees_the_future(public):
    releases = [public("jira")[name] for name in ("activemq-5.2.0", "groovy-1_5_7")]
    predictions = de.leave_one_out(releases, {"Mine": "logistic"}, [["COMM"]])
    assert predictions.evaluations.test_release.tolist() == ["groovy-1_5_7"]
    assert de.skipped(de.measure(predictions)).test_release.tolist() == ["activemq-5.2.0"]
