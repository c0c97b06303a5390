"""Keep the tables that experiments compute, so that the paper can be rebuilt without the raw data."""

import hashlib
import json
import re
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from defecteval import files, run
from defecteval.errors import DataUnavailable, InputError
from defecteval.experiment import skips

TOLERANCE = 1e-6  # for fractions; counts and text must be equal
_KEY = b"defecteval"
FORMAT = 2  # 1 packed the skips into the table's metadata; 2 has them in a table beside it


def recorded(name: str, experiment: Callable[..., pd.DataFrame], /, **parameters: Any) -> pd.DataFrame:
    """Call `experiment(**parameters)` and store its table in results/, with the parameters and data checksums.

    If the data cannot be had, return the stored table, provided that it has the same parameters.
    This is a record, not a cache: with the data at hand the experiment always runs.

    Parameters
    ----------
    name : str
        Of the record. It must be usable as a file name.
    experiment : callable
        A function that returns a DataFrame.
    **parameters
        The keywords to call it with.
    """
    if not re.fullmatch(r"\w[\w.-]*", name):
        raise InputError(f"A record's name must be usable as a file name, got {name!r}.")
    context = run.current()
    asked = json.loads(json.dumps(parameters, default=_describe))
    own, shared = Path(context.notebook, f"{name}.parquet"), Path(f"{name}.parquet")
    # An experiment of the notebook's own, or a shared one with other parameters, never replaces a shared record.
    is_shared = getattr(experiment, "__module__", "__main__") != "__main__"
    if is_shared and (context.records / shared).exists():
        is_shared = provenance(context.records / shared).get("parameters", asked) == asked
    place = shared if is_shared else own
    stored, target = context.records / place, context.out / "results" / place
    try:
        with files.lock(f"{name} {asked}"), files.watching() as seen:
            table = experiment(**parameters)
    except DataUnavailable as error:
        if problem := _why_unusable(stored, asked, context.records / shared):
            raise DataUnavailable(f"{name!r} {problem}, so it must be computed. {error}") from None
        contents = {path.name: path.read_bytes() for path in (stored, _skips_beside(stored)) if path.exists()}
    else:
        if not isinstance(table, pd.DataFrame):
            raise InputError(f"The experiment {name!r} must return a DataFrame, got {type(table).__name__}.")
        data = {path.name: files.sha256(path) for path in sorted(seen) if path.is_file()}
        tables = {stored: table}
        if "skipped" in table.attrs:
            tables[_skips_beside(stored)] = skips.skipped(table)
        contents = {}
        for path, each in tables.items():
            fresh = _as_parquet(each, {"format": FORMAT, "parameters": asked, "data": data})
            contents[path.name] = fresh if difference(path, BytesIO(fresh)) else path.read_bytes()
    for name, content in contents.items():
        files.write(target.with_name(name), content)
    table, *beside = (_read(BytesIO(content)) for content in contents.values())
    return skips.attached(table, *beside) if beside else table


def _skips_beside(record: Path) -> Path:
    return record.with_suffix(".skipped.parquet")


def _read(record: Path | BytesIO) -> pd.DataFrame:
    return pd.read_parquet(record, page_checksum_verification=True)


def _is_damaged(record: Path) -> bool:
    try:
        _read(record)
    except (OSError, ValueError, pa.ArrowException):
        return True
    return False


def _describe(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    is_abridged = isinstance(value, pd.Series | pd.Index) and ".." in str(value)
    if isinstance(value, pd.DataFrame) or is_abridged:
        return f"DataFrame {hashlib.sha256(pd.util.hash_pandas_object(value).to_numpy()).hexdigest()}"
    return str(value)


def _why_unusable(stored: Path, asked: dict[str, Any], usual: Path) -> str | None:
    """`usual` is the shared record, whose parameters are the ones to name if this one does not exist."""
    if any(path.exists() and _is_damaged(path) for path in (stored, _skips_beside(stored))):
        return "has a damaged record in results/"
    if provenance(stored).get("parameters") == asked:
        return None
    if (had := (provenance(stored) or provenance(usual)).get("parameters", asked)) == asked:
        return "has no record in results/"
    changed = [key for key in had | asked if had.get(key) != asked.get(key)]
    return "was recorded with " + "; ".join(
        f"{key}={had.get(key)!r}, not {asked.get(key)!r}" for key in changed
    )


def _as_parquet(table: pd.DataFrame, source: dict[str, Any]) -> bytes:
    named_index = any(level is not None for level in table.index.names)
    table = table.copy(deep=False)
    table.attrs = {key: value for key, value in table.attrs.items() if key not in ("skipped", "runs")}
    content, buffer = pa.Table.from_pandas(table, preserve_index=named_index), BytesIO()
    content = content.replace_schema_metadata({**content.schema.metadata, _KEY: json.dumps(source)})
    pq.write_table(content, buffer, compression="zstd", compression_level=12, write_page_checksum=True)
    return buffer.getvalue()


def provenance(path: Path | BytesIO) -> dict[str, Any]:
    """A record's parameters and data checksums; empty if the file is damaged or is no record."""
    try:
        return dict(json.loads((pq.read_schema(path).metadata or {}).get(_KEY, "{}")))
    except (OSError, ValueError, pa.ArrowException):
        return {}


def difference(stored: Path, fresh: Path | BytesIO) -> str | None:
    """How two records disagree, or None if they agree within the tolerance."""
    if not (source := provenance(stored)) or _is_damaged(stored):
        return "it is missing or damaged"
    if source | {"format": FORMAT} != provenance(fresh):
        return "its parameters or data checksums differ"
    old, new = _read(stored), _read(fresh)
    if list(old.columns) != list(new.columns) or not old.index.equals(new.index):
        return f"it has {len(old):,} rows of {list(old.columns)}, not {len(new):,} of {list(new.columns)}"
    for column in old:
        a, b = old[column], new[column]
        if a.dtype.kind == b.dtype.kind == "f":
            unequal = ~np.isclose(a, b, rtol=TOLERANCE, atol=TOLERANCE, equal_nan=True)
        else:
            unequal = (a.astype("string").fillna("") != b.astype("string").fillna("")).to_numpy(bool)
        if unequal.any():
            at = unequal.argmax()
            return f"{column} differs in {unequal.sum():,} rows, first in row {at}: {a.iloc[at]} against {b.iloc[at]}"
    return None
