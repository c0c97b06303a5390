import pytest

import defecteval as de


def test_the_public_commits(public):
    corpus = public("commits")
    assert (len(corpus.projects), sum(map(len, corpus)), len(corpus.metrics)) == (11, 265_728, 14)
    assert "wp-calypso" in corpus.projects and sum((release.size == 0).sum() for release in corpus) == 521


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(de.InputError, match="jureczko, nasa, jira, simulated"):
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
