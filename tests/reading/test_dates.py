import numpy as np
import pandas as pd
import pytest
from helpers import dated, refusal

import defecteval as de


@pytest.mark.parametrize(
    "spellings",
    [
        ("03/02/2004", "30/11/2005"),
        ("2/3/2004", "11/30/2005"),
        ("3.2.04", "30.11.05"),
        ("2004/02/03", "2005/11/30"),
        ("3 Feb 2004", "November 30, 2005"),
        ("2004-Feb-03", "30-Nov-05"),
        ("20040203", "20051130"),
        ("38020", "38686"),
        ("1075766400", "1133308800000"),
        ("2004-02-03T01:00:00+01:00", "Wed Nov 30 00:00:00 2005 +0000"),
    ],
)
def test_spellings_of_dates(folder, spellings):
    assert [release.date for release in dated(folder, *spellings)] == [
        pd.Timestamp("2004-02-03"),
        pd.Timestamp("2005-11-30"),
    ]


def test_an_ambiguous_day_and_month_is_settled_by_an_option(folder):
    with pytest.raises(de.InputError, match="line 2, column 'Date': '03/02/2004'.*--date-order"):
        dated(folder, "03/02/2004", "01/11/2005")
    assert dated(folder, "03/02/2004", "01/11/2005", date_order="mdy").releases[0].date.month == 3
    (folder / "reading.toml").write_text('date_order = "dmy"')
    assert de.load_corpus(folder).releases[0].date.month == 2


@pytest.mark.parametrize("bad", ["2004", "soon", "3 Feb", "2004-13-40", "31/02/2004", "1.5"])
def test_what_is_no_whole_date_is_refused(folder, bad):
    with pytest.raises(de.InputError, match="line 3.*not a date"):
        dated(folder, "2004-02-03", bad)


def test_dates_of_files_beside_versions_are_not_taken_for_commits(table):
    days = pd.Timestamp("2010") + pd.to_timedelta(np.arange(400), "D")
    commits = table.assign(version=np.repeat(["1", "2"], 200), date=days)
    assert [release.row_dates is not None for release in de.load_corpus(commits)] == [True, True]
    assert "overlap in time" in refusal(de.load_corpus, commits.assign(version=["1", "2"] * 200))
    assert "share their modules" in refusal(
        de.load_corpus, commits.assign(file=[f"f{n % 200}" for n in range(400)])
    )


@pytest.mark.parametrize("zone", ["UTC-07:00", "GMT-0700", "GMT-7", "-07:00"])
def test_an_offset_after_the_name_of_a_zone(zone):
    table = pd.DataFrame({"date": [f"2004-02-03 20:00 {zone}"], "loc": 1, "bug": 0})
    assert de.load_corpus(table).releases[0].date == pd.Timestamp("2004-02-04 03:00")
