import numpy as np
import pandas as pd
import pytest
from helpers import cli

import defecteval as de
from defecteval.splits import leaks, time_aware


def as_table(release):
    days = (release.known - release.dates) / np.timedelta64(1, "D")
    return release.frame().assign(
        author_date=release.dates, contains_bug=release.y, days_to_first_fix=np.nan_to_num(days)
    )


def test_commits_without_the_column_are_said_to_be_unchecked(commits, tmp_path):
    as_table(commits.releases[0]).drop(columns="days_to_first_fix").to_csv(tmp_path / "c.csv", index=False)
    with pytest.raises(de.InputError, match="--known.*--labels hindsight"):
        time_aware(de.load_corpus(tmp_path / "c.csv"))
    found = leaks(time_aware(de.load_corpus(tmp_path / "c.csv"), labels="hindsight"))
    assert found.hindsight.isna().all() and "could not be checked" in found.labels[0]
    said = cli("evaluate", "c.csv", "-t", "LinesAdded", "--labels", "hindsight", cwd=tmp_path).stdout
    assert all(words in said for words in ("could not be checked", "training sets of", "of 1 project"))


@pytest.mark.parametrize("spelling", ["days", "dates", "text", "unix", "named"])
def test_each_spelling_of_the_column_gives_the_same_dates(spelling, commits, tmp_path):
    release = commits.releases[0]
    table, known = as_table(release), pd.Series(release.known)
    unix = (known - pd.Timestamp("1970")).dt.total_seconds().fillna(0).astype(int)
    columns = {
        "dates": {"fix_date": known},
        "text": {"Fixed at": known.dt.strftime("%d %b %Y %H:%M:%S").fillna("never")},
    }
    columns |= {"unix": {"fix_timestamp": unix}, "named": {"lag": table.days_to_first_fix}}
    if spelling != "days":
        table = table.drop(columns="days_to_first_fix").assign(**columns[spelling])
    table.to_csv(tmp_path / "c.csv", index=False)
    (tmp_path / "reading.toml").write_text('known = "lag"' * (spelling == "named"))
    (found,) = de.load_corpus(tmp_path / "c.csv")
    assert found.metrics == release.metrics and np.array_equal(found.known, release.known, equal_nan=True)


def test_a_defect_without_its_time_is_refused(commits):
    table = as_table(commits.releases[0])
    table.loc[table.contains_bug.idxmax(), "days_to_first_fix"] = np.nan
    with pytest.raises(
        de.InputError, match=f"row {table.contains_bug.idxmax() + 1}, column 'days_to_first_fix'"
    ):
        de.load_corpus(table)


def test_releases_can_say_when_their_defects_became_known(small):
    tables = [
        r.frame().assign(bug=r.defects, project=r.project, version=r.version, date=r.date) for r in small
    ]
    table = pd.concat(tables).assign(days_to_fix=lambda t: np.where(t.index % 2, 10, 900))
    corpus = de.load_corpus(table)
    for split in de.splits.next_version(corpus, ripe=0):
        whole = corpus[split.train[0].name]
        assert split.train[0].defects.tolist() == (whole.defects * (np.arange(len(whole)) % 2)).tolist()


@pytest.mark.parametrize("spelling", ["days", "dates"])
def test_a_fix_before_its_commit_is_refused_but_one_on_its_day_is_not(spelling, commits):
    table = as_table(release := commits.releases[0])
    row = table.contains_bug.idxmax()
    if spelling == "dates":
        table = table.drop(columns="days_to_first_fix").assign(fix_date=pd.Series(release.known))
        table.loc[row, "fix_date"] = table.author_date[row].floor("D")
        assert de.load_corpus(table).releases[0].known[row] == release.dates[row]
    table.iloc[row, -1] = -1 if spelling == "days" else table.author_date[row] - pd.Timedelta(days=2)
    with pytest.raises(de.InputError, match=f"row {row + 1}.*before its own row"):
        de.load_corpus(table)


def test_a_stray_date_does_not_ripen_the_last_buckets(commits):
    def tested(table):
        return [
            split.test[0].name for split in time_aware(de.load_corpus(table), bucket="1M", min_per_class=1)
        ]

    table = as_table(commits.releases[0])
    stray = table[~table.contains_bug][:1].assign(author_date=pd.Timestamp("2037-04-25"))
    assert tested(pd.concat([table, stray])) == tested(table)
