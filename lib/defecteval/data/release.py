"""One version of one project: its modules' metrics and defects."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from defecteval.errors import InputError, few


@dataclass(frozen=True, eq=False, repr=False)
class Release:
    """One version of one project: its modules' metrics and defects.

    Attributes
    ----------
    name : str
        Such as "ant-1.7".
    project : str
        The name of its project.
    metrics : tuple of str
        The names of the metrics.
    X : ndarray
        The metrics' values, with a row per module and a column per name in `metrics`.
    defects : ndarray
        Each module's count of defects where that is known, and otherwise 1 for defective and 0 for clean.
    version : str
        As text, so that 1.10 is not 1.1.
    date : Timestamp
        When it came out; None if it is undated. For commits, the date of the latest.
    size : ndarray
        Each module's size, usually in lines; None if the data has none.
    modules : ndarray
        Each module's name; None if the data has none.
    row_dates : ndarray
        For commits, each row's own date, or NaT. Otherwise None.
    details : dict
        Further facts by name, such as the column that the label was read from.
    known : ndarray
        When each defective row was found to be so, and NaT for the others; None if the data does not say.
    """

    name: str
    project: str
    metrics: tuple[str, ...]
    X: np.ndarray
    defects: np.ndarray
    version: str = ""
    date: pd.Timestamp | None = None
    size: np.ndarray | None = None
    modules: np.ndarray | None = None
    row_dates: np.ndarray | None = None
    details: Mapping[str, Any] = field(default_factory=dict)
    known: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.defects)

    def __repr__(self) -> str:
        when = "undated" if self.date is None else f"{self.date:%Y-%m-%d}"
        return f"<Release {self.name}, {when}: {len(self):,} modules, {self.n_defective:,} defective>"

    @cached_property
    def y(self) -> np.ndarray:
        """True for the modules with at least one defect."""
        return self.defects > 0

    @cached_property
    def n_defective(self) -> int:
        """How many of the rows are defective."""
        return int(self.y.sum())

    @property
    def sees_the_future(self) -> bool:
        """Whether it holds a metric that `details["from_the_future"]` names. Splits then leave it out."""
        later = {name.casefold() for name in self.details.get("from_the_future", ())}
        return bool(later) and not later.isdisjoint(map(str.casefold, self.metrics))

    @property
    def first_date(self) -> pd.Timestamp | None:
        return self.date if self.row_dates is None else pd.Timestamp(np.fmin.reduce(self.row_dates))

    @cached_property
    def dates(self) -> np.ndarray:
        """Each row's date: a commit's own, or else the release's; NaT if it has none."""
        if self.row_dates is not None:
            return self.row_dates.astype("datetime64[ns]", copy=False)
        return np.full(len(self), pd.Timestamp(self.date).to_datetime64(), "datetime64[ns]")

    @cached_property
    def ids(self) -> np.ndarray:
        """The modules' names if these tell them apart, and otherwise their row numbers."""
        return (
            self.modules
            if self.modules is not None and pd.Index(self.modules).is_unique
            else np.arange(len(self))
        )

    @cached_property
    def _known_dates(self) -> np.ndarray:
        return np.array([], "datetime64[ns]") if self.known is None else np.sort(self.known[self.y])

    @cached_property
    def _earlier_states(self) -> dict[int, Self]:
        return {}

    def n_unknown(self, moment: np.datetime64) -> int:
        """How many of its defective rows were not yet known to be so at that moment."""
        return len(self._known_dates) - int(self._known_dates.searchsorted(moment))

    def as_of(self, moment: np.datetime64) -> Self:
        """The release as it was known just before that moment: a defect not yet found leaves its row clean."""
        if self.known is None or not (hidden := self.n_unknown(moment)):
            return self
        if hidden not in self._earlier_states:
            # Monthly training makes tens of thousands of these, so they share all but their small labels.
            defects = (self.defects * (self.known < moment)).astype(
                np.min_scalar_type(int(self.defects.max()))
            )
            changed = {
                "defects": defects,
                "y": defects > 0,
                "n_defective": self.n_defective - hidden,
                "dates": self.dates,
                "details": {**self.details, "hidden": hidden},
                "_known_dates": self._known_dates[:-hidden],
                "_earlier_states": {},
            }
            vars(state := object.__new__(type(self))).update(vars(self), **changed)
            self._earlier_states[hidden] = state
        return self._earlier_states[hidden]

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_earlier_states"}

    def frame(self) -> pd.DataFrame:
        """The metrics as a DataFrame."""
        return pd.DataFrame(self.X, columns=self.metrics, index=self.modules)

    def take(self, rows: np.ndarray, **changes: Any) -> Self:
        """The same release with only these rows, as a mask or positions. `changes` sets fields, such as `name`."""
        by_row = {
            name: getattr(self, name) for name in ("X", "defects", "size", "modules", "row_dates", "known")
        }
        taken = {name: array[rows] for name, array in by_row.items() if array is not None}
        if self.row_dates is not None:
            taken["date"] = pd.Timestamp(np.fmax.reduce(taken["row_dates"]))
        return replace(self, **{**taken, **changes})

    def with_metrics(self, names: Sequence[str]) -> Self:
        """The same release with only these metrics, matched in any letter case."""
        if tuple(names) == self.metrics:
            return self
        position = {name.casefold(): column for column, name in enumerate(self.metrics)}
        if absent := [name for name in names if name.casefold() not in position]:
            raise InputError(
                f"{self.name} has no metric {few(map(repr, absent))}; it has {few(self.metrics, 25)}."
            )
        columns = [position[name.casefold()] for name in names]
        return replace(self, metrics=tuple(names), X=np.ascontiguousarray(self.X[:, columns]))
