"""Read a file of predictions: the truth, and one or more models' scores in wide or long form."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from defecteval.data import names
from defecteval.data.dates import read_dates
from defecteval.data.formats import Source, read_table
from defecteval.data.reader import Options, Reading
from defecteval.errors import InputError

_SCORE_WORDS = {*names.SCORE, "p", "margin", "confidence"}
_CLEAN_WORDS = {"clean", "false", "no", "not", "non", "neg", "negative"}


@dataclass
class Scored:
    """Each model's rows have `defects` and `score`, and those of `size`, `risk`, `id`, `project`,
    `release`, `date`, `seed` and `fold` that the file gives. Rows of two models pair up by `module`:
    in wide form the row's number, and in long form its id."""

    source: str
    models: dict[str, pd.DataFrame]
    label: str
    size: str | None
    unused: list[str]


def read_predictions(source: Source, options: Options, score: Sequence[str] = ()) -> Scored:
    reading = Reading(read_table(source), options)
    table = reading.table
    groups = {"project": reading.project, "release": reading.version}
    groups |= {"seed": table.find(None, names.SEED), "fold": table.find(None, names.FOLD)}
    shared = pd.DataFrame({"defects": reading.defects})
    for role, column in groups.items():
        if column is not None:
            shared[role] = table.groups(column, required=role != "release")
    if reading.date is not None:
        shared["date"] = read_dates(table, reading.date, options.date_order)
    if reading.module is not None:
        shared["id"] = table.distinct(reading.module)[0]
    if reading.size is not None:
        shared["size"] = _complete(reading, reading.size, reading.sizes())

    chosen = [table.named(name) for name in ([score] if isinstance(score, str) else score)]
    if reading.label in chosen:
        raise InputError(f"{reading.name(reading.label)!r} is the truth, so it cannot also be a score.")
    model = table.find(None, names.MODEL)
    if model is not None and (
        model in chosen or (reading.numbers.is_numeric(model) and not table.matching(names.SCORE))
    ):
        model = None  # a column of scores that happens to be called "model"
    taken = {reading.label, reading.size, model}
    columns = chosen or _score_columns(reading, [c for c in range(len(table.names)) if c not in taken])
    if model is None:
        if twice := [name for name in (table.names[c] for c in columns) if table.names.count(name) > 1]:
            raise InputError(f"{table.source} has two columns called {twice[0]!r}. Rename one.")
        shared["module"] = np.arange(len(table))
        models = {table.names[column]: shared.assign(score=_complete(reading, column)) for column in columns}
    else:
        columns = chosen or [c for c in table.matching(names.SCORE) if c in columns][:1] or columns
        if len(columns) > 1:
            listed = ", ".join(table.names[column] for column in columns)
            raise InputError(
                f"{table.source} has a model column, so name its one score among {listed} with score= (--score)."
            )
        shared["score"] = _complete(reading, columns[0])
        if (risk := table.find(None, ["risk"])) not in (None, columns[0]) and reading.numbers.is_numeric(
            risk
        ):
            shared["risk"], columns = _complete(reading, risk), [*columns, risk]
        if "id" in shared:
            shared["module"] = shared.id
        models = dict(list(shared.groupby(table.groups(model), observed=True, sort=False)))
    used = {*taken, *columns, *groups.values(), reading.date, reading.module}
    unused = [name for column, name in enumerate(table.names) if column not in used and name]
    return Scored(table.source, models, table.names[reading.label], reading.name(reading.size), unused)


def _complete(reading: Reading, column: int, values: np.ndarray | None = None) -> np.ndarray:
    values = reading.numbers.read(column) if values is None else values
    if np.isnan(values).any():
        raise reading.table.error(
            np.isnan(values).argmax(), column, "the value is missing. Fill it in or remove the row."
        )
    return values


def _score_columns(reading: Reading, free: list[int]) -> list[int]:
    """The numeric columns with no other role, less those that are plainly metrics or the clean class's share."""
    table = reading.table
    name = {
        c: table.names[c]
        for c in free
        if not reading.why_unused(c) and table.columns[c].null_count < len(table)
    }
    values = {
        c: reading.numbers.read(c) for c in name if names.key(name[c]) not in (*names.LABEL, *names.SIZE)
    }
    if not values:
        raise InputError(
            f"{table.source} has no score column among {', '.join(table.names)}. Name it with score= (--score)."
        )
    has_plain_score = any(names.key(name[column]) in names.SCORE for column in values)

    def is_metric(column: int) -> bool:
        own = values[column]
        unbounded = np.nanmin(own) < 0 or np.nanmax(own) > 1
        return bool(
            unbounded
            and not names.words(name[column]) & _SCORE_WORDS
            and (has_plain_score or (own % 1 == 0).all())
        )

    def is_complement(column: int) -> bool:
        for_clean = names.words(name[column]) & _CLEAN_WORDS or name[column].endswith("0")
        return bool(for_clean) and any(
            np.allclose(values[column] + other, 1, atol=0.011) for other in values.values()
        )

    return [column for column in values if not is_metric(column) and not is_complement(column)] or list(
        values
    )
