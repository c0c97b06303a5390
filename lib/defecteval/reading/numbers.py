"""Read numbers with a decimal point or comma, and with or without thousands marks."""

import re
import unicodedata
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from defecteval.errors import InputError, few
from defecteval.reading.names import is_bookkeeping, key
from defecteval.reading.table import Table, is_text

UNKNOWN = {"", "na", "n/a", "#n/a", "nan", "null", "none", "?", "-", "<na>"}
TRUTH_VALUES = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}
_OTHER = {".": ",", ",": "."}
_SPELLING = {
    mark: re.compile(rf"[+-]?(\d*|[1-9]\d{{0,2}}([{other} ']\d{{3}})+)([{mark}]\d*)?(e[+-]?\d+)?%?")
    for mark, other in _OTHER.items()
}
_EITHER = r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$"  # 1.234 is one number with a decimal point, another with a comma


def parse(text: str, decimal: str) -> float | None:
    """A number, NaN for a spelling of "unknown", or None for anything else."""
    text = unicodedata.normalize("NFKC", text).lower().replace("\u2212", "-")
    # Weka stars a class's probability, and numpy writes one number as [0.3].
    text = text.strip("*[] ") or text
    if text in UNKNOWN:
        return np.nan
    if text.lstrip("+-") in ("inf", "infinity"):
        return float(text)
    if not (_SPELLING[decimal].fullmatch(text) and re.match(r"[+-]?[.,]?\d", text)):
        return TRUTH_VALUES.get(text)
    number = float(re.sub(rf"[{_OTHER[decimal]} '%]", "", text).replace(",", "."))
    return number / 100 if text.endswith("%") else number


class Numbers:
    """Reads a table's columns as numbers. The decimal mark is settled once, from the whole table."""

    def __init__(self, table: Table, decimal: str | None = None) -> None:
        if decimal not in (None, *_OTHER):
            raise InputError(f"decimal must be '.' or ',', got {decimal!r}.")
        self.table, self.given = table, decimal
        self._read: dict[int, np.ndarray] = {}

    def is_numeric(self, column: int) -> bool:
        """Whether at least half of the known cells are numbers; the rest are then errors, not text."""
        cells = self.table.columns[column]
        if not is_text(cells):
            return not pa.types.is_temporal(cells.type)
        sample = cells.drop_null()[:500]
        if plain(sample) is not None:
            return True
        known = [text for text in sample.to_pylist() if text.lower() not in UNKNOWN]
        return 2 * sum(any(parse(text, mark) is not None for mark in _OTHER) for text in known) >= len(known)

    def read(self, column: int) -> np.ndarray:
        """The column's numbers, with NaN where unknown. Text and infinite values are errors."""
        if column not in self._read:
            self._read[column] = self._parsed(column)
        return self._read[column]

    def read_all(self, columns: list[int]) -> list[np.ndarray]:
        """As `read`, but an error names every column that cannot be read."""
        errors = {}
        for column in columns:
            try:
                self.read(column)
            except InputError as error:
                errors[self.table.names[column]] = error
        if errors:
            (_, first), *others = errors.items()
            raise InputError(f"{first} Nor can these be read: {few(dict(others), 40)}.") if others else first
        return [self.read(column) for column in columns]

    def are_whole(self, column: int) -> bool:
        """Whether the column counts something. A few stray fractions, as in NASA's files, do not change that."""
        if not self.is_numeric(column):
            return False
        sample = self.table.columns[column].drop_null()[:2000]
        values = plain(sample) if self.table.usual_decimal == "." and self.given != "," else None
        values = self.read(column) if values is None else values
        return bool(np.count_nonzero(np.nan_to_num(values) % 1) <= len(values) / 20)

    def _parsed(self, column: int) -> np.ndarray:
        table, cells = self.table, self.table.columns[column]
        values = plain(cells)
        if is_text(cells) and (values is None or self._point_may_group(cells)):
            values = self._spelled(column)
        if values is None:
            raise table.error(0, column, "these are not numbers.")
        if np.isinf(values).any():
            raise table.error(
                np.isinf(values).argmax(), column, "the value is infinite. Correct or empty it."
            )
        return values

    def _point_may_group(self, cells: pa.ChunkedArray) -> bool:
        if (self.given or self.table.usual_decimal) == "." or not pc.any(
            pc.match_substring(cells, ".")
        ).as_py():
            return False
        return (self.given or self._evident) != "."

    def _spelled(self, column: int) -> np.ndarray:
        table, decimal = self.table, self.given or self._evident
        codes, texts = table.distinct(column)
        numbers = [
            float(text) if text in table.stored_as_numbers else parse(text, decimal or ".") for text in texts
        ]
        for code, (text, number) in enumerate(zip(texts, numbers, strict=True)):
            if text in table.stored_as_numbers:
                continue
            if decimal is None and re.match(_EITHER, text) and ("," in text or not table.usual_decimal):
                problem = (
                    "may hold a decimal or a thousands mark. Name the decimal mark: decimal= (--decimal)."
                )
            elif number is None and parse(text, _OTHER[decimal or "."]) is not None:
                problem = f"does not use the decimal mark {decimal!r} of the other numbers. Correct it."
            elif number is None:
                problem = "is not a number. Correct it, or leave the column out with ignore= (--ignore)."
            else:
                continue
            raise table.error((codes == code).argmax(), column, f"{text[:60]!r} {problem}")
        return np.array(numbers, dtype=np.float64)[codes]

    @cached_property
    def _evident(self) -> str | None:
        """The decimal mark of most numbers that can be read in one way only."""
        votes = dict.fromkeys(_OTHER, 0)
        for name, cells in zip(self.table.names, self.table.columns, strict=True):
            if is_text(cells) and not is_bookkeeping(name):
                marked = cells.filter(pc.match_substring_regex(cells, r"^[+-]?\d[^a-df-z/:]*[.,]\d"))
                for text in pc.unique(marked)[:200].to_pylist():
                    readings = [mark for mark in _OTHER if parse(text, mark) is not None]
                    if len(readings) == 1 and text not in self.table.stored_as_numbers:
                        votes[readings[0]] += 1
        return max(votes, key=votes.__getitem__) if any(votes.values()) else None


def plain(cells: pa.ChunkedArray) -> np.ndarray | None:
    """The numbers, if every cell is written as a program would write it."""
    try:
        return np.array(pc.cast(cells, pa.float64(), safe=False).to_numpy())
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return None


def ends_in_total(table: Table) -> bool:
    """Whether the last row is a spreadsheet's total: it says so, and some column adds up to it."""
    last = {key(cells[-1].as_py() or "") for cells in table.columns if len(table) > 2 and is_text(cells)}
    if not last & {"total", "totals", "grandtotal", "sum", "mean", "average"}:
        return False
    for column in range(len(table.names)):
        codes, texts = table.distinct(column)
        for mark in _OTHER:
            values = np.nan_to_num(np.array([parse(text, mark) for text in texts], dtype=np.float64))[codes]
            if (
                values[-1]
                and np.isclose(values[-1], [values[:-1].sum(), values[:-1].mean()], rtol=1e-3).any()
            ):
                return True
    return False
