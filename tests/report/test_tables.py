"""Tables: right, and with users' text kept as text."""

import re

import numpy as np
import pandas as pd
import pytest
from helpers import AWKWARD_NAMES, release

import defecteval as de
from defecteval import escaping
from defecteval.report import tables


def test_tables_keep_names_as_text(saved):
    table = pd.DataFrame(
        {"@sum": [-1.5, 2, np.nan, 4, 5], "note": ["-x", "[a]", "\\input", "-2", "~"]},
        pd.Index(AWKWARD_NAMES, name="model"),
    )
    de.table(table, "t", "Line one\n\\end{document}")
    assert (saved / "t.csv").read_text().splitlines() == [
        "model,'@sum,note",
        "<script>,-1.5,'-x",
        "a_b & 50%,2,[a]",
        "$x^$,,\\input",
        "'=1+1,4,-2",
        "_hidden,5,~",
    ]
    assert (saved / "t.tex").read_text().splitlines()[9:12] == [
        r"\textless{}script\textgreater{} & $-$1.500 & -x \\",
        r"a\_b \& 50\% & 2.000 & {[}a] \\",
        r"\$x\textasciicircum{}\$ &  & \textbackslash{}input \\",
    ]
    assert (
        "<script"
        not in tables.to_html(table, "<script>") + de.Corpus("<script>", [release("<script>")])._repr_html_()
    )
    assert not re.search("[<$_*]", escaping.markdown(" ".join(AWKWARD_NAMES)))
    with pytest.raises(de.InputError, match="file name"):
        de.table(table, "../t", "")


@pytest.mark.parametrize(
    ("shape", "start", "note"),
    [
        ((3, 3), r"\begin{table}", "Fits one column"),
        ((3, 12), r"\begin{table*}", "Needs the width of the page"),
        ((3, 30), r"\resizebox", "scaled"),
        ((80, 3), r"\begin{longtable}", "whole pages"),
    ],
)
def test_latex_fits_a_column_or_says_what_it_needs(shape, start, note, saved):
    de.table(pd.DataFrame(np.ones(shape)), "my_table", "50% of it")
    text = (saved / "my_table.tex").read_text()
    assert (
        start in text
        and note in text.splitlines()[0]
        and re.search(r"\\caption{50\\% of it}\s\\label{tab:my_table}", text)
    )


def test_headings_are_words_and_no_p_is_zero(saved):
    de.table(pd.DataFrame({"measure": ["f1"], "mcc_top_20": [0.0], "p_adjusted": [1e-9]}), "t", "")
    text = (saved / "t.tex").read_text()
    assert r"measure & MCC, top 20\% & adjusted p" in text and r"F-score & 0.000 & \textless{} 0.001" in text
    assert (saved / "t.csv").read_text().startswith("measure,mcc_top_20,p_adjusted\nf1,")
