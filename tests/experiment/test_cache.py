import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import defecteval as de
from defecteval import files
from defecteval.experiment import predicting
from defecteval.experiment.fingerprint import fingerprint
from defecteval.learners import C45Classifier


@pytest.fixture
def jobs_run(monkeypatch):
    calls, work = [], predicting.work
    monkeypatch.setattr(
        predicting, "work", lambda task, *releases: calls.append(task.name) or work(task, *releases)
    )
    return calls


def test_the_cache_answers_only_the_same_question(splits, small, jobs_run):
    def computes(splits=splits, learner=None, **options):
        jobs_run.clear()
        de.evaluate(splits, {"tree": learner or C45Classifier()}, **options)
        return bool(jobs_run)

    other_data = de.splits.time_aware(small.map(lambda r: r.take(np.arange(len(r)), X=r.X + 1)), bucket="1Y")
    assert [computes(), computes()] == [True, False]
    assert not computes(threshold=0.4) and not computes(measures=["pf", "popt"])
    assert not computes(seed=1)  # C4.5 draws nothing
    assert all(
        [
            computes(learner=C45Classifier(0.1)),
            computes(learner=de.technique("Random"), seed=0)
            and computes(learner=de.technique("Random"), seed=1),
            computes(
                de.splits.time_aware(small.map(lambda r: replace(r, project=f"{r.project}!")), bucket="1Y")
            ),
            computes(other_data),
        ]
    )


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: content[: len(content) // 2],
        lambda content: b"",
        lambda content: content[:-9] + b"x" + content[-8:],
    ],
)
def test_a_damaged_cache_file_is_recomputed(splits, damage, jobs_run):
    first = de.evaluate(splits, {"tree": C45Classifier()})
    for path in (files.cache_folder() / "work").iterdir():
        path.write_bytes(damage(path.read_bytes()))
    jobs_run.clear()
    pd.testing.assert_frame_equal(first, de.evaluate(splits, {"tree": C45Classifier()}))
    assert jobs_run


def test_a_cache_that_cannot_be_written_only_costs_time(splits, tmp_path, monkeypatch, capsys):
    expected = de.evaluate(splits, {"tree": C45Classifier()}, cache=False)
    (tmp_path / "file").touch()
    monkeypatch.setenv("DEFECTEVAL_CACHE", str(tmp_path / "file" / "cache"))
    pd.testing.assert_frame_equal(expected, de.evaluate(splits, {"tree": C45Classifier()}))
    assert capsys.readouterr().err.count("without the cache") == 1


def test_a_technique_edited_in_a_notebook_is_never_served_from_the_cache(splits, monkeypatch):
    def run(column):
        source = f"class Mine(Treatment):\n def prepare(self, train): return train.keep_metrics([{column}])"
        exec(source, scope := {"Treatment": de.treatments.Treatment, "__name__": "__main__"})
        monkeypatch.setattr(sys.modules["__main__"], "Mine", scope["Mine"], raising=False)
        return de.evaluate(splits, {"mine": de.Technique(scope["Mine"](), C45Classifier())})

    assert not run(0).equals(run(5))
    assert fingerprint(lambda x: x).key is None


def test_corrected_fix_dates_are_another_question():
    def auc(corpus, **options):
        return de.evaluate(
            de.splits.time_aware(corpus, ripe=0), {"t": de.technique("Logistic")}, **options
        ).auc

    def swapped(release):
        """As many defects are hidden at each moment in each half-year, but other ones."""
        known, half_year = release.known.copy(), release.dates.astype("M8[M]").astype(int) // 6
        for each in np.unique(half_year):
            own = release.y & (half_year == each)
            known[own] = known[own][::-1]
        return replace(release, known=known)

    corpus = de.simulate_commits(n_projects=1, n_commits=1000)
    before, after = auc(corpus), auc(corpus.map(swapped))
    assert after.equals(auc(corpus.map(swapped), cache=False)) and not after.equals(before)


def test_arrays_changed_in_place_are_another_question():
    corpus, techniques = de.simulate(n_projects=1), {"t": de.technique("Logistic")}
    before = de.evaluate(splits := de.splits.next_version(corpus), techniques)
    corpus.releases[0].X[:] = corpus.releases[0].X[::-1]
    assert de.evaluate(splits, techniques).auc[0] != before.auc[0]
