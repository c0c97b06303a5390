"""The one reader: decide what each column of a table is, and make a Release of it."""

import shlex
import warnings
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from defecteval.data.release import Release
from defecteval.errors import InputError, MissingValuesWarning, few
from defecteval.reading import grouping, names
from defecteval.reading.dates import is_unix_time, read_dates
from defecteval.reading.formats import Source, source_name
from defecteval.reading.giveaways import giveaways
from defecteval.reading.known import read_known
from defecteval.reading.labels import holds_shares, read_labels
from defecteval.reading.numbers import Numbers, plain
from defecteval.reading.options import Options, open_file
from defecteval.reading.table import Table

TIME = "the date in another form, or the number of a period"


class Giveaway(InputError):
    def __init__(self, source: str, columns: list[str]) -> None:
        self.source, self.columns = source, columns
        flag = shlex.quote(",".join(f'"{name}"' if "," in name else name for name in columns))
        advice = f"Add --ignore {flag} (ignore=), or --keep (keep=) with the same names if"
        advice = (
            advice if len(columns) <= 40 else "Name the real metrics with --metrics (metrics=), these too if"
        )
        super().__init__(
            f"{source}: {few(map(repr, columns), 7)} give{'s' * (len(columns) == 1)} the label away. {advice} "
            "the values are known before the defects are."
        )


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
        self.project = self._grouping(names.PROJECT) if self.project is None else self.project
        self.version = self._grouping(names.VERSION) if self.version is None else self.version

    def name(self, column: int | None) -> str | None:
        return None if column is None else self.table.names[column]

    @cached_property
    def dates(self) -> np.ndarray | None:
        return None if self.date is None else read_dates(self.table, self.date, self.options.date_order)

    def why_unused(self, column: int) -> str | None:
        """Why a column holds no measurement, or None if it does."""
        if column == self.label:
            return "the label"
        if column == self.known:
            return "when the label became known"
        if column in (self.module, self.project, self.version, self.date) or self._is_bookkeeping(column):
            return "an identifier, row number or date"
        if not self.numbers.is_numeric(column):
            return "text"
        if self._tells_the_time(column):
            return TIME
        return None

    def left_out(self) -> dict[int, str]:
        """The columns that are not metrics, with the reason for each."""
        everything, asked = range(len(self.table.names)), self._asked_for()
        if telling := asked & {self.label, self.known}:
            raise InputError(f"{self.name(telling.pop())!r} tells the label, so it cannot be a metric.")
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
        self._ask_about_groups()
        table, left_out = self.table, self.left_out()
        columns = [column for column in range(len(table.names)) if column not in left_out]
        metrics = tuple(table.names[column] for column in columns)
        if not metrics:
            raise InputError(f"{table.source} has no numeric metric among {few(table.names)}.")
        folded = [metric.casefold() for metric in metrics]
        if twice := [metric for metric in metrics if folded.count(metric.casefold()) > 1]:
            raise InputError(f"{table.source} has two columns called {twice[0]!r}. Rename or remove one.")
        X = np.column_stack(self.numbers.read_all(columns))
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
        if names.key(name) in names.ROW_NUMBER and self.numbers.are_whole(column):
            values = self.numbers.read(column)
            counts_up = (
                len(values) > 2
                and max((np.diff(each) == 1).mean() for each in (values, np.sort(values))) > 0.8
            )
            # After a filter or a shuffle, a frame's index has gaps. But so has any count with a short name.
            return bool(counts_up or (len(names.key(name)) > 2 and grouping.share_repeated(values) < 0.1))
        return names.is_bookkeeping(name) and not self._holds_fractions(column)

    def _tells_the_time(self, column: int) -> bool:
        """Unix time does, and whatever only rises with the date. Without dates, a name must say so too."""
        words = names.words(self.table.names[column])
        if words & names.PERIOD_WORDS and words <= {
            *names.PERIOD_WORDS,
            "time",
            "number",
            "num",
            "no",
            "index",
        }:
            return self.numbers.are_whole(column)
        values = plain(self.table.columns[column][:: 1 + len(self.table) // 3000])
        if values is None or len(values := np.nan_to_num(values, nan=-1)) < 10:
            return False
        if is_unix_time(values / (1000 if values.min() > 1e11 else 1) // 1) and np.ptp(values) < values.min():
            return True
        if self.dates is None or self.dates.min() == self.dates.max():
            return bool(words & names.PERIOD_WORDS and np.ptp(values) and (np.diff(values) >= 0).all())
        dates = self.dates[:: 1 + len(self.table) // 3000]
        projects = np.zeros(len(self.table)) if self.project is None else self.table.codes(self.project)
        dated, projects = ~np.isnat(dates), projects[:: 1 + len(self.table) // 3000]
        varies = np.count_nonzero(values != np.median(values)) >= 5 and len(np.unique(dates)) > len(
            np.unique(projects)
        )
        return bool(
            varies and grouping.order_between(dates[dated].astype(np.int64), values[dated], projects[dated])
        )

    def _grouping(self, usual: list[str]) -> int | None:
        """A column such as `Release Number`, if it does group the rows."""
        for column in self.table.matching(usual, numbered=True):
            codes = self.table.codes(column)
            is_coarse = codes.max() < len(codes) / 5 and (self.module is None or not codes.any())
            if column != self.module and (
                is_coarse or grouping.forms_blocks(codes) or self._tells_modules_apart(column)
            ):
                return column
        return None

    @cached_property
    def _repeating_modules(self) -> np.ndarray | None:
        """A number for each module, if many stand more than once in their project on one date."""
        known = [self.table.codes(c) for c in (self.module, self.project, self.date) if c is not None]
        if self.module is None or grouping.share_repeated(*known) < 0.2:
            return None
        return np.asarray(pd.MultiIndex.from_arrays(known).factorize()[0])

    def _tells_modules_apart(self, column: int) -> bool:
        modules = self._repeating_modules
        return modules is not None and grouping.tells_apart(self.table.codes(column), modules)

    def _ask_about_groups(self) -> None:
        """A column with no role may show that the rows are of several releases, which must not be taken for one."""
        taken = {self.label, self.module, self.project, *self.size, *self._asked_for()}
        free = [
            c
            for c in range(len(self.table.names))
            if c not in taken and self.version is None and self.date is None
        ]
        if not free or (self.options.metrics is not None and self._repeating_modules is None):
            return
        for column in free:
            if self._tells_modules_apart(column):
                raise self.question(column, "has each module again for each value of", ["version", "project"])
            if (
                self.module is None
                and self.why_unused(column) in (None, "text")
                and self._makes_new_blocks(column)
            ):
                raise self.question(column, "is divided into blocks by", ["version", "project"])

    def _makes_new_blocks(self, column: int) -> bool:
        if len(self.table.columns[column][: grouping.LEAST_BLOCK].unique()) > 1:
            return False
        codes = self.table.codes(column)
        known = [self.defects > 0, *(self.table.codes(c) for c in [self.project] if c is not None)]
        return grouping.forms_blocks(codes) and not any(grouping.determines(each, codes) for each in known)

    def question(self, column: int, finding: str, roles: list[str]) -> InputError:
        """Asks what a column that groups the rows stands for."""
        name = shlex.quote(self.table.names[column])
        meanings = {
            "fold": "folds or repeats",
            "model": "models",
            "version": "releases",
            "project": "projects",
        }
        choices = "; ".join(f"if {meanings[role]}, --{role} {name}" for role in roles)
        keep = "" if "model" in roles else f", or for a metric --keep {name}"
        return InputError(
            f"{self.table.source} {finding} {self.table.names[column]!r}. What are those? Add, {choices}; if none, "
            f"--ignore {name}{keep}."
        )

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
        if found := giveaways(X[:, unvouched], self.defects, is_size):
            raise Giveaway(self.table.source, [self.table.names[columns[at]] for at in found])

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
