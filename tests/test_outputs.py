"""A command replaces only what it wrote, never an input, and leaves none of its stale outputs behind."""

import gzip
import shutil

import pandas as pd
import pytest
from helpers import ROOT, cli, simulated, snapshot, write_notebook

import defecteval as de
from defecteval import escaping, files
from defecteval.data import predictions
from defecteval.errors import InputError

EVALUATE = ["evaluate", "simulated", "--splits", "next-version", "-t", "ManualDown"]


def refused(*arguments, cwd):
    done = cli(*arguments, cwd=cwd, check=False)
    assert done.returncode == 1 and "Traceback" not in done.stderr
    return done


def test_an_audit_spares_the_users_folder_and_clears_its_own(tmp_path):
    table = simulated(0, 3)[["project", "bug", "loc", "true"]]
    files.write(mine := tmp_path / "mine" / "releases.csv", "my own")
    with pytest.raises(InputError, match="releases.csv was not written by this command"):
        de.audit(table, tmp_path / "mine.html", overwrite=True)
    assert list(tmp_path.rglob("*.*")) == [mine] and mine.read_text() == "my own"

    de.audit(table, tmp_path / "report.html")
    files.write(notes := tmp_path / "report" / "notes.txt", "my own")
    assert (tmp_path / "report" / "releases.csv").exists()
    de.audit(table[["bug", "true"]], tmp_path / "report.html", overwrite=True)
    assert notes.exists() and not {"releases", "against_size"} & {
        path.stem for path in notes.parent.iterdir()
    }


@pytest.mark.parametrize("source", ["mine", "mine/oak-1.csv"])
def test_an_input_is_never_replaced(source, tmp_path):
    files.write(
        path := tmp_path / "mine" / "oak-1.csv", text := simulated(0)[["bug", "loc"]].to_csv(index=False)
    )
    for option in ("--out", "--keep-scores"):
        assert "is an input" in refused("evaluate", source, option, path, "--overwrite", cwd=tmp_path).stderr
    assert path.read_text() == text


@pytest.mark.parametrize(
    ("out", "cause"), [("file/x.csv", "no folder"), ("x.json", "must end in"), (".", "must end|folder")]
)
def test_the_output_is_checked_before_the_work(out, cause, tmp_path):
    (tmp_path / "file").touch()
    done = refused(*EVALUATE, "--out", out if out != "." else tmp_path, cwd=tmp_path)
    assert done.stdout == "" and any(words in done.stderr for words in cause.split("|"))


def test_each_ending_gives_its_format(tmp_path):
    cli(*EVALUATE, "--out", "a.xlsx", "--keep-scores", "b.csv.gz", cwd=tmp_path)
    cli(*EVALUATE, "--out", "a.tsv", "--keep-scores", "b.parquet", cwd=tmp_path)
    assert pd.read_excel(tmp_path / "a.xlsx").auc.tolist() == pytest.approx(
        pd.read_table(tmp_path / "a.tsv").auc.tolist()
    )
    assert gzip.decompress((tmp_path / "b.csv.gz").read_bytes()).count(b"technique") == 1
    assert pd.read_csv(tmp_path / "b.csv.gz").score.tolist() == pytest.approx(
        pd.read_parquet(tmp_path / "b.parquet").score.tolist()
    )


def test_scores_are_written_in_parts_and_only_a_whole_table_counts_against_the_limit(
    small, monkeypatch, tmp_path
):
    splits, techniques = de.splits.next_version(small), {"t": de.technique("ManualDown")}
    whole = de.predict(splits, techniques).scores()
    monkeypatch.setattr(predictions, "PART_ROWS", 100)
    parts = list(de.predict(splits, techniques).scores_in_parts())
    assert len(parts) > 3 and pd.concat(parts, ignore_index=True).equals(whole)
    monkeypatch.setenv("DEFECTEVAL_MAX_SCORES", "10000")
    with pytest.raises(InputError, match="A table of"):
        de.evaluate(splits, techniques, keep_scores=True)
    cli(*EVALUATE, "--keep-scores", "b.csv", cwd=tmp_path)


def test_a_limit_is_checked_before_any_fit(small, monkeypatch):
    class Never(de.BaseTechnique):
        def fit(self, train):
            raise AssertionError

    monkeypatch.setenv("DEFECTEVAL_MAX_SPECTRAL_ROWS", "10")
    with pytest.raises(InputError, match="SPECTRAL_ROWS"):
        de.evaluate(de.splits.next_version(small), {"a": Never(), "b": de.technique("Zhang16")})
    with pytest.raises(InputError, match="must lie in"):
        de.evaluate(de.splits.next_version(small), {"a": Never()}, threshold=30)


def test_names_that_look_like_formulas_are_all_quoted():
    text = escaping.to_csv(pd.DataFrame({"name": [*(f"@{n}" for n in range(3000)), None], "n": 1}))
    assert text.count("\n'@") == 3000 and text.endswith("\n,1\n")


def test_a_paper_spares_the_users_files_and_clears_its_own(tmp_path):
    code = "import pandas as pd, defecteval as de\nde.table(pd.DataFrame({'a': [repr(sizes)]}), name, '')"
    write_notebook(home := tmp_path / "paper", "01_first", "name = 'oak'\nsizes = (1, 2)", code)
    for name in ("figures/scorecard.csv", "figures/01_first/oak.csv"):
        files.write(tmp_path / "mine" / name, "my own")
        before = snapshot(tmp_path / "mine")
        assert (
            "not written by" in refused("paper", "--out", tmp_path / "mine", "--overwrite", cwd=home).stderr
        )
        assert snapshot(tmp_path / "mine") == before
        (tmp_path / "mine" / name).unlink()
    for name in ("oak", "elm"):
        cli("paper", "-p", f"name={name}", "-p", "sizes=3,4", "--out", tmp_path / "mine", cwd=home)
    saved = tmp_path / "mine" / "figures" / "01_first"
    assert sorted(path.name for path in saved.iterdir()) == ["elm.csv", "elm.tex"]
    assert "(3, 4)" in (saved / "elm.csv").read_text()


def test_the_site_and_the_pdf_spare_the_users_files(tmp_path):
    pytest.importorskip("typst")
    (tmp_path / "notebooks").mkdir()
    shutil.copy(ROOT / "notebooks" / "00_index.ipynb", tmp_path / "notebooks")
    for name, command in {"figures/paper.pdf": ["pdf", "."], "site/index.html": ["html", "."]}.items():
        files.write(tmp_path / name, "my own")
        assert "not written by" in refused(*command, cwd=tmp_path).stderr
        assert (tmp_path / name).read_text() == "my own"


def test_a_path_elsewhere_is_shown_whole(tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    assert [files.shown(tmp_path / name) for name in ("here/a", "there")] == ["a", str(tmp_path / "there")]
