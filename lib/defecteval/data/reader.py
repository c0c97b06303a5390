"""The one reader: decide what each column of a table is, and make a Release of it."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from defecteval.data import names
from defecteval.data.formats import Source, read_table
from defecteval.data.labels import read_labels
from defecteval.data.numbers import Numbers
from defecteval.data.release import Release
from defecteval.data.table import Table
from defecteval.errors import InputError, MissingValuesWarning

LEAST_TO_SUSPECT = 10  # with fewer modules of a class, a metric may match the label by chance


@dataclass(frozen=True)
class Options:
    """What to tell the reader where a file does not speak for itself. Names match in any letter case."""

    label: str | None = None
    defective: str | None = None  # the label's value that means defective
    size: str | None = None  # a column, or a sum such as "la+ld"
    module: str | None = None
    project: str | None = None
    version: str | None = None
    date: str | None = None
    metrics: Sequence[str] | None = None
    ignore: Sequence[str] = ()
    decimal: str | None = None  # "." or ","
    date_order: str | None = None  # "dmy" or "mdy"


class Reading:
    """A table with the role of each column decided."""

    def __init__(self, table: Table, options: Options) -> None:
        self.table = table = table.without(options.ignore)
        self.options, self.numbers = options, Numbers(table, options.decimal)
        self.label, self.defects = read_labels(self.numbers, options.label, options.defective)
        self.size = self._size_columns()
        self.size_name = "+".join(table.names[column] for column in self.size) or None
        self.version = table.find(options.version, names.VERSION)
        dates = filter(self._holds_dates, table.matching(names.DATE))
        self.date = table.named(options.date) if options.date else next(dates, None)
        self.project = table.find(options.project, names.PROJECT)
        called_name = table.matching(["name"])
        if self.project is None and len(called_name) == 2:  # Jureczko's files: name, version, name
            self.project = called_name[0]
        candidates = [
            column for column in table.matching(names.MODULE) if column not in (self.label, self.project)
        ]
        if len(candidates) > 1:
            candidates.sort(key=lambda column: -len(table.columns[column].unique()))
        self.module = table.named(options.module) if options.module else next(iter(candidates), None)

    def name(self, column: int | None) -> str | None:
        return None if column is None else self.table.names[column]

    def why_unused(self, column: int) -> str | None:
        """Why a column holds no measurement, or None if it does."""
        name = self.table.names[column]
        if column == self.label:
            return "the label"
        if column in (self.module, self.project, self.version, self.date) or names.is_bookkeeping(name):
            return "an identifier, row number or date"
        if not self.numbers.is_numeric(column):
            return "text"
        if column == 0 and names.key(name) in ("x", "v1", "n", "column1"):
            steps = np.diff(self.numbers.read(column))
            if len(steps) and (steps == 1).all():
                return "an identifier, row number or date"
        return None

    def left_out(self) -> dict[int, str]:
        """The columns that are not metrics, with the reason for each."""
        table = self.table
        if self.options.metrics is not None:
            chosen = {table.named(name) for name in self.options.metrics}
            if self.label in chosen:
                raise InputError(f"{self.name(self.label)!r} is the label, so it cannot be a metric.")
            return {column: "not asked for" for column in range(len(table.names)) if column not in chosen}
        reasons = {
            column: self.why_unused(column) or ("another label" if names.is_about_defects(name) else None)
            for column, name in enumerate(table.names)
        }
        return {column: reason for column, reason in reasons.items() if reason}

    def sizes(self) -> np.ndarray | None:
        parts = [self.numbers.read(column) for column in self.size]
        for column, part in zip(self.size, parts, strict=True):
            if (part < 0).any():
                raise self.table.error((part < 0).argmax(), column, "a size cannot be negative. Correct it.")
        return np.sum(parts, axis=0) if parts else None

    def release(self, name: str, **known: Any) -> Release:
        """All the rows as one release."""
        table, left_out = self.table, self.left_out()
        columns = [column for column in range(len(table.names)) if column not in left_out]
        metrics = tuple(table.names[column] for column in columns)
        if not metrics:
            raise InputError(f"{table.source} has no numeric metric among {', '.join(table.names)}.")
        folded = [metric.casefold() for metric in metrics]
        if twice := [metric for metric in metrics if folded.count(metric.casefold()) > 1]:
            raise InputError(f"{table.source} has two columns called {twice[0]!r}. Rename or remove one.")
        X = np.column_stack([self.numbers.read(column) for column in columns])
        self._refuse_copies_of_the_label(metrics, X)
        if gaps := missing_values(metrics, X):
            listed = ", ".join(f"{metric} ({count})" for metric, count in gaps.items())
            message = (
                f"{table.source} has missing values in {listed}. Use C4.5, or a pipeline with an imputer."
            )
            warnings.warn(message, MissingValuesWarning, stacklevel=3)
        modules = None if self.module is None else table.text(self.module).fill_null("").to_numpy()
        own = {"project": self._constant(self.project) or name, "version": self._constant(self.version)}
        fields: dict[str, Any] = {**own, **known}
        return Release(
            name, metrics=metrics, X=X, defects=self.defects, size=self.sizes(), modules=modules, **fields
        )

    def _size_columns(self) -> list[int]:
        """One column, or several whose sum is the size."""
        table, given = self.table, self.options.size
        if given:
            return [table.named(name) for name in ([given] if given in table.names else given.split("+"))]
        churn = table.matching(names.CHURN)
        usual = list(filter(self.numbers.is_numeric, table.matching(names.SIZE)))
        return usual[:1] or (churn if len(churn) == len(names.CHURN) else [])

    def _refuse_copies_of_the_label(self, metrics: Sequence[str], X: np.ndarray) -> None:
        y = self.defects > 0
        copies = ((X > 0) == y[:, None]).all(axis=0)
        if copies.any() and min(y.sum(), (~y).sum()) >= LEAST_TO_SUSPECT and self.options.metrics is None:
            raise InputError(
                f"{self.table.source}: {metrics[copies.argmax()]!r} is above 0 for exactly the defective "
                "modules, so it "
                "gives the label away. Leave it out with ignore= (--ignore), or list it in metrics= (--metrics)."
            )

    def _holds_dates(self, column: int) -> bool:
        """A column called "time" may hold a duration, as Halstead's does."""
        is_measured = names.key(self.table.names[column]) == "time" and self.numbers.is_numeric(column)
        return not is_measured or bool((self.numbers.read(column) > 1e8).all())

    def _constant(self, column: int | None) -> str:
        values = [] if column is None else self.table.groups(column, required=False).categories
        return values[0] if len(values) == 1 else ""


def missing_values(metrics: Sequence[str], X: np.ndarray) -> dict[str, int]:
    return {name: int(count) for name, count in zip(metrics, np.isnan(X).sum(axis=0), strict=True) if count}


def source_name(source: Source) -> str:
    return "data" if isinstance(source, pd.DataFrame) else Path(source).stem


def read_release(source: Source, **options: Any) -> Release:
    """Read a CSV, TSV, ARFF, Parquet or xlsx file, or a DataFrame, as one release; see `Options`."""
    return Reading(read_table(source), Options(**options)).release(source_name(source))


def describe(source: Source, **options: Any) -> dict[str, Any]:
    """What the reader understands of a file, as plain values."""
    reading = Reading(read_table(source), Options(**options))
    with warnings.catch_warnings(action="ignore", category=MissingValuesWarning):
        release = reading.release(source_name(source))
    roles = {"label": reading.label, "identifier": reading.module, "date": reading.date}
    return {
        "modules": len(release),
        "defective": release.n_defective,
        "defects": int(release.defects.sum()),
        **{role: reading.name(column) for role, column in roles.items()},
        "size": reading.size_name,
        "version": release.version or None,
        "metrics": list(release.metrics),
        "missing": missing_values(release.metrics, release.X),
        "left_out": [
            [reading.name(column), reason]
            for column, reason in reading.left_out().items()
            if column != reading.label
        ],
    }
