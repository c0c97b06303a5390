"""The time-stability study against its authors, against Weka and against the printed paper."""

import pandas as pd
import pytest
from helpers import ROOT

import defecteval as de
from studies import time_aware
from studies.time_aware import CORRECTED, PUBLISHED


@pytest.fixture(scope="module")
def recorded():
    """`make verify` holds this record to the raw data."""
    return time_aware.with_measures(pd.read_parquet(ROOT / "results" / "time_aware_published.parquet"))


@pytest.mark.parametrize("protocol", time_aware.PROTOCOLS)
def test_the_experiment_shown_in_notebook_12_is_the_one_that_the_others_share(protocol):
    shown = pd.read_parquet(ROOT / "results" / "12_stability" / f"stability_{protocol}.parquet")
    shared = pd.read_parquet(ROOT / "results" / f"time_aware_{protocol}.parquet")
    pd.testing.assert_frame_equal(shown.assign(repeated=de.stats.repeated(shown)), shared, check_like=True)


def equal_rows(ours, theirs, keys):
    both = theirs.merge(ours, on=keys, validate="1:1")
    assert len(both) == len(theirs)
    return (both.tp_x == both.tp_y) & (both.fp_x == both.fp_y) & ((both.auc_x - both.auc_y).abs() < 0.002)


def test_herbold_method_gives_the_authors_rows(public, reference):
    public("jureczko")
    ours, theirs = (
        time_aware.agnostic_experiment("jureczko", PUBLISHED),
        pd.read_csv(reference / "herbold_method_published.csv"),
    )
    assert len(theirs) == 205
    assert equal_rows(ours, theirs, ["technique", "test_release"]).sum() >= 203


def test_time_aware_evaluations_give_wekas_rows(recorded, reference):
    keys = ["technique", "configuration", "window", "split", "test_release"]
    assert equal_rows(recorded, pd.read_csv(reference / "time_aware_weka.csv"), keys).mean() >= 0.995


def test_tables_5_to_8_are_within_tolerance_of_the_paper(recorded):
    assert len(recorded) == 90_345
    ours = (
        de.stats.stability(recorded, repeats=True)
        .set_index(["measure", "technique", "configuration"])
        .sort_index()
    )
    measures = {"Table 5": "f1", "Table 6": "auc", "Table 7": "mcc", "Table 8": "g"}
    printed = pd.read_csv(ROOT / "notebooks" / "studies" / "printed" / "time-stability.csv").query(
        "part in @measures"
    )
    assert len(printed) == 160
    for row in printed.itertuples():
        value = ours.loc[(measures[row.part], *row.row.split()), row.column.lower()]
        assert value == pytest.approx(row.published, abs={"mean": 0.005, "SD": 0.008}[row.column])


@pytest.mark.parametrize(
    ("protocol", "pairs", "evaluations"),
    [(PUBLISHED, [323, 306, 306, 17], 19_058), (CORRECTED, [322, 300, 308, 16], 15_481)],
)
def test_counts_of_pairs(public, protocol, pairs, evaluations):
    corpus = public("jureczko").select(lambda release: "paper_date" in release.details)
    splits = time_aware.splits(
        corpus.dated_by("paper_date") if protocol is PUBLISHED else corpus, protocol, "6M", 1, min_per_class=0
    )
    assert splits.table().groupby("configuration", sort=False).size().tolist() == pairs
    assert sum(len(split.test) for split in splits) == evaluations


def test_the_corrected_protocol_is_the_librarys_default(small):
    studied = de.evaluate(time_aware.splits(small, CORRECTED, "6M", 1), time_aware.techniques(CORRECTED))
    default = de.evaluate(
        de.splits.time_aware(small), {name: de.technique(name) for name in time_aware.TECHNIQUES}
    )
    pd.testing.assert_frame_equal(studied, default)
    assert (
        time_aware.rankings(studied, CORRECTED).rankscore.tolist()
        == de.stats.rankings(default).rankscore.tolist()
    )
