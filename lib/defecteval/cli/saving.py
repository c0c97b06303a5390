"""Write a table in the format that its file's name asks for, one part at a time."""

import bz2
import gzip
import lzma
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd

from defecteval import escaping, files
from defecteval.errors import InputError

OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
SEPARATORS = {".csv": ",", ".txt": ",", "": ",", ".tsv": "\t"}
SHEET_ROWS = 2**20 - 1


def format_of(path: Path, n_rows: int = 0) -> str:
    """Refuses, before any work, a name that promises what would not be written."""
    is_packed = path.suffix.lower() in OPENERS
    suffix = Path(path.stem if is_packed else path).suffix.lower()
    if suffix not in SEPARATORS and (is_packed or suffix not in (".parquet", ".xlsx")):
        raise InputError(
            f"{path.name} must end in .csv, .tsv (also with .gz, .bz2 or .xz), .parquet or .xlsx."
        )
    if suffix == ".xlsx" and n_rows > SHEET_ROWS:
        raise InputError(
            f"{path.name} would have {n_rows:,} rows, more than a sheet holds. Choose .parquet or .csv."
        )
    return suffix


def save(parts: Iterator[pd.DataFrame], path: Path) -> None:
    suffix = format_of(path)
    with files.atomic(path) as partial, OPENERS.get(path.suffix.lower(), open)(partial, "wb") as file:
        if suffix == ".xlsx":
            escaping.without_formulas(pd.concat(parts)).to_excel(file, index=False, engine="openpyxl")
        elif suffix == ".parquet":
            import pyarrow as pa
            import pyarrow.parquet as pq

            tables = (pa.Table.from_pandas(part, preserve_index=False) for part in parts)
            with pq.ParquetWriter(file, (first := next(tables)).schema) as writer:
                for table in chain([first], tables):
                    writer.write_table(table)
        else:
            for number, part in enumerate(parts):
                file.write(escaping.to_csv(part, sep=SEPARATORS[suffix], header=not number).encode())
