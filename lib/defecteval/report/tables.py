"""A DataFrame as text, HTML, LaTeX or CSV."""

import re
from collections.abc import Callable
from functools import cache
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from defecteval import escaping
from defecteval.errors import InputError
from defecteval.metrics import lookup

LONG = 50  # rows; in LaTeX a longer table runs over pages
WORDY = 45  # characters; a column with longer text wraps
# Points. A column of IEEE's or ACM's two-column format is 241 to 252 wide, and a letter in \footnotesize about 4.6.
COLUMN, PAGE, CHARACTER, PADDING, WRAPPED = 240, 500, 4.65, 3, 140
HEADINGS = {
    "p_adjusted": "adjusted p",
    "p_repeated_mean": "p, against the repeated mean",
    "low": "95% from",
    "high": "to",
    "delta": "Cliff's delta",
    "delta_low": "delta from",
    "delta_high": "delta to",
    "sd": "SD",
    "rank_sd": "SD of the rank",
    "on_front": "on the Pareto front",
    "split_date": "end of training",
    "test_project": "project",
    "test_release": "release",
    "train_modules": "training modules",
    "train_defective": "defective in training",
    "train_projects": "training projects",
    "tp": "found",
    "fn": "missed",
    "fp": "false alarms",
    "tn": "rightly passed",
}


def flat(table: pd.DataFrame) -> pd.DataFrame:
    """The table with its index as columns, unless that only numbers the rows, and one line of headings."""
    numbered = table.index.names == [None] and table.index.dtype.kind == "i"
    headings = [
        " ".join(str(part) for part in name if part != "") if isinstance(name, tuple) else str(name)
        for name in table.columns
    ]
    body = table.set_axis(headings, axis=1)
    if numbered:
        return body.reset_index(drop=True)
    return body.rename_axis(
        [name or " " * (level + 1) for level, name in enumerate(table.index.names)]
    ).reset_index(allow_duplicates=True)


def _text(value: Any, digits: int) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if np.ndim(value) == 0 and pd.isna(value):
        return ""
    if isinstance(value, pd.Timestamp):
        return f"{value:%Y-%m-%d}"
    if isinstance(value, float | np.floating):
        return f"{float(value):z,.{digits}f}"
    return f"{value:,}" if isinstance(value, int | np.integer) else str(value)


@cache
def heading(name: object) -> str:
    """The library's column names in words. Any other text stays as it is."""
    try:
        return lookup(name).label if isinstance(name, str) and name.islower() else str(name)
    except InputError:
        return HEADINGS.get(str(name), str(name))


def cells(table: pd.DataFrame, digits: int, *, words: bool = True) -> pd.DataFrame:
    """The table as it is shown: all text, with its index as its first columns."""
    columns, named = flat(table), heading if words else str
    n_index = columns.shape[1] - table.shape[1]
    head = [
        [""] * n_index + [named(part) for part in table.columns.get_level_values(level)]
        for level in range(table.columns.nlevels)
    ]
    head[-1][:n_index] = map(named, columns.columns[:n_index])
    body = [[_text(value, digits) for value in row] for row in columns.itertuples(index=False)]
    for at, name in enumerate(head[-1]):
        is_p, zero = re.fullmatch(r"p([_, ].*)?|adjusted p", name), _text(0.0, digits)
        for row in body:
            if is_p and row[at] == zero:  # a p-value is never 0
                row[at] = f"< {10**-digits:.{digits}f}"
            elif name == "measure":
                row[at] = named(row[at])
    for row, above in zip(body[:0:-1], body[-2::-1], strict=True):  # an outer label is written once
        for level in range(n_index - 2, -1, -1):
            row[level] = "" if row[: level + 1] == above[: level + 1] else row[level]
    return pd.DataFrame(body, columns=pd.MultiIndex.from_arrays(head), dtype=object)


def numeric(table: pd.DataFrame) -> list[bool]:
    """For each column of `cells`, whether it holds numbers."""
    return [kind.kind in "iuf" for kind in flat(table).dtypes]


def _styler(
    shown: pd.DataFrame, escaped: Callable[[str], str], bold: pd.DataFrame | None, embolden: str
) -> Any:
    from pandas.io.formats.style import Styler

    marks = np.zeros(shown.shape, bool)
    if bold is not None:
        marks[:, shown.shape[1] - bold.shape[1] :] = bold
    safe = shown.map(escaped)
    safe = pd.DataFrame(np.where(marks, safe.map(embolden.format), safe), columns=shown.columns)
    if shown.columns.nlevels == 1:
        safe.columns = shown.columns.get_level_values(0)
    return Styler(safe, uuid="", cell_ids=False).hide().format_index(escaped, axis=1)


def to_html(table: pd.DataFrame, caption: str, digits: int = 3, bold: pd.DataFrame | None = None) -> str:
    html = _styler(cells(table, digits), escape, bold, "<b>{}</b>").to_html(max_rows=len(table) + 1)
    is_number, last = numeric(table), f"level{table.columns.nlevels - 1}"

    def aligned(cell: re.Match[str]) -> str:
        """In the cell itself, since Jupyter and code hosts drop style sheets."""
        side = "right" if is_number[int(cell["column"])] else "left"
        is_group = cell["tag"] == "th" and last not in cell[0]
        return f'<{cell["tag"]}{cell["span"] or ""} style="text-align:{"center" if is_group else side}">'

    html = re.sub(r'<(?P<tag>t[hd]) [^>]*col(?P<column>\d+)" ?(?P<span> colspan="\d+")?>', aligned, html)
    rows = re.sub(r"\n *(?!<tr>)(?=<)", "", html[html.index("<thead>") :])
    return f"<p><i>{escape(caption)}</i></p>\n<table>{rows}"


def to_latex(
    table: pd.DataFrame, name: str, caption: str, digits: int = 3, bold: pd.DataFrame | None = None
) -> str:
    """A `table`, a `table*` if it needs both columns, or a `longtable`. Its label is `tab:` and the name."""
    shown = cells(table, digits)
    lengths = [max(map(len, [heads[-1], *column])) for heads, column in shown.items()]
    widths = (
        pd.Series([WRAPPED if n > WORDY else n * CHARACTER for n in lengths], shown.columns) + 2 * PADDING
    )
    under_top = widths.groupby(level=0).sum()  # a heading above several columns may be wider than they are
    needed = np.maximum(under_top, under_top.index.str.len() * CHARACTER * (shown.columns.nlevels > 1)).sum()
    kind = "longtable" if len(shown) > LONG else "table*" if needed > COLUMN else "table"
    latex = _styler(shown, _latex_cell, bold, r"\textbf{{{}}}").to_latex(
        environment=kind,
        column_format="".join(
            f"p{{{WRAPPED}pt}}" if length > WORDY else "r" if is_number else "l"
            for length, is_number in zip(lengths, numeric(table), strict=True)
        ),
        caption=(escaping.latex(caption)),
        label=f"tab:{re.sub(r'[^A-Za-z0-9_.+-]', '-', name)}",
        hrules=True,
        multicol_align="c",
    )
    size = rf"\footnotesize\setlength{{\tabcolsep}}{{{PADDING}pt}}"
    if kind == "longtable":
        pages = "landscape pages" if needed > PAGE else "pages"
        return f"% Needs whole {pages} (\\onecolumn), and the packages booktabs and longtable.\n{{{size}\n{latex}}}\n"
    note = "Fits one column. Needs the package booktabs."
    if needed > PAGE:
        note = "Needs the width of the page and is scaled to it. Needs the packages booktabs and graphicx."
        latex = re.sub(
            r"(?s)\\begin{tabular}.*\\end{tabular}", r"\\resizebox{\\textwidth}{!}{%\n\g<0>}", latex
        )
    elif needed > COLUMN:
        note = "Needs the width of the page, and the package booktabs."
    begin, _, rest = latex.partition("\n")
    return f"% {note}\n{begin}\n\\centering{size}\n{rest}"


def _latex_cell(text: str) -> str:
    return re.sub(r"^-(?=[\d,.]+$)", "$-$", escaping.latex(text))


def to_text(table: pd.DataFrame, digits: int = 3) -> str:
    shown = cells(table, digits, words=False)
    columns = []
    for (heads, column), is_number in zip(shown.items(), numeric(table), strict=True):
        width = max(map(len, texts := [*heads, *column]))
        columns.append([text.rjust(width) if is_number else text.ljust(width) for text in texts])
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))


def to_csv(table: pd.DataFrame) -> str:
    return escaping.to_csv(flat(table), float_format="%.8g")
