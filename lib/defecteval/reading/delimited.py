"""Find the separator and the header in delimited text, and read the rows below."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

import pyarrow as pa
import pyarrow.csv

from defecteval.errors import InputError
from defecteval.reading.names import KNOWN, key
from defecteval.reading.numbers import UNKNOWN
from defecteval.reading.table import Table

SEPARATORS = ",;\t|"
LOOKAHEAD = 100  # records in which the header must lie
_NUMBER = re.compile(r'[\s"]*[+-]?[.,]?\d[\d\s.,:/%eE+-]*"?')


class Layout(NamedTuple):
    fit: int  # how much the header looks like one
    separator: str
    names: list[str]
    last_header_line: int


def read_delimited(source: str, text: str, separators: str = SEPARATORS) -> Table:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if re.search(r"inst#,? +actual,? +predicted", text[:100_000]):
        raise InputError(
            f"{source} is Weka's text output. Under Output predictions choose CSV, and save that."
        )
    top = text[:2_000_000]
    layouts = [layout for each in separators if each in top and (layout := _layout(top, each))]
    if not layouts:
        raise InputError(
            f"{source} is empty."
            if not text.strip()
            else f"{source} has no header row of names separated by commas, semicolons, tabs or bars. Add one."
        )
    _, separator, names, header_end = max(layouts, key=lambda layout: layout.fit)
    body = "".join(text.split("\n", header_end)[header_end:])

    def locate(row: int) -> str:
        lines = (line for line, cells in _records(body, separator) if len(cells) == len(names))
        return f"line {header_end + next(islice(lines, row, None))}"

    def is_noise(line: str) -> bool:
        return not line.strip(f' \t"{separator}') or line.startswith(("#", "```"))

    positions = [str(position) for position in range(len(names))]
    try:
        cells = pyarrow.csv.read_csv(
            pa.BufferReader(f"{body}\n".encode()),
            pyarrow.csv.ReadOptions(column_names=positions, use_threads=False),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                invalid_row_handler=lambda row: "skip" if is_noise(row.text) else "error",
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(positions, pa.string())),
        )
    except pa.ArrowInvalid as error:
        for line, row in _records(body, separator):
            if len(row) != len(names) and not is_noise(separator.join(row)):
                is_cut = len(row) < len(names) and line > body.rstrip().count("\n")
                raise InputError(
                    f"{source}, line {header_end + line}: {len(row)} cells under a header of {len(names)}. "
                    f"{'The file seems to be cut short. ' * is_cut}"
                    f"Complete the row or remove it, and put quotes around any value that holds {separator!r}."
                ) from error
        raise InputError(f"{source} cannot be read as a table: {str(error)[:200]}") from error
    last = body[body.rfind("\n") + 1 :]
    ends_early = (
        last.endswith(separator) and not is_noise(last) and cells.columns[-1][:-1].to_pylist().count("") == 0
    )
    if (ends_early and len(cells) > 2) or (len(cells) and f'{separator}"' in last and last.count('"') % 2):
        raise InputError(
            f"{source}, {locate(len(cells) - 1)}: the last row is cut short. Complete it or remove it."
        )
    return Table(source, names, cells.columns, locate, "." if separator == "," else None)


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each record with the number of its last line."""
    reader = csv.reader(io.StringIO(text), delimiter=separator)
    try:
        for cells in reader:
            yield reader.line_num, cells
    except csv.Error:  # an endless quoted field: not this separator
        return


def _layout(text: str, separator: str) -> Layout | None:
    """The header is the first record with the most names, with a bonus for the usual ones."""
    records = [(line, cells) for line, cells in islice(_records(text, separator), LOOKAHEAD) if any(cells)]
    fits = _fits([cells for _, cells in records])
    for at in sorted(range(len(records)), key=lambda at: -fits[at]):
        line, names = records[at]
        below = [cells for _, cells in records[at + 1 :] if "".join(cells).strip()] or [names]
        width = Counter(map(len, below)).most_common(1)[0][0]
        if fits[at] < 1 or len(names) < 2 or width < 2:
            continue
        numbered = all(cells[0] == str(n) for n, cells in enumerate(below, 1))
        if width == len(names) + 1 and not any(cells[-1].strip() for cells in below):
            names = [*names, ""]  # a separator ends each row
        elif width == len(names) + 1 and numbered and separator != ",":
            names = ["", *names]  # R's row names have no heading; after commas, a decimal comma is as likely
        elif not "".join(names[width:]).strip():
            names = names[:width]
        return Layout(fits[at], separator, [name.strip(' "') for name in names], line)
    return None


def _fits(records: list[list[str]]) -> list[int]:
    """How much each record looks like a header. One whose numbers stand where most rows have theirs is data."""
    distinct = set(chain.from_iterable(records))
    numbers = {cell for cell in distinct if _NUMBER.fullmatch(cell) or cell.strip().lower() in UNKNOWN}
    numeric = [tuple(map(numbers.__contains__, cells)) for cells in records]
    usual = Counter(numeric[::-1]).most_common(1)[0][0] if records else ()
    texts = [[entry for entry in enumerate(cells) if entry[1] not in numbers] for cells in records]
    copies = Counter(chain.from_iterable(texts))
    fits = []
    for words, is_number in zip(texts, numeric, strict=True):
        known = {key(cell) for at, cell in words if copies[at, cell] == 1} & KNOWN
        is_data = is_number == usual and any(is_number) and not known
        fits.append(0 if is_data else len({key(cell) for _, cell in words}) + 2 * len(known))
    return fits
