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
    with pytest.warns(de.HindsightWarning, match="--known"):
        found = leaks(time_aware(de.load_corpus(tmp_path / "c.csv")))
    assert found.hindsight.isna().all() and "could not be checked" in found.labels[0]
    said = cli("evaluate", "c.csv", "-t", "LinesAdded", cwd=tmp_path).stdout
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
