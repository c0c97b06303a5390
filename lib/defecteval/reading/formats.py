"""Open CSV, TSV, ARFF, Parquet, xlsx or a DataFrame as a Table; a file may be compressed."""

import bz2
import csv
import gzip
import io
import lzma
import os
import re
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import charset_normalizer
import numpy as np
import pandas as pd
import pyarrow as pa

from defecteval import files, limits
from defecteval.errors import InputError, few
from defecteval.reading.delimited import read_delimited
from defecteval.reading.numbers import ends_in_total
from defecteval.reading.table import Table

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame
SUFFIXES = (".csv", ".tsv", ".txt", ".arff", ".parquet", ".xlsx")
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "latin_1"]


def _only_member(path: Path) -> Any:
    archive = zipfile.ZipFile(path)
    members = [
        name for name in archive.namelist() if name.lower().endswith(SUFFIXES) and "__MACOSX" not in name
    ]
    if len(members) != 1:
        raise InputError(
            f"{path.name} holds {len(members)} tables. Unpack it, and name the file or the folder."
        )
    return archive.open(members[0])


_UNPACK: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open, ".zip": _only_member}


def unpacked(path: Path) -> Path:
    """The path without the ending of its compression."""
    return path.with_suffix("") if path.suffix.lower() in _UNPACK else path


def data_files(folder: Path) -> list[Path]:
    """The tables in a folder. A compressed copy of one that lies there too is passed over."""
    paths = [p for p in folder.iterdir() if unpacked(p).suffix.lower() in SUFFIXES and p.name[0] not in ".~"]
    return sorted(path for path in paths if unpacked(path) == path or unpacked(path) not in paths)


def source_name(source: Source) -> str:
    return "data" if isinstance(source, pd.DataFrame) else unpacked(Path(source)).stem


def require_source(source: object) -> None:
    if not isinstance(source, str | os.PathLike | pd.DataFrame):
        raise InputError(
            f"Expected one path or a DataFrame, got {type(source).__name__}. Put the columns in a "
            "DataFrame, or the files in a folder."
        )


def read_table(source: Source) -> Table:
    require_source(source)
    table = _from_frame("the DataFrame", source) if isinstance(source, pd.DataFrame) else _from_file(source)
    table = table.tidied()
    if ends_in_total(table):
        table = table.take(np.arange(len(table) - 1))
    if not len(table):
        raise InputError(f"{table.source} has no modules: there is no row below its header.")
    return table


def _from_file(source: str | os.PathLike[str]) -> Table:
    path = Path(source)
    if not path.is_file():
        raise InputError(f"{path} is a folder, not a file." if path.is_dir() else f"There is no file {path}.")
    limits.enforce("FILE_BYTES", path.stat().st_size, f"The size of {path.name} in bytes")
    files.saw(path)
    try:
        with _UNPACK.get(path.suffix.lower(), lambda path: path.open("rb"))(path) as file:
            suffix = Path(
                file.name if isinstance(file, zipfile.ZipExtFile) else unpacked(path)
            ).suffix.lower()
            content = file.read(-1 if unpacked(path) == path else limits.setting("FILE_BYTES") + 1)
        limits.enforce("FILE_BYTES", len(content), f"The size of {path.name} in bytes, unpacked so far")
        if suffix == ".parquet":
            return _from_frame(path.name, pd.read_parquet(io.BytesIO(content)))
        if suffix in (".xlsx", ".xls"):
            return _from_workbook(path.name, content)
    except (OSError, EOFError, lzma.LZMAError, zlib.error, pa.ArrowException, zipfile.BadZipFile) as error:
        raise InputError(f"{path.name} cannot be opened ({error}). Save it as CSV or xlsx.") from error
    decoded = charset_normalizer.from_bytes(content, cp_isolation=ENCODINGS, threshold=1).best()
    if decoded is None:
        raise InputError(f"{path.name} is not text. Save it as CSV in UTF-8.")
    return (_from_arff if suffix == ".arff" else read_delimited)(path.name, str(decoded))


def _from_frame(source: str, frame: pd.DataFrame) -> Table:
    if any(name is not None for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    columns = []
    for _, values in frame.items():
        typed = pd.api.types.is_numeric_dtype(values) or pd.api.types.is_datetime64_any_dtype(values)
        array = pa.array(values if typed else values.astype("string"), from_pandas=True)
        columns.append(array if isinstance(array, pa.ChunkedArray) else pa.chunked_array([array]))
    return Table(source, [str(name) for name in frame.columns], columns, lambda row: f"row {row + 1}")


def _from_workbook(source: str, content: bytes) -> Table:
    import openpyxl

    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    sheets = {}
    for sheet in book.worksheets:
        sheet.reset_dimensions()
        rows = list(sheet.iter_rows(values_only=True))
        if sum(sum(cell is not None for cell in row) > 1 for row in rows) > 1 or len(book.worksheets) == 1:
            sheets[sheet.title] = rows
    if len(sheets) != 1:
        raise InputError(
            f"{source} has tables on {len(sheets)} sheets ({few(sheets)}). Save the one to use by itself."
        )
    rows, text = sheets.popitem()[1], io.StringIO()
    width = max(map(len, rows), default=0)
    csv.writer(text).writerows([*row, *[None] * (width - len(row))] for row in rows)
    # A sheet's numbers say nothing of the decimal mark in its text.
    numbers, texts = (
        {str(cell) for row in rows for cell in row if isinstance(cell, kind)} for kind in (float, str)
    )
    return replace(
        read_delimited(source, text.getvalue(), ","), usual_decimal=None, stored_as_numbers=numbers - texts
    )


def _from_arff(source: str, text: str) -> Table:
    import arff

    lines, day_first = [line.strip().replace("\t", " ") for line in text.splitlines()], {}
    attributes = [at for at, line in enumerate(lines) if line[:10].lower() == "@attribute"]
    for column, at in enumerate(attributes):
        # The parser would cut an integer's decimals off, which Weka keeps, and it knows no dates.
        if typed := re.fullmatch(
            r"""(?i)(@attribute +(?:'[^']*'|"[^"]*"|\S+) +)(integer|date) *(.*)""", lines[at]
        ):
            is_date = typed[2].lower() == "date"
            lines[at] = typed[1] + ("string" if is_date else "numeric")
            if is_date:
                day_first[column] = 0 <= typed[3].find("d") < typed[3].find("M")
    try:
        content = arff.load(iter(lines))
    except arff.ArffException as error:
        # The parser's own message breaks on a "%" in the line that it quotes.
        problem = type(error).__name__.removeprefix("Bad")
        shown = lines[error.line - 1] if 0 < error.line <= len(lines) else ""
        raise InputError(
            f"{source}, line {error.line}: not valid ARFF ({problem}): {shown[:200]!r}"
        ) from error
    frame = pd.DataFrame(content["data"], columns=[name for name, _ in content["attributes"]])
    for column, is_first in day_first.items():
        dates = pd.to_datetime(
            frame.iloc[:, column], format="mixed", dayfirst=is_first, errors="coerce", utc=True
        )
        if dates.count() == frame.iloc[:, column].count():  # otherwise it is read as any column of dates is
            frame.isetitem(column, dates.dt.tz_localize(None))

    def locate(row: int) -> str:
        data_lines = [number for number, line in enumerate(lines, 1) if line and line[0] not in "%@"]
        return f"line {data_lines[row]}"

    return replace(_from_frame(source, frame), locate=locate)
