import html
import re

import numpy as np
from helpers import cli
from scipy.special import logit

import defecteval as de

NAMES = ["<script>", "a_b & 50%", "$x^$", "=1+1"]


def test_the_report_is_self_contained_and_keeps_names_as_text(wide, tmp_path):
    dates = np.where(np.arange(240) < 120, "2004-01-31", "2005-06-30")
    table = wide[["file", "bug", "loc"]].assign(
        date=dates, release=np.where(np.arange(240) < 120, "</table>", "$y$")
    )
    table.assign(
        **dict(
            zip(
                NAMES,
                [wide.good, wide.noisy, (wide.good + wide.noisy) / 2, wide.good * wide.noisy],
                strict=True,
            )
        )
    ).to_csv(tmp_path / "p.csv", index=False)
    assert "AUC" in cli("audit", "p.csv", cwd=tmp_path).stdout
    page = (tmp_path / "p-audit.html").read_text("utf-8")
    assert (
        all(html.escape(name) in page for name in NAMES)
        and "<script" not in page
        and "This needs" not in page
    )
    assert not re.search(r"""(src|href)=["'](?!data:|#|p-audit/)""", page)
    saved = tmp_path / "p-audit"
    assert {"net_benefit.pdf", "curves.pdf", "over_time.pdf", "comparisons.tex"} <= {
        path.name for path in saved.iterdir()
    }
    assert set(re.findall(r'href="p-audit/([^"]*)"', page)) == {path.name for path in saved.iterdir()}
    assert (
        r"a\_b \& 50\%" in (saved / "auc.tex").read_text() and "\n'=1+1," in (saved / "auc.csv").read_text()
    )
    again = cli("audit", "p.csv", cwd=tmp_path, check=False)
    assert again.returncode == 1 and "--overwrite" in again.stderr
    before = {path: path.read_bytes() for path in tmp_path.rglob("p-audit*/*")}
    cli("audit", "p.csv", "--overwrite", cwd=tmp_path)
    assert page == (tmp_path / "p-audit.html").read_text("utf-8")
    assert before and all(path.read_bytes() == content for path, content in before.items())


def test_a_bare_report_says_which_columns_it_lacks(wide, tmp_path):
    de.audit(wide[["bug"]].assign(margin=logit(wide.good)), tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert all(flag in page for flag in ("--scores", "--size", "--date"))
