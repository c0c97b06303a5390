import numpy as np
import pandas as pd
import pytest
from helpers import dated

import defecteval as de


def test_a_folder_with_a_table_of_dates(folder):
    corpus = dated(folder, "2004-02-03", "2005-11-30")
    assert [(r.name, r.project, r.version) for r in corpus] == [
        ("acme-1.1", "Acme", "1.1"),
        ("acme-1.10", "Acme", "1.10"),
    ]
    assert corpus["acme-1.10"].frame().to_dict("list") == {"wmc": [3, 4], "loc": [30, 40]}
    assert de.load_corpus(folder / "Dates.csv").table().equals(corpus.table())


def test_undated_releases_work_outside_time_aware_splits(folder):
    assert dated(folder, "2004-02-03", "").releases[1].date is None
    (folder / "Dates.csv").unlink()
    corpus = de.load_corpus(folder)
    assert [(r.project, r.version) for r in corpus] == [("acme", "1.1"), ("acme", "1.10")]
    with pytest.raises(de.InputError, match="No release has a date"):
        de.splits.time_aware(corpus)


def test_files_that_do_not_match_the_table_or_each_other(folder, capsys):
    (folder / "other-2.csv").write_text("wmc,cbo,bug\n1,1,0\n")
    with pytest.raises(de.InputError, match="cbo, loc"):
        de.load_corpus(folder)
    assert de.load_corpus(folder, metrics=["wmc"]).metrics == ("wmc",)
    assert len(dated(folder, "2004-02-03", "2005-11-30")) == 2 and "other-2.csv" in capsys.readouterr().err
    (folder / "acme-1.1.csv").unlink()
    with pytest.raises(de.InputError, match="line 2.*no file 'acme-1.1.csv'"):
        de.load_corpus(folder)


def test_one_long_table_gives_the_same_results_as_the_corpus_it_came_from(small, tmp_path):
    rows = [r.frame().assign(bug=r.defects, project=r.project, version=r.version, date=r.date) for r in small]
    pd.concat(rows[::-1]).to_csv(tmp_path / "long.csv", index=False)
    ours, theirs = (
        de.evaluate(de.splits.time_aware(c, "II"), {"Ma12": de.technique("Ma12")}, measures=["popt"])
        for c in (de.load_corpus(tmp_path / "long.csv"), small)
    )
    pd.testing.assert_frame_equal(ours, theirs)


def test_project_and_version_can_stand_for_the_file(folder):
    (folder / "when.csv").write_text("project,version,date\nacme,1.1,2004-02-03\nacme,1.10,2005-11-30\n")
    assert [(r.name, r.date.year) for r in de.load_corpus(folder)] == [
        ("acme-1.1", 2004),
        ("acme-1.10", 2005),
    ]


def test_versions_that_were_read_as_numbers_are_not_merged():
    table = pd.DataFrame(
        {"version": 1.1, "date": ["2004-02-03"] * 6 + ["2005-11-30"] * 6, "loc": 1, "bug": 0}
    )
    with pytest.raises(de.InputError, match="row 7.*more than one date.*1.10"):
        de.load_corpus(table)


def test_two_files_with_one_name_are_refused_rather_than_one_dropped(folder):
    (folder / "acme-1.1.tsv").write_text("wmc\tloc\tbug\n5\t50\t1\n")
    with pytest.raises(de.InputError, match="Two releases.*'acme-1.1'"):
        de.load_corpus(folder)


def test_commits_are_bucketed_by_their_own_dates():
    rng = np.random.default_rng(0)
    dates = pd.Timestamp("2010-01-01") + pd.to_timedelta(rng.integers(0, 3 * 365 * 24, 900), "h")
    commits = pd.DataFrame(
        {
            "commit_id": range(900),
            "author_date": dates,
            "la": rng.random(900),
            "fix": rng.random(900) < 0.5,
            "buggy": rng.random(900) < 0.3,
        }
    )
    corpus = de.load_corpus(commits)
    assert corpus.metrics == ("la", "fix")
    with pytest.raises(de.InputError, match="projects='within'"):
        de.splits.time_aware(corpus, projects="strict", labels="hindsight")
    splits = de.splits.time_aware(
        corpus, "IC", bucket="1Y", gap=0, windows=[1], projects="within", labels="hindsight"
    )
    years = [
        (set(dates.year[train]), set(dates.year[test]), len(test))
        for train, test in de.splits.CrossValidator(corpus, splits).split()
    ]
    assert years == [
        ({2010}, {2011}, (dates.year == 2011).sum()),
        ({2010, 2011}, {2012}, (dates.year == 2012).sum()),
    ]
    assert not de.splits.leaks(splits).future.any()


@pytest.mark.parametrize("position", range(6))
def test_an_ignored_column_moves_no_other_wherever_it_stands(position):
    table = pd.DataFrame(
        {
            "project": ["oak", "elm"],
            "version": ["1", "2"],
            "date": ["2004-02-03", "2005-11-30"],
            "loc": 1,
            "bug": 0,
        }
    )
    expected = de.load_corpus(table).table()
    table.insert(position, "team", ["x", "y"])
    assert de.load_corpus(table, ignore=["team"]).table().equals(expected)


def test_a_folder_names_the_project_of_files_that_do_not(table, tmp_path):
    for number, name in enumerate(["oak/1.0.csv", "oak/v2.csv", "elm/metrics.csv"]):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        table.assign(cbo=table.cbo + 50 * number).to_csv(tmp_path / name, index=False)
    assert [(r.project, r.version) for r in de.load_corpus(tmp_path)] == [
        ("elm", ""),
        ("oak", "1.0"),
        ("oak", "2"),
    ]


def test_names_and_folders_that_do_not_make_two_projects_of_one(table, tmp_path, capsys):
    for number, name in enumerate(["train/ant1.6.csv", "test/ant2.0.csv"]):
        (tmp_path / name).parent.mkdir()
        table.assign(cbo=table.cbo + 50 * number).to_csv(tmp_path / name, index=False)
    assert [(r.project, r.version) for r in de.load_corpus(tmp_path)] == [("ant", "1.6"), ("ant", "2.0")]
    table.to_csv(tmp_path / "elm-1.csv", index=False)
    assert de.load_corpus(tmp_path).projects == ["elm"] and "ant2.0.csv" in capsys.readouterr().err
