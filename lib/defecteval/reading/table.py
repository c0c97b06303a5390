"""A file's cells under its header, able to say where each cell came from."""

import re
import unicodedata
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from defecteval.errors import InputError, few
from defecteval.reading.names import folded, key


@dataclass(frozen=True)
class Table:
    """Columns are addressed by position, since names may repeat. Text is trimmed; an empty cell is null."""

    source: str
    names: list[str]
    columns: list[pa.ChunkedArray]
    locate: Callable[[int], str]  # from a row to "line 12"; slow, so only for errors
    usual_decimal: str | None = "."  # None where the separator suggests that a comma is as likely
    stored_as_numbers: Collection[str] = ()  # a sheet's numeric cells, which are written with a point

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def error(self, row: int | np.integer, column: int, problem: str) -> InputError:
        return InputError(f"{self.source}, {self.locate(int(row))}, column {self.names[column]!r}: {problem}")

    def matching(self, usual: Sequence[str], *, numbered: bool = False) -> list[int]:
        """The columns that have one of the `usual` names, in that order; if `numbered`, also before ID or Number."""
        keys = [key(name) for name in self.names]
        if numbered:
            keys = [re.sub(r"(?<=...)(name|ids?|number|num|nr|no|index|idx)$", "", name) for name in keys]
        return [column for wanted in usual for column, name in enumerate(keys) if name == wanted]

    def find(self, given: str | None, usual: Sequence[str] = ()) -> int | None:
        """The column that the user named, or else the first with a usual name."""
        return self.named(given) if given is not None else next(iter(self.matching(usual)), None)

    def called(self, name: str) -> list[int]:
        """The columns of that name, or else of that name in another letter case or with other spaces."""
        exact = [column for column, own in enumerate(self.names) if own == name]
        return exact or [column for column, own in enumerate(self.names) if _loosely(own) == _loosely(name)]

    def named(self, name: str) -> int:
        if found := self.called(name):
            return found[-1]
        raise InputError(f"{self.source} has no column {name!r}; it has {few(self.names)}.")

    def text(self, column: int) -> pa.ChunkedArray:
        return self.columns[column].cast(pa.large_string())

    def distinct(self, column: int) -> tuple[np.ndarray, list[str]]:
        """Each row's index into the column's distinct texts, of which "" stands for an empty cell."""
        encoded = self._encoded(column)
        return encoded.indices.to_numpy(), encoded.dictionary.to_pylist()

    def codes(self, column: int) -> np.ndarray:
        """A number for each row, the same wherever the text is."""
        return np.asarray(self._encoded(column).indices)

    def _encoded(self, column: int) -> pa.DictionaryArray:
        return pc.dictionary_encode(self.text(column).fill_null("").combine_chunks())

    def groups(self, column: int, *, required: bool = True) -> pd.Categorical:
        """A column of names. Spellings that differ only in case or Unicode form are one name."""
        codes, texts = self.distinct(column)
        if required and "" in texts:
            raise self.error((codes == texts.index("")).argmax(), column, "the cell is empty. Fill it in.")
        spelling: dict[str, str] = {}
        names = pd.Categorical(
            [spelling.setdefault(folded(text), unicodedata.normalize("NFC", text)) for text in texts]
        )
        return names[codes]

    def without(self, unwanted: Sequence[str]) -> "Table":
        dropped = {column for name in unwanted for column in self.called(name)}
        return self.only([column for column in range(len(self.names)) if column not in dropped])

    def only(self, kept: Sequence[int]) -> "Table":
        return replace(self, names=[self.names[i] for i in kept], columns=[self.columns[i] for i in kept])

    def take(self, rows: np.ndarray) -> "Table":
        columns = [column.take(rows) for column in self.columns]
        return replace(self, columns=columns, locate=lambda row: self.locate(int(rows[row])))

    def tidied(self) -> "Table":
        """Trim the text, and drop empty rows and the empty columns that have no name."""
        table = replace(
            self, names=[name.strip() for name in self.names], columns=list(map(_trimmed, self.columns))
        )
        table = table.only(
            [i for i, cells in enumerate(table.columns) if table.names[i] or cells.null_count < len(cells)]
        )
        if table.columns and all(column.null_count for column in table.columns):
            filled = np.any([column.is_valid().to_numpy() for column in table.columns], axis=0)
            return table.take(np.flatnonzero(filled))
        return table


def _loosely(name: str) -> str:
    return re.sub(r"[\s_.-]+", "", folded(name))  # lcom* is another metric than lcom


def is_text(column: pa.ChunkedArray) -> bool:
    return bool(pa.types.is_string(column.type) or pa.types.is_large_string(column.type))


def _trimmed(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if not is_text(column):
        return column
    text = pc.utf8_trim(column, ' \t\r\n\0"\u00a0')
    is_empty = pc.equal(text, "")
    return pc.if_else(is_empty, None, text) if pc.any(is_empty).as_py() else text
