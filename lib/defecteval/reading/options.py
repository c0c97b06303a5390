"""What the user tells the reader: in a call, on the command line, or in a `reading.toml` beside the data."""

import tomllib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import pandas as pd

from defecteval import files
from defecteval.errors import InputError, few
from defecteval.reading.formats import Source, data_files, read_table
from defecteval.reading.table import Table


@dataclass(frozen=True)
class Options:
    """What to tell the reader where a file does not speak for itself. Names match in any letter case.

    Each is a keyword of `load_corpus`, `read_release`, `describe` and `audit`, and may stand in a `reading.toml`.

    Attributes
    ----------
    label : str
        The column that says whether a row is defective, or counts its defects.
    defective : str
        The label's value that means defective.
    size : str
        The column with a row's size, or a sum of columns such as "la+ld".
    module : str
        The column that names each row.
    project, version, date : str
        The columns that say which release a row belongs to, and when that came out.
    known : str
        The column that says when a defect became known: a date, or days after the row's own.
    metrics : list of str
        The only columns to learn from. By default they are all the other numeric ones.
    ignore : list of str
        Columns to leave out.
    keep : list of str
        Columns to learn from, though the reader would leave them out or refuse them.
    decimal : str
        The decimal mark, "." or ",".
    date_order : str
        "dmy" or "mdy", for dates such as 01/02/2004.
    """

    label: str | None = None
    defective: str | None = None
    size: str | None = None
    module: str | None = None
    project: str | None = None
    version: str | None = None
    date: str | None = None
    known: str | None = None
    metrics: Sequence[str] | None = None
    ignore: Sequence[str] = ()
    keep: Sequence[str] = ()
    decimal: str | None = None
    date_order: str | None = None

    def __post_init__(self) -> None:
        for name in ("metrics", "ignore", "keep"):
            if isinstance(value := getattr(self, name), str):
                object.__setattr__(self, name, [value])


def options_for(source: Source, given: dict[str, Any]) -> Options:
    return Options(**_stored(source) | given)


def open_file(source: Source, given: dict[str, Any]) -> tuple[Table, Options]:
    return (table := read_table(source)), options_of(source, table, given)


def options_of(source: Source, table: Table, given: dict[str, Any]) -> Options:
    """One file's options. A `reading.toml` speaks for its whole folder, so it may name columns of other files."""
    stored = _stored(source)
    options = Options(**stored | given)
    for role in ("project", "version", "date"):
        if role in stored and role not in given and not table.called(stored[role]):
            require_columns(role, [stored.pop(role)], _tables_beside(source))
    if absent := [name for name in options.ignore if not table.called(name)]:
        require_columns("ignore", absent, [table] if "ignore" in given else _tables_beside(source))
    return Options(**stored | given)


def require_columns(option: str, wanted: Sequence[str], tables: Iterable[Table]) -> None:
    """A misspelt name must not pass in silence: the column that it meant would stay in."""
    absent = list(wanted)
    seen: dict[str, None] = {}
    for table in tables if absent else ():
        seen |= dict.fromkeys(table.names)
        if not (absent := [name for name in absent if not table.called(name)]):
            return
    if absent:
        raise InputError(f"{option} names {absent[0]!r}, but there is no such column among {few(seen)}.")


def _tables_beside(source: Any) -> Iterable[Table]:
    for path in sorted(data_files(Path(source).parent), key=lambda path: path.stat().st_size):
        with suppress(InputError):
            yield read_table(path)


def _stored(source: Source) -> dict[str, Any]:
    if isinstance(source, pd.DataFrame):
        return {}
    path = (Path(source) if Path(source).is_dir() else Path(source).parent) / "reading.toml"
    files.saw(path)
    try:
        options = tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {}
        Options(**options)
    except (ValueError, TypeError) as error:
        known = ", ".join(option.name for option in fields(Options))
        raise InputError(f'{path} must set options such as label = "bugs", among {known}: {error}') from error
    return options
