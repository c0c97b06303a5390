import pandas as pd
import pytest
from helpers import ROOT

import defecteval as de
from defecteval import files
from defecteval.experiment.records import difference, provenance
from defecteval.run import Run


class Experiment:
    """Stands for a shared experiment whose data can be taken away."""

    def __init__(self, data):
        self.data, self.value, self.calls = data, 0.5, 0

    def __call__(self, gap):
        self.calls += 1
        if not self.data.exists():
            raise de.DataUnavailable("Set DEFECTEVAL_DATA.")
        return pd.DataFrame({"modules": [len(de.read_release(self.data))], "auc": self.value + gap})


@pytest.fixture
def experiment(tmp_path, monkeypatch):
    monkeypatch.setenv("DEFECTEVAL_RUN", Run("mine", tmp_path, tmp_path / "results", tmp_path).to_variable())
    files.write(tmp_path / "a.csv", "loc,bug\n1,0\n2,1\n")
    return Experiment(tmp_path / "a.csv")


def test_a_record_names_its_parameters_and_data(experiment, tmp_path):
    de.recorded("study", experiment, gap=1)
    assert provenance(tmp_path / "results" / "study.parquet") == {
        "format": 2,
        "parameters": {"gap": 1},
        "data": {"a.csv": files.sha256(experiment.data)},
    }


def test_it_is_a_record_not_a_cache(experiment):
    de.recorded("study", experiment, gap=0)
    experiment.value = 0.5 + 1e-9
    assert de.recorded("study", experiment, gap=0).auc[0] == 0.5
    experiment.value = 0.6
    assert de.recorded("study", experiment, gap=0).auc[0] == 0.6
    assert experiment.calls == 3


def test_without_data_only_the_recorded_parameters_work(experiment):
    computed = de.recorded("study", experiment, gap=1)
    experiment.data.unlink()
    pd.testing.assert_frame_equal(de.recorded("study", experiment, gap=1), computed)
    with pytest.raises(de.DataUnavailable, match="gap=1, not 2.*Set DEFECTEVAL_DATA"):
        de.recorded("study", experiment, gap=2)
    with pytest.raises(de.DataUnavailable, match="'other' has no record"):
        de.recorded("other", experiment, gap=1)


def test_a_fork_never_replaces_a_shared_record(experiment, tmp_path):
    de.recorded("study", experiment, gap=1)
    shared = (tmp_path / "results" / "study.parquet").read_bytes()
    assert de.recorded("study", experiment, gap=2).auc[0] == 2.5
    experiment.__module__, experiment.value = "__main__", 0.9
    assert de.recorded("study", experiment, gap=1).auc[0] == 1.9
    assert (tmp_path / "results" / "study.parquet").read_bytes() == shared
    assert "parameters" not in difference(
        tmp_path / "results" / "study.parquet", tmp_path / "results" / "mine" / "study.parquet"
    )


def test_without_data_a_fork_never_gets_another_notebooks_table(experiment, tmp_path, monkeypatch):
    experiment.__module__ = "__main__"
    de.recorded("study", experiment, gap=1)
    experiment.data.unlink()
    monkeypatch.setenv("DEFECTEVAL_RUN", Run("fork", tmp_path, tmp_path / "results", tmp_path).to_variable())
    with pytest.raises(de.DataUnavailable, match="has no record"):
        de.recorded("study", experiment, gap=1)


def test_a_damaged_record_is_rewritten(experiment, tmp_path):
    de.recorded("study", experiment, gap=1)
    (tmp_path / "results" / "study.parquet").write_bytes(b"PAR1")
    de.recorded("study", experiment, gap=1)
    assert pd.read_parquet(tmp_path / "results" / "study.parquet").auc[0] == 1.5


def test_outside_the_runner_nothing_of_the_paper_is_touched(experiment, tmp_path, monkeypatch):
    monkeypatch.delenv("DEFECTEVAL_RUN")
    (tmp_path / "notebooks").mkdir()
    (tmp_path / "paper.toml").touch()
    monkeypatch.chdir(tmp_path / "notebooks")
    de.recorded("study", experiment, gap=1)
    assert [path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.parquet")] == [
        "runs/interactive/results/study.parquet"
    ]


def test_damaged_pages_behind_an_intact_footer_are_rewritten_or_named(experiment, tmp_path):
    de.recorded("study", experiment, gap=1)
    path = tmp_path / "results" / "study.parquet"
    whole = path.read_bytes()
    footer = len(whole) - 8 - int.from_bytes(whole[-8:-4], "little")
    for at in range(4, footer, 3):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :])
        assert provenance(path) and de.recorded("study", experiment, gap=1).to_dict("list") == {
            "modules": [2],
            "auc": [1.5],
        }
    path.write_bytes(whole[:4] + bytes(footer - 4) + whole[footer:])
    experiment.data.unlink()
    with pytest.raises(de.DataUnavailable, match="damaged record"):
        de.recorded("study", experiment, gap=1)


def unavailable(**_):
    raise de.DataUnavailable("No data.")


def test_skips_are_recorded_as_a_table_of_their_own(experiment, small, tmp_path):
    results = de.evaluate(de.splits.time_aware(small), {"ONE": de.technique("ONE")})
    de.recorded("study", lambda gap: results, gap=1)
    assert not pd.read_parquet(tmp_path / "results" / "study.parquet").attrs
    pd.testing.assert_frame_equal(de.skipped(de.recorded("study", unavailable, gap=1)), de.skipped(results))


def test_a_record_of_format_1_opens_with_its_skips(experiment, tmp_path):
    files.write(
        tmp_path / "results" / "old.parquet", (ROOT / "tests" / "reference" / "format-1.parquet").read_bytes()
    )
    results = de.recorded("old", unavailable, gap=1)
    fresh = de.evaluate(
        de.splits.time_aware(de.simulate(n_projects=3, n_releases=3), "II"), {"Ma12": de.technique("Ma12")}
    )
    fresh["repeated"] = de.stats.repeated(fresh)
    pd.testing.assert_frame_equal(results, fresh[results.columns], check_dtype=False)
    assert de.skipped(results).test_release.tolist() == de.skipped(fresh).test_release.tolist() != []
    assert de.stats.summary(results)["mean"].notna().all()


def test_a_long_series_is_known_by_all_its_values(experiment):
    def study(weights):
        return experiment(0)

    weights = pd.Series(range(100))
    de.recorded("study", study, weights=weights)
    experiment.data.unlink()
    assert len(de.recorded("study", study, weights=weights)) == 1
    with pytest.raises(de.DataUnavailable, match="was recorded with"):
        de.recorded("study", study, weights=weights.replace(50, 0))
