"""Files as people save them give the result of a clean one, or a message that names the cause."""

import csv
import io
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from helpers import ROOT, refusal

import defecteval as de

INPUTS = ROOT / "tests" / "inputs"

HEADER = ["file", "wmc", "amc", "loc", "bug"]

ROWS = [
    ["é.java", "11", "35.91", "1395", "0"],
    ["B.java", "3", "0.125", "58", "2"],
    ["C.java", "4", "1.5", "12058", "1"],
]

X = [[11, 35.91, 1395], [3, 0.125, 58], [4, 1.5, 12058]]

CAUSES = {
    "no-rows.arff": "no modules",
    "unknown-labels.csv": "A, B.*--defective",
    "missing-label.csv": "line 4, column 'bug'",
    "text-in-metric.csv": "line 6, column 'loc': '13b'",
}


def text(rows=ROWS, header=HEADER, **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n"} | dialect).writerows([header, *rows])
    return out.getvalue()


def with_column(position, values):
    return [[*row[:position], value, *row[position + 1 :]] for row, value in zip(ROWS, values, strict=True)]


@pytest.fixture
def read(tmp_path):
    def read(content, name="a.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return de.read_release(tmp_path / name, **options)

    return read


@pytest.mark.parametrize(
    "case", list(pd.read_csv(INPUTS / "expected.csv").itertuples()), ids=lambda case: case.file
)
def test_the_listed_inputs(case):
    if case.outcome == "refused":
        with pytest.raises(de.InputError, match=CAUSES[case.file]):
            de.describe(INPUTS / case.file)
        return
    found, release = de.describe(INPUTS / case.file), de.read_release(INPUTS / case.file)
    assert (found["modules"], found["defective"]) == (case.modules, case.defective)
    assert release.y.tolist() == [False, True, False, True, False, False] and release.size[0] == 395
    metrics = {
        "semicolons.csv": ["WMC", "AMC", "LOC"],
        "two-label-columns.csv": ["CountDeclMethod", "CountLineCode"],
    }
    assert found["metrics"] == metrics.get(case.file, ["wmc", "dit", "loc"])


def test_details_of_the_listed_inputs():
    assert [de.describe(INPUTS / "repeated-name-header.csv")[name] for name in ("version", "defects")] == [
        "1.10",
        4,
    ]
    assert de.describe(INPUTS / "two-label-columns.csv")["label"] == "RealBugCount"
    assert de.read_release(INPUTS / "semicolons.csv").X[0, 1] == 35.91
    assert de.read_release(INPUTS / "unknown-labels.csv", defective="a").n_defective == 2


FORMS = {
    "tabs": text(delimiter="\t"),
    "bars": text(delimiter="|"),
    "semicolons with points": text(delimiter=";"),
    "decimal commas": text(with_column(2, ["35,91", "0,125", "1,5"]), delimiter=";"),
    "quoted decimal commas": text(with_column(2, ["35,91", "0,125", "1,5"])),
    "thousands commas": text(with_column(3, ["1,395", "58", "12,058"])),
    "thousands points": text(delimiter=";")
    .replace("35.91", "35,91")
    .replace("0.125", "0,125")
    .replace("1.5", "1,5")
    .replace("1395", "1.395"),
    "thousands spaces": text(with_column(3, ["1\u00a0395", "58", "12 058"])),
    "all quoted": text(quoting=csv.QUOTE_ALL),
    "spaces": text().replace(",", " , "),
    "old Mac line ends": text(lineterminator="\r"),
    "Windows": text(lineterminator="\r\n").encode("cp1252"),
    "UTF-8 with a mark": text().encode("utf-8-sig"),
    "UTF-16": text(delimiter="\t").encode("utf-16"),
    "capitals": text(header=[name.upper() for name in HEADER]),
    "title": "sep=,\nMetrics of acme, by class\nProject,acme\n\n" + text(),
    "empty rows": text([ROWS[0], [], [""] * 5, ["  "], *ROWS[1:], [""] * 5]),
    "trailing separators": text().replace("\n", ",\n"),
    "R row names": text([[str(n), *row] for n, row in enumerate(ROWS, 1)], delimiter="\t"),
    "total": text([*ROWS, ["Total", "18", "", "13511", "3"]]),
    "bookkeeping": text(
        [[*row, "7", "20040101", "x", "1"] for row in ROWS],
        [*HEADER, "commit_id", "author_date", "note", "criticalBugs"],
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_saved_forms_give_the_same_release(form, read):
    release = read(FORMS[form])
    assert (release.X.tolist(), release.defects.tolist(), release.modules[0]) == (X, [0, 2, 1], "é.java")


def test_other_formats(tmp_path):
    frame = pd.read_csv(io.StringIO(text()))
    frame.to_parquet(tmp_path / "a.parquet")
    book = openpyxl.Workbook()
    for row in (["Acme metrics"], [], HEADER, *frame.to_numpy().tolist()):
        book.active.append(row)
    book.create_sheet("notes").append(["Exported on Monday"])
    book.save(tmp_path / "a.XLSX")
    for source in (
        frame,
        frame.set_index("file"),
        frame.astype(str),
        frame.astype("category"),
        tmp_path / "a.parquet",
        tmp_path / "a.XLSX",
    ):
        release = de.read_release(source)
        assert (release.X.tolist(), release.defects.tolist(), release.modules[1]) == (X, [0, 2, 1], "B.java")


@pytest.mark.parametrize(
    "labels",
    [
        "no YES yes",
        "clean Buggy buggy",
        "F T T",
        "-1 1 1",
        "0.0 1.0 3",
        "non-defective defective Defective",
        "b'N' b'Y' b'Y'",
    ],
)
def test_spellings_of_the_label(labels, read):
    assert read(text(with_column(4, labels.split()))).y.tolist() == [False, True, True]


def test_which_value_is_defective_can_be_given(read):
    assert read(text(with_column(4, ["0.0", "1", "1"])), defective="0").y.tolist() == [True, False, False]
    with pytest.raises(de.InputError, match="'C' and one other value"):
        read(text(with_column(4, "ABA")), defective="C")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        (text([]), "no modules"),
        (text(header=[*HEADER[:4], "state"]), "no label column.*--label"),
        ("wmc;loc;bug\n1;1.395;0\n2;58;1\n", "line 2, column 'loc': '1.395'.*--decimal"),
        ('wmc,loc,bug\n1,"1,395",0\n2,58,1\n', "'1,395'.*--decimal"),
        ("wmc,amc,bug\n1,35,91,0\n2,3,5,1\n", "line 2: 4 cells under a header of 3"),
        ("title\n\n" + text([ROWS[0], [], ROWS[1][:3], ROWS[2]]), "line 6: 3 cells"),
        (
            "title\n\n" + text([ROWS[0], [], [""] * 5, *with_column(4, ["0", "NA", "1"])[1:]]),
            "line 7, column 'bug'.*missing",
        ),
        (text(with_column(1, ["1", "inf", "2"])), "line 3, column 'wmc'.*infinite"),
        (text(with_column(3, ["1", "-5", "2"])), "line 3, column 'loc'.*negative"),
        (text(with_column(4, ["0", "0.7", "1"])), "'0.7' is not a count"),
        ("wmc,bug,label\n1,0,1\n2,1,1\n", "'bug' and 'label'.*disagree"),
        ("wmc,class\n1,1\n2,2\n3,1\n", "counts or codes"),
        ("wmc,WMC,bug\n1,1,0\n", "two columns called"),
        (b"PK\x03\x04" + bytes(range(256)) * 9, "a.csv"),
    ],
)
def test_what_cannot_be_read_names_its_cause(content, cause, read):
    with pytest.raises(de.InputError, match=cause):
        read(content)


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet", "a.arff"])
def test_a_file_that_is_not_what_its_name_says(name, read):
    with pytest.raises(de.InputError, match=name):
        read(text(), name)


def test_options_settle_what_is_open(read):
    content = "wmc;Zeilen;state;other\n1;1.395;0;5\n2;58;1;x\n"
    release = read(content, label="STATE", size="zeilen", decimal=",", ignore=["other"])
    assert (release.metrics, release.size.tolist()) == (("wmc", "Zeilen"), [1395, 58])
    with pytest.raises(de.InputError, match="cannot be a metric"):
        read(text(), metrics=["wmc", "bug"])


def test_missing_metric_values_are_reported(read):
    with pytest.warns(de.MissingValuesWarning, match=r"wmc \(2\)"):
        assert np.isnan(read(text(with_column(1, ["", "n/a", "2"]))).X[:2, 0]).all()


def test_names_that_only_look_like_a_role(read):
    release = read("time,size,CountDeclMethodDefault,bugsFoundUntil,bug\n12.5,big,1,3,0\n3,small,2,0,1\n")
    assert (release.metrics, release.size) == (("time", "CountDeclMethodDefault", "bugsFoundUntil"), None)
    assert read("time,loc,bug\n1075766400,1,0\n").metrics == ("loc",)


def test_a_copy_of_the_label_is_never_a_metric():
    table = pd.DataFrame({"la": range(40), "ld": 1, "bug": np.arange(40) % 2, "post_release_failures": 1})
    assert de.describe(table)["metrics"] == ["la", "ld"] and de.read_release(table).size[5] == 6
    with pytest.raises(de.InputError, match="'tickets'.*gives the label away"):
        de.read_release(table.assign(tickets=3 * table.bug))


def test_a_module_called_total_is_kept(read):
    assert len(read(text([*ROWS, ["Total", "1", "1", "7", "0"]]))) == 4


def test_the_limit_on_file_size(read, monkeypatch):
    monkeypatch.setenv("DEFECTEVAL_MAX_FILE_BYTES", "50")
    with pytest.raises(de.InputError, match="DEFECTEVAL_MAX_FILE_BYTES"):
        read(text())


REAL = ROOT / "tests" / "inputs" / "real"

EXPECTED = pd.read_csv(REAL / "expected.csv", index_col="file")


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
    splits = de.splits.time_aware(
        de.load_corpus(path), "II", projects="within", min_per_class=1, gap=0, labels="hindsight"
    )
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
