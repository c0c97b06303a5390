"""The one reader: decide what each column of a table is, and make a Release of it."""

import shlex
import warnings
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from defecteval.data.release import Release
from defecteval.errors import InputError, MissingValuesWarning, few
from defecteval.reading import names
from defecteval.reading.dates import read_dates
from defecteval.reading.formats import Source, source_name
from defecteval.reading.giveaways import giveaway
from defecteval.reading.known import read_known
from defecteval.reading.labels import holds_shares, read_labels
from defecteval.reading.numbers import Numbers
from defecteval.reading.options import Options, open_file
from defecteval.reading.table import Table


class Reading:
    """A table with the role of each column decided: its name proposes one, and its values decide."""

    def __init__(self, table: Table, options: Options) -> None:
        self.table = table = table.without(options.ignore)
        self.options, self.numbers = options, Numbers(table, options.decimal)
        self.label, self.defects = read_labels(self.numbers, options.label, options.defective)
        self.size = self._size_columns()
        self.size_name = "+".join(table.names[column] for column in self.size) or None
        self.version = table.find(options.version, names.VERSION)
        self.known = table.find(options.known, names.LABEL_KNOWN)
        self.date = table.named(options.date) if options.date else self._date_column()
        self.project = table.find(options.project, names.PROJECT)
        called_name = table.matching(["name"])
        if self.project is None and len(called_name) == 2:  # Jureczko's files: name, version, name
            self.project = called_name[0]
        candidates = [
            column
            for column in table.matching(names.MODULE)
            if column not in (self.label, self.project) and not self._holds_fractions(column)
        ]
        if len(candidates) > 1:
            candidates.sort(key=lambda column: -len(table.columns[column].unique()))
        self.module = table.named(options.module) if options.module else next(iter(candidates), None)

    def name(self, column: int | None) -> str | None:
        return None if column is None else self.table.names[column]

    @cached_property
    def dates(self) -> np.ndarray | None:
        return None if self.date is None else read_dates(self.table, self.date, self.options.date_order)

    def why_unused(self, column: int) -> str | None:
        """Why a column holds no measurement, or None if it does."""
        name = self.table.names[column]
        if column == self.label:
            return "the label"
        if column == self.known:
            return "when the label became known"
        if column in (self.module, self.project, self.version, self.date) or self._is_bookkeeping(column):
            return "an identifier, row number or date"
        if not self.numbers.is_numeric(column):
            return "text"
        if names.words(name) & names.PERIOD_WORDS and self._numbers_periods(column):
            return "the number of a time period"
        return None

    def left_out(self) -> dict[int, str]:
        """The columns that are not metrics, with the reason for each."""
        everything, asked = range(len(self.table.names)), self._asked_for()
        if self.known in asked:
            raise InputError(
                f"{self.name(self.known)!r} says when the label became known, so it cannot be a metric."
            )
        if self.label in asked:
            raise InputError(f"{self.name(self.label)!r} is the label, so it cannot be a metric.")
        if self.options.metrics is not None:
            return {column: "not asked for" for column in everything if column not in asked}
        reasons = {c: self.why_unused(c) or self._why_no_metric(c) for c in everything if c not in asked}
        return {column: reason for column, reason in reasons.items() if reason}

    def sizes(self) -> np.ndarray | None:
        parts = [self.numbers.read(column) for column in self.size]
        for column, part in zip(self.size, parts, strict=True):
            if (part < 0).any():
                raise self.table.error((part < 0).argmax(), column, "a size cannot be negative. Correct it.")
        return np.sum(parts, axis=0) if parts else None

    def release(self, name: str, **given: Any) -> Release:
        """All the rows as one release."""
        table, left_out = self.table, self.left_out()
        columns = [column for column in range(len(table.names)) if column not in left_out]
        metrics = tuple(table.names[column] for column in columns)
        if not metrics:
            raise InputError(f"{table.source} has no numeric metric among {few(table.names)}.")
        folded = [metric.casefold() for metric in metrics]
        if twice := [metric for metric in metrics if folded.count(metric.casefold()) > 1]:
            raise InputError(f"{table.source} has two columns called {twice[0]!r}. Rename or remove one.")
        X = np.column_stack([self.numbers.read(column) for column in columns])
        self._refuse_giveaways(columns, X)
        if gaps := missing_values(metrics, X):
            listed = few(f"{metric} ({count})" for metric, count in gaps.items())
            message = (
                f"{table.source} has missing values in {listed}. The named learners cope with them; for "
                "others, impute first."
            )
            warnings.warn(message, MissingValuesWarning, stacklevel=3)
        modules = None if self.module is None else table.text(self.module).fill_null("").to_numpy()
        own = {"project": self._constant(self.project) or name, "version": self._constant(self.version)}
        fields: dict[str, Any] = {
            **own,
            "details": {
                "label": self.name(self.label),
                "size": self.size_name,
                "known": self.name(self.known),
            },
            **given,
        }
        if self.known is not None:
            dates = given.get("date") if self.dates is None else self.dates
            fields["known"] = read_known(
                self.numbers, self.known, self.defects > 0, dates, self.options.date_order
            )
        return Release(
            name, metrics=metrics, X=X, defects=self.defects, size=self.sizes(), modules=modules, **fields
        )

    def _size_columns(self) -> list[int]:
        """One column, or several whose sum is the size."""
        table, given = self.table, self.options.size
        if given:
            return [table.named(name) for name in ([given] if given in table.names else given.split("+"))]
        # Unasked, only a count can be a number of lines.
        usual, churn = (
            list(filter(self.numbers.are_whole, table.matching(each))) for each in (names.SIZE, names.CHURN)
        )
        return usual[:1] or (churn if len(churn) == len(names.CHURN) else [])

    def _date_column(self) -> int | None:
        table = self.table
        for column in table.matching(names.DATE):
            # A column called "time" may hold a duration, as Halstead's does.
            is_duration = names.key(table.names[column]) == "time" and self.numbers.is_numeric(column)
            if not is_duration or (self.numbers.read(column) > 1e8).all():
                return column
        typed = [
            column
            for column, cells in enumerate(table.columns)
            if pa.types.is_temporal(cells.type) and column != self.known
        ]
        return typed[0] if len(typed) == 1 and not table.columns[typed[0]].null_count else None

    def _asked_for(self) -> set[int]:
        return {self.table.named(name) for name in (*(self.options.metrics or ()), *self.options.keep)}

    def _holds_fractions(self, column: int) -> bool:
        return self.numbers.is_numeric(column) and holds_shares(self.numbers, column)

    def _is_bookkeeping(self, column: int) -> bool:
        name = self.table.names[column]
        if names.key(name) in names.SHORT_ROW_NUMBER and self.numbers.are_whole(column):
            values = self.numbers.read(column)
            return (
                len(values) > 2
                and max((np.diff(each) == 1).mean() for each in (values, np.sort(values))) > 0.8
            )
        return names.is_bookkeeping(name) and not self._holds_fractions(column)

    def _numbers_periods(self, column: int) -> bool:
        """`period` does, as does a `fiscal_quarter` that never falls; `commits_last_month` does not."""
        if not self.numbers.are_whole(column):
            return False
        if names.words(self.table.names[column]) <= {
            *names.PERIOD_WORDS,
            "time",
            "number",
            "num",
            "no",
            "index",
        }:
            return True
        values = self.numbers.read(column)
        steps = np.diff(values if self.dates is None else values[np.lexsort((values, self.dates))])
        return bool(len(steps) >= 10 and steps.any() and (steps >= 0).all())

    def _why_no_metric(self, column: int) -> str | None:
        name = self.table.names[column]
        if names.is_about_defects(name):
            return "another label"
        if not (
            names.words(name) & {*names.PREDICTION_WORDS, "model"}
            or names.key(name) in ("score", "yscore", "risk")
        ):
            return None
        values = self.numbers.read(column)
        is_share = not ((values < 0) | (values > 1)).any()
        return (
            "another tool's prediction"
            if is_share or names.words(name) & {"logit", "predicted", "prediction"}
            else None
        )

    def _refuse_giveaways(self, columns: list[int], X: np.ndarray) -> None:
        unvouched = np.flatnonzero(~np.isin(columns, list(self._asked_for())))
        columns = [columns[at] for at in unvouched]
        is_size = np.isin(columns, self.size)
        if columns and (
            found := giveaway(X if len(columns) == X.shape[1] else X[:, unvouched], self.defects, is_size)
        ):
            listed = [self.table.names[columns[at]] for at in found]
            what = repr(listed[0]) if len(listed) == 1 else f"the sum of {few(listed, 7)}"
            flag = ",".join(listed) if len(listed) <= 7 else "NAME,NAME"
            raise InputError(
                f"{self.table.source}: {what} gives the label away. Add --ignore {shlex.quote(flag)} "
                "(ignore=), or --keep (keep=) if this is known before the defects are."
            )

    def _constant(self, column: int | None) -> str:
        values = [] if column is None else self.table.groups(column, required=False).categories
        return values[0] if len(values) == 1 else ""


def missing_values(metrics: Sequence[str], X: np.ndarray) -> dict[str, int]:
    return {name: int(count) for name, count in zip(metrics, np.isnan(X).sum(axis=0), strict=True) if count}


def read_release(source: Source, **options: Any) -> Release:
    """Read a file or a DataFrame as one release.

    Parameters
    ----------
    source : str, path or DataFrame
        The path of a CSV, TSV, ARFF, Parquet or xlsx file, or a DataFrame. It has a row per module.
    **options
        Keywords that say what a file leaves open: `label`, `defective`, `size`, `module`, `project`, `version`, `date`,
        `known`, `metrics`, `ignore`, `keep`, `decimal` and `date_order`. See `defecteval.reading.Options`.
    """
    return Reading(*open_file(source, options)).release(source_name(source))


def describe(source: Source, **options: Any) -> dict[str, Any]:
    """What the reader understands of a file, as plain values.

    Parameters
    ----------
    source : str, path or DataFrame
        The path of a CSV, TSV, ARFF, Parquet or xlsx file, or a DataFrame.
    **options
        Keywords that say what a file leaves open: `label`, `defective`, `size`, `module`, `project`, `version`, `date`,
        `known`, `metrics`, `ignore`, `keep`, `decimal` and `date_order`. See `defecteval.reading.Options`.

    Returns
    -------
    dict
        A dictionary. `modules`, `defective` and `defects` are counts. `label`, `identifier`, `date`, `known` and `size`
        name the column in each role, or are None. It also has the `version`, the names of the `metrics`, the number of
        values `missing` from each metric that lacks any, and the columns `left_out`, each with its reason.
    """
    reading = Reading(*open_file(source, options))
    with warnings.catch_warnings(action="ignore", category=MissingValuesWarning):
        release = reading.release(source_name(source))
    roles = {
        "label": reading.label,
        "identifier": reading.module,
        "date": reading.date,
        "known": reading.known,
    }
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
