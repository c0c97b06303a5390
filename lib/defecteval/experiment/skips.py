"""The table of what was left out, which goes along with a table of results."""

import base64
import json
import lzma
from typing import Any, Self

import pandas as pd

from defecteval.errors import InputError


class _Columns(dict[str, list[Any]]):
    """pandas copies `attrs` at every step, and writes them to Parquet. Plain columns, never copied, suit both."""

    def __deepcopy__(self, memo: Any) -> Self:
        return self


def attached(results: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    plain = table.astype(dict.fromkeys(table.select_dtypes("datetime"), "string")).astype(object)
    results.attrs["skipped"] = _Columns(plain.where(plain.notna(), None).to_dict("list"))
    return results


def skipped(results: Any) -> pd.DataFrame:
    """A row per thing left out of results or predictions, with its `reason`. An empty `technique` means all.

    Parameters
    ----------
    results : DataFrame or Predictions
        From `evaluate`, `measure` or `predict`.
    """
    if not isinstance(results, pd.DataFrame):
        return results.skipped
    match results.attrs.get("skipped"):
        case dict(columns):
            return pd.DataFrame(columns).convert_dtypes()
        case str(packed):  # a record of format 1
            return pd.DataFrame(**json.loads(lzma.decompress(base64.b64decode(packed)))).convert_dtypes()
    raise InputError("This table does not come from evaluate() or measure(), so it has no list of skips.")
