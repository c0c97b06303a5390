"""A DataFrame as the cells of a table, and those as text or HTML."""

import re
from collections.abc import Iterable
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from defecteval import escaping, files
from defecteval.metrics.table import find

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


class Grid(NamedTuple):
    head: list[list[str]]
    body: list[list[str]]
    numeric: list[bool]  # per column
    bold: list[list[bool]]  # per cell of the body


def heading(name: object) -> str:
    """The library's column names in words. Any other text stays as it is."""
    measure = find(name) if isinstance(name, str) and name.islower() else None
    return measure.label if measure else HEADINGS.get(str(name), str(name))


def grid(table: pd.DataFrame, digits: int, *, words: bool = True, bold: pd.DataFrame | None = None) -> Grid:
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
    marks = np.zeros(columns.shape, bool)
    marks[:, n_index:] = False if bold is None else bold
    return Grid(head, body, [kind.kind in "iuf" for kind in columns.dtypes], marks.tolist())


def spans(head: list[list[str]], level: int) -> list[tuple[str, int]]:
    """A heading row as (text, width); above the last row, equal neighbours share one cell."""
    keys = list(zip(*head[: level + 1], strict=True))
    starts = [at for at in range(len(keys)) if level == len(head) - 1 or not at or keys[at] != keys[at - 1]]
    return [
        (head[level][start], stop - start)
        for start, stop in zip(starts, [*starts[1:], len(keys)], strict=True)
    ]


def to_html(cells: Grid, caption: str) -> str:
    head, body, numeric, bold = cells
    align = [f' style="text-align:{"right" if is_number else "left"}"' for is_number in numeric]
    top = [
        "".join(
            f'<th colspan="{n}" style="text-align:center">{escape(text)}</th>'
            for text, n in spans(head, level)
        )
        for level in range(len(head) - 1)
    ]

    def line(tag: str, row: Iterable[str]) -> str:
        return "".join(f"<{tag}{style}>{html}</{tag}>" for html, style in zip(row, align, strict=True))

    def marked(text: str, is_bold: bool) -> str:
        return f"<b>{escape(text)}</b>" if is_bold else escape(text)

    headings = "".join(f"<tr>{row}</tr>" for row in [*top, line("th", map(escape, head[-1]))])
    rows = "\n".join(f"<tr>{line('td', map(marked, *row))}</tr>" for row in zip(body, bold, strict=True))
    return f"<p><i>{escape(caption)}</i></p>\n<table><thead>{headings}</thead>\n<tbody>{rows}</tbody></table>"


def to_text(table: pd.DataFrame, digits: int = 3) -> str:
    head, body, numeric, _ = grid(table, digits, words=False)
    widths = [max(map(len, column)) for column in zip(*head, *body, strict=True)]
    return "\n".join(
        "  ".join(
            text.rjust(width) if right else text.ljust(width)
            for text, width, right in zip(row, widths, numeric, strict=True)
        ).rstrip()
        for row in (*head, *body)
    )


def to_csv(table: pd.DataFrame) -> str:
    return escaping.to_csv(flat(table), "%.8g")


def save(table: pd.DataFrame, path: Path) -> None:
    """Write Parquet if the name asks for it, and otherwise CSV."""
    files.write(
        path, table.to_parquet(index=False) if path.suffix.lower() == ".parquet" else escaping.to_csv(table)
    )
