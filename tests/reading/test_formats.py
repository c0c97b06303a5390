import bz2
import gzip
import lzma
import re
import zipfile

import openpyxl
import pandas as pd
import pytest
from helpers import refusal

import defecteval as de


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
