"""Keep users' text as text in spreadsheets, LaTeX, Markdown and figures."""

import re
from typing import Any

import pandas as pd

_LATEX = {
    **{char: f"\\{char}" for char in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # After the \\ that ends a row, these two would be read as its options.
    "[": "{[}",
    "*": "{*}",
    "\n": " ",
}


def latex(text: object) -> str:
    return "".join(_LATEX.get(char, char) for char in str(text))


def markdown(text: object) -> str:
    """Entities, unlike backslashes, also survive Jupyter's search for formulas."""
    return re.sub(r"[\\`*_\[\]<>&$|~#!\n]", lambda match: f"&#{ord(match[0])};", str(text))


def plot_label(text: object) -> str:
    """Text as a label that matplotlib shows as it is.

    Matplotlib reads $...$ as a formula, and leaves labels that start with _ out of legends.

    Parameters
    ----------
    text : object
        A name, or any value that can be turned into text.
    """
    label = str(text).replace("$", r"\$")
    return f" {label}" if label.startswith("_") else label


def _cell(value: Any) -> Any:
    is_formula = isinstance(value, str) and re.match(r"[=@\t\r]|[+-](?![\d.]+$)", value)
    return f"'{value}" if is_formula else value


def without_formulas(table: pd.DataFrame) -> pd.DataFrame:
    """The table with a leading quote on all text that a spreadsheet would take for a formula."""
    safe = table.set_axis([_cell(str(name)) for name in table.columns], axis=1)
    for position, (_, values) in enumerate(table.items()):
        if values.dtype.kind not in "biufM" and any(_cell(value) is not value for value in values.unique()):
            safe.isetitem(position, values.astype(object).map(_cell))
    return safe


def to_csv(table: pd.DataFrame, **options: Any) -> str:
    """CSV without the index and without formulas. The options are those of pandas."""
    return str(without_formulas(table).to_csv(index=False, lineterminator="\n", **options))
