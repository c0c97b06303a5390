"""Files with the traits of public ones: each is read rightly, or refused in a few lines with the option to add."""

import bz2
import gzip
import lzma
import os
import re
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from helpers import cli
from scipy.special import logit
from sklearn.metrics import roc_auc_score

import defecteval as de

REAL = Path(__file__).parent / "inputs" / "real"
EXPECTED = pd.read_csv(REAL / "expected.csv", index_col="file")


def refusal(read, *arguments, **options):
    with pytest.raises(de.InputError) as caught:
        read(*arguments, **options)
    assert len(str(caught.value)) < 600
    return str(caught.value)


def check_giveaway(path, must_give):
    columns = must_give.removesuffix(": never a metric").split(", ")
    if columns == ["days_to_first_fix"]:  # it has a role of its own
        assert de.describe(path)["metrics"] == ["loc", "cbo"]
        return
    flag = re.search(r"--ignore (\S+)", refusal(de.describe, path))[1]
    assert flag.split(",") == columns
    assert de.describe(path, ignore=columns)["metrics"] == ["loc", "cbo"]
    assert de.describe(path, keep=columns)["metrics"] == ["loc", "cbo", *columns]


def check_one_model(path, command):
    options = {
        flag[2:]: value for flag, value in zip(command.split()[1::2], command.split()[2::2], strict=True)
    }
    assert de.audit(path, **options).summary.auc.tolist() == pytest.approx([0.838857], abs=1e-6)


def undated_are_listed(path):
    splits = de.splits.time_aware(de.load_corpus(path), "II", projects="within", min_per_class=1, gap=0)
    undated = splits.skipped[splits.skipped.reason == "the commit has no date"]
    return len(undated) == 2 and sum(map(len, splits[0].train + splits[0].test)) == 58


OTHERS = {
    "metric-with-short-name.csv": lambda path: "NR" in de.describe(path)["metrics"],
    "size-not-lines.csv": lambda path: (
        [de.describe(path, size=size)["size"] for size in (None, "la+ld")] == [None, "la+ld"]
    ),
    "size-beside-halstead.csv": lambda path: de.describe(path)["size"] == "total_loc",
    "misspelt-ignore.csv": lambda path: "no such column" in refusal(de.describe, path, ignore=["cob"]),
    "ignored-before-project.csv": lambda path: (
        de.load_corpus(path, ignore=["team"]).projects == ["ash", "elm", "oak"]
    ),
    "folder-per-project": lambda path: de.load_corpus(path).projects == ["ash", "elm", "oak"],
    "release-twice": lambda path: "same rows under two projects" in refusal(de.load_corpus, path),
    "undated-commits.csv": undated_are_listed,
    "packed.csv.gz": lambda path: de.describe(path)["modules"] == 60,
    "many-columns-no-label.csv": lambda path: "--label" in refusal(de.describe, path),
}


@pytest.mark.parametrize("name", EXPECTED.index)
def test_the_listed_cases(name):
    case = EXPECTED.loc[name]
    if "never a metric" in case.must_give:
        check_giveaway(REAL / name, case.must_give)
    elif "one model" in case.must_give:
        check_one_model(REAL / name, case.command)
    else:
        assert OTHERS[name](REAL / name)


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    loc = rng.integers(1, 900, 400)
    return pd.DataFrame({"loc": loc, "cbo": rng.integers(0, 30, 400), "bug": rng.poisson(loc / 1200)})


LEAKS = {
    "noisy": lambda t, rng: {"x": (t.bug > 0) ^ (rng.random(len(t)) < 0.04)},
    "coded": lambda t, rng: {"x": np.where(t.bug > 0, 2, 7)},
    "empty when clean": lambda t, rng: {"x": np.where(t.bug > 0, rng.random(len(t)), np.nan)},
    "-1 when clean": lambda t, rng: {"x": np.where(t.bug > 0, rng.integers(0, 90, len(t)), -1)},
    "0 when defective": lambda t, rng: {"x": np.where(t.bug > 0, 0, rng.random(len(t)))},
    "jittered": lambda t, rng: {"x": (t.bug > 0) + rng.normal(0, 0.1, len(t))},
    "by severity": lambda t, rng: dict(zip("abc", rng.multinomial(t.bug, [0.4, 0.3, 0.3]).T, strict=True)),
    "one part alone": lambda t, rng: {"majorbugs": rng.binomial(t.bug, 0.4)},
    "a difference": lambda t, rng: {"a": (other := rng.poisson(3, len(t))), "b": other + t.bug},
}


@pytest.mark.parametrize("kind", LEAKS)
def test_whatever_gives_the_label_away_is_named(kind, table):
    columns = LEAKS[kind](table, np.random.default_rng(1))
    assert f"--ignore {','.join(columns)} " in refusal(de.read_release, table.assign(**columns))


@pytest.mark.parametrize(("rows", "columns"), [(6, 5), (12, 40), (40, 2000), (300, 1000)])
def test_chance_agreement_is_no_giveaway(rows, columns):
    from defecteval.reading.giveaways import giveaway

    for seed in range(20):
        rng = np.random.default_rng(seed)
        X = rng.poisson(rng.choice([0.01, 0.1, 1], columns), (rows, columns)).astype(float)
        assert not giveaway(X, 1.0 * (rng.random(rows) < 0.35), np.zeros(columns, bool))


@pytest.mark.parametrize("name", ["jureczko", "nasa", "jira"])
def test_no_public_column_is_taken_for_a_giveaway(name, public):
    from defecteval.reading.giveaways import giveaway

    for release in public(name):
        assert not giveaway(release.X, release.defects, np.zeros(len(release.metrics), bool)), release.name


def test_no_commit_file_has_its_days_to_the_fix_as_a_metric():
    paths = sorted(Path(os.environ.get("DEFECTEVAL_DATA", "absent"), "commits").glob("*.csv"))
    if not paths:
        pytest.skip("the commits are not on this machine")
    for path in paths:
        renamed = pd.read_csv(path).rename(columns={"days_to_first_fix": "x"})
        assert "--ignore x " in refusal(de.read_release, renamed)


def test_predictions_and_periods_are_no_metrics_but_their_namesakes_are(table):
    rng = np.random.default_rng(0)
    share, count = rng.random(400), rng.integers(0, 12, 400)
    out = {
        "rf_prob": share,
        "y_pred": share > 0.5,
        "score": share,
        "period": count,
        "fiscal_quarter": np.sort(count),
        "No": range(400),
    }
    metrics = {
        "pred": count,
        "readability_score": share,
        "commits_last_month": count,
        "N": count,
        "id_ratio": share,
    }
    assert de.describe(table.assign(**out, **metrics))["metrics"] == ["loc", "cbo", *metrics]


def test_a_size_is_found_only_where_it_counts_but_is_taken_in_any_unit_when_named(table):
    thousands = table.assign(loc=table["loc"] / 1000, effort=table["loc"] * 7)
    assert de.read_release(thousands).size is None
    assert de.read_release(thousands, size="loc").size == pytest.approx(table["loc"] / 1000)


def layouts(y, p):
    flag, sure, words = p > 0.5, np.maximum(p, 1 - p), np.where(y, "buggy", "clean")
    return {
        "PyCaret": {"bug": y, "prediction_label": flag * 1, "prediction_score": sure.round(4)},
        "Hugging Face": {"bug": y, "pred_label": np.where(flag, "LABEL_1", "LABEL_0"), "score": sure},
        "in percent": {"bug": y, "predicted": flag, "confidence": 100 * sure},
        "clean last": {"truth": words, "p_buggy": p, "p_clean": 1 - p},
        "numbered classes": {"y": y * 1, "0": 1 - p, "1": p},
        "words over numbers": {"truth": words, "0": 1 - p, "1": p},
        "logits": {"label": y * 1, "logit_1": logit(p) + 3 * p, "logit_0": 3 * p},
        "another cut": {"bug": y, "rf": p, "rf_at_30": (p > 0.3) * 1},
    }


@pytest.mark.parametrize("layout", layouts(np.ones(1, bool), np.full(1, 0.5)))
def test_two_columns_of_one_model(layout, table, tmp_path):
    y, p = table.bug > 0, (table["loc"] / 901).to_numpy()
    pd.DataFrame(layouts(y, p)[layout]).to_csv(tmp_path / "p.csv", index=False)
    assert de.audit(tmp_path / "p.csv").summary.auc.tolist() == pytest.approx([roc_auc_score(y, p)], abs=1e-4)


def test_two_models_stay_two_and_an_unclear_pair_is_refused(table):
    y, p, other = table.bug > 0, table["loc"] / 901, table.cbo / 30
    both = {
        f"{name}_{part}": values
        for name, own in {"rf": p, "lr": other}.items()
        for part, values in {"pred": own > 0.5, "confidence": np.maximum(own, 1 - own)}.items()
    }
    assert de.audit(pd.DataFrame({"bug": y, **both})).summary.auc.tolist() == pytest.approx(
        [roc_auc_score(y, p), roc_auc_score(y, other)]
    )
    assert (
        len(
            de.audit(
                pd.DataFrame({"bug": y, "model_0": p, "model_1": other, "tree": (other > 0.5) ^ (p > 0.9)})
            ).summary
        )
        == 3
    )
    assert "--score" in refusal(de.audit, pd.DataFrame({"bug": y, "a": p, "b": 1 - p}))


def test_every_command_obeys_reading_toml_and_says_what_it_chose(table, tmp_path):
    for name in ("oak-1", "elm-1"):
        table.assign(cbo=table.cbo + (name == "oak-1"), failed=table.bug > 1, **{name[:3]: 1}).to_csv(
            tmp_path / f"{name}.csv", index=False
        )
    (tmp_path / "reading.toml").write_text('label = "failed"\nignore = ["oak", "elm"]')
    assert [de.describe(tmp_path / "oak-1.csv")[key] for key in ("label", "metrics")] == [
        "failed",
        ["loc", "cbo"],
    ]
    said = cli(
        "evaluate", ".", "--splits", "herbold", "-t", "ONE", "--out", "out.parquet", cwd=tmp_path
    ).stdout
    assert "The label is failed" in said and "The size is loc" in said
    (tmp_path / "out.parquet").unlink()
    (tmp_path / "reading.toml").write_text('label = "failed"\nignore = ["oak", "elm", "ash"]')
    assert all(
        "'ash'" in refusal(read, path)
        for read, path in ((de.load_corpus, tmp_path), (de.describe, tmp_path / "oak-1.csv"))
    )


@pytest.mark.parametrize("ending", [".gz", ".bz2", ".xz", ".zip"])
def test_compressed_files_are_read_within_the_limit(ending, table, tmp_path, monkeypatch):
    path, text = tmp_path / f"oak-1.0.csv{ending}", table.to_csv(index=False).encode()
    if ending == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("oak.csv", text)
    else:
        path.write_bytes({".gz": gzip, ".bz2": bz2, ".xz": lzma}[ending].compress(text))
    assert [(r.project, r.version, len(r)) for r in de.load_corpus(tmp_path)] == [("oak", "1.0", 400)]
    monkeypatch.setenv("DEFECTEVAL_MAX_FILE_BYTES", str(len(text) - 1))
    assert "unpacked" in refusal(de.read_release, path)
    path.write_bytes(path.read_bytes()[:200])
    assert "cannot be opened" in refusal(de.read_release, path)


def test_a_folder_names_the_project_of_files_that_do_not(table, tmp_path):
    for number, name in enumerate(["oak/1.0.csv", "oak/v2.csv", "elm/metrics.csv"]):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        table.assign(cbo=table.cbo + 50 * number).to_csv(tmp_path / name, index=False)
    assert [(r.project, r.version) for r in de.load_corpus(tmp_path)] == [
        ("elm", ""),
        ("oak", "1.0"),
        ("oak", "2"),
    ]


def test_a_shuffled_and_trimmed_copy_under_another_project_is_refused(table):
    both = pd.concat(
        [table.assign(project="oak"), table.sample(frac=0.8, random_state=0).assign(project="elm")]
    )
    assert "same rows" in refusal(de.load_corpus, both)


def test_projects_that_were_read_as_versions_are_named_when_no_split_is_left(table, tmp_path):
    table[:200].to_csv(tmp_path / "ar1.csv", index=False)
    table[200:].to_csv(tmp_path / "ar3.csv", index=False)
    for scheme in (de.splits.herbold_method, de.splits.cross_project):
        assert "ar1, ar3 were read as versions of one project, 'ar'" in refusal(
            scheme, de.load_corpus(tmp_path)
        )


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


def test_text_in_a_sheet_has_its_own_decimal_mark(tmp_path):
    def read(*rows):
        book = openpyxl.Workbook()
        for row in (["amc", "cam", "loc", "bug"], *rows):
            book.active.append(row)
        book.save(tmp_path / "a.xlsx")
        return de.read_release(tmp_path / "a.xlsx").X.tolist()

    assert read(["35,91", 0.25, "2.341", 0], [1.125, 0.75, 58, 1]) == [[35.91, 0.25, 2341], [1.125, 0.75, 58]]
    assert "--decimal" in refusal(read, [35.91, 0.25, "2.341", 0], [1.5, 0.75, 58, 1])


def test_arff_keeps_decimals_in_an_integer_and_reads_its_dates(tmp_path):
    head = '@relation r\n@attribute when date "dd/MM/yyyy"\n@attribute wmc INTEGER\n@attribute bug {0,1}\n@data\n'
    (tmp_path / "a.arff").write_text(head + '"03/02/2004",1.7,0\n03/02/2004,2,1\n')
    (release,) = de.load_corpus(tmp_path / "a.arff")
    assert (release.X.ravel().tolist(), release.date) == ([1.7, 2], pd.Timestamp("2004-02-03"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("bug,wmc,loc\n0,1,10\n1,2,20\n0,3", "line 4.*cut short"),
        ("bug,wmc,loc\n0,1,10\n1,2,20\n0,3,", "line 4.*cut short"),
        ('bug,wmc,loc\n0,1,"10"\n1,2,"20"\n0,3,"3', "line 4.*cut short"),
        ("A.java,1,10,clean\nB.java,2,20,buggy\nC.java,NA,30,clean\nD.java,3,9,buggy\n", "no header"),
        ("1,10,0\n2,20,1\n", "no header"),
        (
            "=== Predictions on test data ===\n\n inst#  actual  predicted error prediction\n 1 1:no 1:no  0.9\n",
            "Weka",
        ),
    ],
)
def test_what_is_no_whole_table_names_its_cause(content, cause, tmp_path):
    (tmp_path / "a.csv").write_text(content)
    assert re.search(cause, refusal(de.read_release, tmp_path / "a.csv"))


def test_repeated_resamples_are_no_new_evidence_and_stacked_settings_are_refused(table):
    once = pd.DataFrame({"obs": table.bug > 0, "prob": table["loc"] / 901, "rowIndex": table.index})
    caret = pd.concat(
        once.assign(Resample=[f"Fold{n % 4}.Rep{rep}" for n in once.index], parameter="none")
        for rep in range(10)
    )
    tidy = pd.concat(
        once.assign(id=f"Repeat{rep}", id2=[f"Fold{n % 4}" for n in once.index]) for rep in range(10)
    )
    widths = [
        (each.auc_high - each.auc_low).item() for each in (de.audit(t).summary for t in (once, caret, tidy))
    ]
    assert widths == pytest.approx([widths[0]] * 3, rel=0.05)
    stacked = pd.concat(once.drop(columns="rowIndex").assign(mtry=n, prob=once.prob**n) for n in (2, 3))
    assert "'mtry'" in refusal(de.audit, stacked) and len(de.audit(stacked, model="mtry").summary) == 2


def test_helper_columns_and_training_rows_are_no_part_of_an_audit(table):
    y, p = table.bug > 0, table["loc"] / 901
    plain = pd.DataFrame({"y_true": y, "y_prob": p})
    files = [
        plain.assign(
            abs_error=(y - p).abs(), residual=y - p, threshold=0.25, bug_density=table.bug / table["loc"]
        ),
        plain.assign(wmc=table.cbo, dit=table.cbo + 1, noc=table.cbo * 2, cam=table.cbo / 30),
        pd.concat([plain.assign(split="Test"), plain.assign(split="train", y_prob=y * 0.9)]),
        plain[["y_true"]].assign(prob_clean=1 - p),
        pd.concat(plain[["y_true"]].assign(model=cut, y_pred=p > cut, pos_proba=p) for cut in (0.3, 0.5))
        .astype({"model": str})
        .replace({"model": {"0.3": "a", "0.5": "b"}}),
    ]
    for file in files:
        assert de.audit(file).summary.auc.to_numpy() == pytest.approx(roc_auc_score(y, p))


def test_four_rows_prove_nothing():
    found = de.audit(pd.DataFrame({"bug": [0, 1, 0, 1], "a": [0.1, 0.9, 0.2, 0.8]})).to_dict()
    assert found["against_chance"][0]["verdict"] == "unclear" and found["models"]["a"]["auc_low"] < 0.5


def test_names_and_folders_that_do_not_make_two_projects_of_one(table, tmp_path, capsys):
    for number, name in enumerate(["train/ant1.6.csv", "test/ant2.0.csv"]):
        (tmp_path / name).parent.mkdir()
        table.assign(cbo=table.cbo + 50 * number).to_csv(tmp_path / name, index=False)
    assert [(r.project, r.version) for r in de.load_corpus(tmp_path)] == [("ant", "1.6"), ("ant", "2.0")]
    table.to_csv(tmp_path / "elm-1.csv", index=False)
    assert de.load_corpus(tmp_path).projects == ["elm"] and "ant2.0.csv" in capsys.readouterr().err
