import numpy as np
import pandas as pd
import pytest
from helpers import cli
from sklearn.naive_bayes import GaussianNB

import defecteval as de

MEASURES = ["auc", "mcc", "popt"]


def score(folder, name="Bayes"):
    metrics = (folder / "metrics.txt").read_text().splitlines()
    for path in folder.glob("*/train.csv"):
        train, test = (pd.read_csv(path.with_name(f"{side}.csv")) for side in ("train", "test"))
        assert not {"defects", "known"} & set(test)
        test["score"] = GaussianNB().fit(train[metrics], train.defects > 0).predict_proba(test[metrics])[:, 1]
        test[["id", "score"]][::-1].to_csv(path.with_name(f"{name}.scores.csv"), index=False)


@pytest.fixture
def tasks(small, tmp_path):
    de.export(de.splits.next_version(small)[:2], tmp_path / "tasks")
    score(tmp_path / "tasks")
    return tmp_path / "tasks"


@pytest.mark.parametrize("scheme", ["time_aware", "k_fold", "commits"])
def test_the_round_trip_through_files_equals_evaluate(scheme, small, commits, tmp_path):
    splits = {
        "time_aware": lambda: de.splits.time_aware(small, bucket="2Y", gap=0),
        "k_fold": lambda: de.splits.k_fold(small, repeats=1)[:4],
        "commits": lambda: de.splits.time_aware(commits, bucket="1Y"),
    }[scheme]()
    de.export(splits, tmp_path / "tasks")
    score(tmp_path / "tasks")
    ours = de.evaluate(splits, {"Bayes": GaussianNB()}, measures=MEASURES)
    theirs = de.measure(de.read_scores(tmp_path / "tasks"), MEASURES)
    pd.testing.assert_frame_equal(theirs, ours, check_dtype=False, atol=1e-9)
    assert len(de.skipped(theirs)) == len(de.skipped(ours))


def test_no_training_row_tells_of_a_later_fix(commits, tmp_path, capfd):
    de.export(de.splits.time_aware(commits), tmp_path / "tasks")
    assert " MB in all" in capfd.readouterr().err
    for task in pd.read_csv(tmp_path / "tasks" / "tasks.csv", parse_dates=["moment"]).itertuples():
        train = pd.read_csv(tmp_path / "tasks" / task.task / "train.csv", parse_dates=["known"])
        assert train.known.max() < task.moment and train.known.notna().equals(train.defects > 0)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda table: table[1:], "has no score for {id} "),
        (lambda table: pd.concat([table, table[:1]]), "repeats {id} "),
        (lambda table: pd.concat([table, table[:1].assign(id=999_999)]), "test.csv lacks: 999999"),
        (
            lambda table: table.assign(score=table.score.shift()),
            "task-1.Bayes.scores.csv, line 2, column 'score': the value is missing",
        ),
        (lambda table: table.assign(score=table.score + 1), "kind="),
        (lambda table: table.assign(seed=4), "seeds of Bayes differ"),
    ],
)
def test_faulty_scores_are_refused_by_name(change, message, tasks):
    path = tasks / "task-1" / "Bayes.scores.csv"
    change(table := pd.read_csv(path)).to_csv(path, index=False)
    with pytest.raises(de.InputError, match=message.format(id=table.id[0])):
        de.read_scores(tasks)


def test_a_task_without_scores_and_a_folder_in_use_are_refused(tasks, small):
    (tasks / "task-2" / "Bayes.scores.csv").unlink()
    with pytest.raises(de.InputError, match="missing from task-2"):
        de.read_scores(tasks)
    with pytest.raises(de.InputError, match="no empty folder"):
        de.export(de.splits.next_version(small), tasks)


def test_seeds_other_kinds_and_a_spreadsheet_s_file(tasks):
    before = de.measure(de.read_scores(tasks), ["auc"]).auc
    for path in tasks.glob("*/Bayes.scores.csv"):
        table = pd.read_csv(path).assign(score=lambda own: own.score.rank())
        both = pd.concat([table.assign(seed=1), table.assign(seed=2, score=-table.score)])
        both.rename(columns=str.upper).to_csv(path, sep=";", decimal=",", index=False)
    with pytest.warns(UserWarning, match="the clean class"):
        results = de.measure(de.read_scores(tasks, kind="ranking"), ["auc"])
    assert results.seed.tolist() == [1, 1, 2, 2]
    np.testing.assert_allclose(results.auc, [*before, *(1 - before)])


def test_the_command_exports_any_corpus(tmp_path):
    cli("export", "simulated", tmp_path / "tasks", "--splits", "herbold")
    assert len(list(tmp_path.glob("tasks/*/test.csv"))) == len(de.simulate().projects)


def test_a_technique_sees_the_modules_names_and_the_cache_knows_them(small):
    class ByName(de.BaseTechnique):
        kind, cache_key = "ranking", "1"

        def predict(self, test):
            return np.char.str_len(test.module.astype(str))

    for defective, auc in (("long name", 1), ("a", 0)):
        named = small.map(
            lambda r, name=defective: r.take(slice(None), modules=np.where(r.y, name, "mid").astype(object))
        )
        assert set(de.evaluate(de.splits.next_version(named), {"it": ByName()}).auc) == {auc}


def test_measure_takes_our_own_table_of_scores(small):
    techniques = {"Bayes": GaussianNB(), "Size": de.technique("Size"), "CLA": de.technique("CLA")}
    results, scores = de.evaluate(
        de.splits.next_version(small), techniques, measures=MEASURES, keep_scores=True
    )
    again, keys = de.measure(scores, MEASURES), ["technique", "test_release"]
    first, second = (each.set_index(keys).sort_index()[MEASURES] for each in (results, again))
    np.testing.assert_allclose(first, second)
