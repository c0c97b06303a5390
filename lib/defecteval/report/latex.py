"""A table as a LaTeX float that fits its place, or says what it needs."""

import re

from defecteval import escaping
from defecteval.report.tables import Grid, spans

LONG = 50  # rows; a longer table runs over pages
WORDY = 45  # characters; a column with longer text wraps
# Points. A column of IEEE's or ACM's two-column format is 241 to 252 wide, and a digit in \footnotesize 4 to 4.3.
COLUMN, PAGE, CHARACTER, PADDING, WRAPPED = 240, 500, 4.3, 3, 140


def width(cells: Grid) -> float:
    """A generous estimate, in points."""
    lengths = [max(map(len, column)) for column in zip(cells.head[-1], *cells.body, strict=True)]
    widths = [(WRAPPED if length > WORDY else length * CHARACTER * 1.08) + 2 * PADDING for length in lengths]
    for level in range(len(cells.head) - 1):
        start = 0
        for text, n in spans(cells.head, level):
            start += n
            widths[start - 1] += max(0, len(text) * CHARACTER + 2 * PADDING - sum(widths[start - n : start]))
    return sum(widths)


def to_latex(cells: Grid, name: str, caption: str) -> str:
    """A `table`, a `table*` if it needs both columns, or a `longtable`. Its label is `tab:` and the name."""
    label = re.sub(r"[^A-Za-z0-9_.+-]", "-", name)
    title = rf"\caption{{{escaping.latex(caption)}}}\label{{tab:{label}}}"
    size, needed = rf"\footnotesize\setlength{{\tabcolsep}}{{{PADDING}pt}}", width(cells)
    wordy = [max(map(len, column)) > WORDY for column in zip(cells.head[-1], *cells.body, strict=True)]
    columns = "".join(
        f"p{{{WRAPPED}pt}}" if wraps else "r" if right else "l"
        for wraps, right in zip(wordy, cells.numeric, strict=True)
    )
    head, body = [r"\toprule", *_headings(cells), r"\midrule"], [*_rows(cells), r"\bottomrule"]
    if len(cells.body) > LONG:
        page = "landscape " * (needed > PAGE)
        note = rf"% Needs whole {page}pages (\onecolumn), and the packages booktabs and longtable."
        start = [rf"{{{size}", rf"\begin{{longtable}}{{{columns}}}", rf"{title}\\"]
        return "\n".join(
            [note, *start, *head, r"\endfirsthead", *head, r"\endhead", *body, r"\end{longtable}}", ""]
        )
    tabular = [rf"\begin{{tabular}}{{{columns}}}", *head, *body, r"\end{tabular}"]
    kind, note = "table", "% Fits one column. Needs the package booktabs."
    if needed > COLUMN:
        kind, note = "table*", "% Needs the width of the page, and the package booktabs."
    if needed > PAGE:
        note = "% Needs the width of the page and is scaled to it. Needs the packages booktabs and graphicx."
        tabular = [r"\resizebox{\textwidth}{!}{%", *tabular[:-1], r"\end{tabular}}"]
    return "\n".join(
        [note, rf"\begin{{{kind}}}", rf"\centering{size}", title, *tabular, rf"\end{{{kind}}}", ""]
    )


def _headings(cells: Grid) -> list[str]:
    def cell(text: str, n: int) -> str:
        return rf"\multicolumn{{{n}}}{{c}}{{{escaping.latex(text)}}}" if n > 1 else escaping.latex(text)

    levels = (spans(cells.head, level) for level in range(len(cells.head)))
    return [" & ".join(cell(*span) for span in level) + r" \\" for level in levels]


def _rows(cells: Grid) -> list[str]:
    def cell(text: str, is_number: bool, is_bold: bool) -> str:
        shown = f"$-${escaping.latex(text[1:])}" if is_number and text[:1] == "-" else escaping.latex(text)
        return rf"\textbf{{{shown}}}" if is_bold else shown

    return [
        " & ".join(map(cell, row, cells.numeric, bold)) + r" \\"
        for row, bold in zip(cells.body, cells.bold, strict=True)
    ]
