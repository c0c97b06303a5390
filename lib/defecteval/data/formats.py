"""Open CSV, TSV, ARFF, Parquet, xlsx or a DataFrame as a Table."""

import csv
import io
import os
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import charset_normalizer
import numpy as np
import pandas as pd
import pyarrow as pa

from defecteval import limits
from defecteval.data import witness
from defecteval.data.delimited import read_delimited
from defecteval.data.numbers import ends_in_total
from defecteval.data.table import Table
from defecteval.errors import InputError

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame
SUFFIXES = (".csv", ".tsv", ".txt", ".arff", ".parquet", ".xlsx")
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "latin_1"]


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
    witness.saw(path)
    suffix = path.suffix.lower()
    try:
        if suffix == ".parquet":
            return _from_frame(path.name, pd.read_parquet(path))
        if suffix in (".xlsx", ".xls"):
            return _from_workbook(path)
        decoded = charset_normalizer.from_bytes(path.read_bytes(), cp_isolation=ENCODINGS, threshold=1).best()
    except (OSError, pa.ArrowException, zipfile.BadZipFile) as error:
        raise InputError(f"{path.name} cannot be opened ({error}). Save it as CSV or xlsx.") from error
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


def _from_workbook(path: Path) -> Table:
    import openpyxl

    book = openpyxl.load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)
    sheets = {}
    for sheet in book.worksheets:
        sheet.reset_dimensions()
        rows = list(sheet.iter_rows(values_only=True))
        width = max(map(len, rows), default=0)
        if sum(sum(cell is not None for cell in row) > 1 for row in rows) > 1 or len(book.worksheets) == 1:
            text = io.StringIO()
            csv.writer(text).writerows([*row, *[None] * (width - len(row))] for row in rows)
            sheets[sheet.title] = text.getvalue()
    if len(sheets) != 1:
        raise InputError(
            f"{path.name} has tables on {len(sheets)} sheets ({', '.join(sheets)}). Save the one to use by itself."
        )
    return read_delimited(path.name, sheets.popitem()[1], separators=",")


def _from_arff(source: str, text: str) -> Table:
    import arff

    lines = [line.strip().replace("\t", " ") for line in text.splitlines()]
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

    def locate(row: int) -> str:
        data_lines = [number for number, line in enumerate(lines, 1) if line and line[0] not in "%@"]
        return f"line {data_lines[row]}"

    return replace(_from_frame(source, frame), locate=locate)
