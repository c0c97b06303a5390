"""What a technique is given: training rows with their labels, and test rows without."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from defecteval.data.release import Release
from defecteval.errors import InputError


@dataclass(frozen=True, eq=False, kw_only=True)
class Rows:
    """Modules or commits, without labels. The arrays are shared and read-only: the methods make changed copies.

    Attributes
    ----------
    X : ndarray
        The metrics, with a row per module and a column per name in `metrics`.
    metrics : tuple of str
        The names of the metrics.
    releases : tuple of str
        The names of the releases that the rows come from.
    projects : tuple of str
        The project of each of `releases`.
    release : ndarray
        Each row's position in `releases`.
    size : ndarray
        Each row's size, whatever a treatment does to `X`; None if the data has none.
    date : ndarray
        Each row's date; NaT where it is unknown.
    module : ndarray
        Each row's name, by which a model of source text can look it up; None if the data has none.
    """

    X: np.ndarray
    metrics: tuple[str, ...]
    releases: tuple[str, ...] = ()
    projects: tuple[str, ...] = ()
    release: np.ndarray | None = None
    size: np.ndarray | None = None
    date: np.ndarray | None = None
    module: np.ndarray | None = None

    _BY_ROW: ClassVar[tuple[str, ...]] = ("X", "release", "size", "date", "module")

    def __post_init__(self) -> None:
        for name in self._BY_ROW:
            if (array := getattr(self, name)) is not None:
                object.__setattr__(self, name, _read_only(array))

    def __len__(self) -> int:
        return len(self.X)

    @classmethod
    def of(cls, releases: Sequence[Release]) -> Self:
        """The releases' rows, pooled."""
        return cls(**_pooled(releases))

    @property
    def project(self) -> np.ndarray | None:
        """Each row's project."""
        return None if self.release is None else np.array(self.projects)[self.release]

    def replace(self, **changes: Any) -> Self:
        """A copy with these fields changed. New rows in `X` have no release, size or date unless given one."""
        if len(changes.get("X", self.X)) != len(self):
            changes = dict.fromkeys(set(self._BY_ROW) - {"y", "weights"}) | changes
        return replace(self, **changes)

    def take(self, rows: np.ndarray | slice) -> Self:
        """Only these rows, given as a mask or as positions."""
        arrays, at = {name: getattr(self, name) for name in self._BY_ROW}, np.arange(len(self))[rows]
        return replace(
            self, **{name: own.take(at, axis=0) for name, own in arrays.items() if own is not None}
        )

    def keep_metrics(self, columns: Sequence[Any] | np.ndarray) -> Self:
        """Only these metrics, given as names in any letter case, as positions or as a mask."""
        if all(isinstance(name, str) for name in columns):
            position = {name.casefold(): at for at, name in enumerate(self.metrics)}
            if absent := [name for name in columns if name.casefold() not in position]:
                raise InputError(f"There is no metric {absent[0]!r}; there are {', '.join(self.metrics)}.")
            kept, names = [position[name.casefold()] for name in columns], tuple(map(str, columns))
        else:
            kept = np.arange(len(self.metrics))[np.asarray(columns)].tolist()
            names = tuple(self.metrics[at] for at in kept)
        return replace(self, X=self.X.take(kept, axis=1), metrics=names)


@dataclass(frozen=True, eq=False, kw_only=True)
class Training(Rows):
    """Training rows with their labels: what a treatment or a technique learns from.

    It has all that `de.data.Rows` has, such as the metrics `X` and the methods `replace`, `take` and `keep_metrics`.

    Attributes
    ----------
    X, metrics, releases, projects, release, size, date, module
        As in `Rows`.
    y : ndarray
        True where a row is defective; for a regressor, its count of defects.
    defects : ndarray
        Each row's count of defects, as the data gives it.
    weights : ndarray
        Each row's weight, if a treatment has set any.
    moment : datetime64
        When the model is trained, if the labels are those known at that time; otherwise None.
    known : ndarray
        With a `moment`, when each defective row was found to be so, and NaT for the others.
    """

    y: np.ndarray
    defects: np.ndarray | None = None
    weights: np.ndarray | None = None
    moment: np.datetime64 | None = None
    known: np.ndarray | None = None

    _BY_ROW = (*Rows._BY_ROW, "y", "defects", "weights", "known")

    @classmethod
    def of(cls, releases: Sequence[Release], moment: np.datetime64 | None = None) -> Self:
        """The releases' rows, pooled. With a `moment`, they must have their labels as of then."""
        defects, known = np.concatenate([release.defects for release in releases], dtype=np.float64), None
        if moment is not None:  # the dates of later fixes would give their labels away
            known = np.concatenate(
                [np.asarray(release.known) for release in releases], dtype="datetime64[ns]"
            )
            known[defects == 0] = np.datetime64("NaT")
        return cls(**_pooled(releases), y=defects > 0, defects=defects, moment=moment, known=known)

    @property
    def has_both_classes(self) -> bool:
        return bool(self.y.any() and not self.y.all())

    def unlabelled(self) -> Rows:
        """The same rows as a technique would get them for a test."""
        return Rows(**{name: getattr(self, name) for name in Rows.__annotations__ if name[0] != "_"})


def _pooled(releases: Sequence[Release]) -> dict[str, Any]:
    sizes = [release.size for release in releases if release.size is not None]
    modules = [release.modules for release in releases if release.modules is not None]
    return {
        "X": np.concatenate([release.X for release in releases], dtype=np.float64),
        "metrics": releases[0].metrics,
        "releases": tuple(release.name for release in releases),
        "projects": tuple(release.project for release in releases),
        "release": np.arange(len(releases)).repeat([len(release) for release in releases]),
        "size": np.concatenate(sizes) if len(sizes) == len(releases) else None,
        "date": np.concatenate([release.dates for release in releases]),
        "module": np.concatenate(modules) if len(modules) == len(releases) else None,
    }


def _read_only(values: Any) -> np.ndarray:
    array = np.asarray(values)
    if array.flags.writeable:
        array = array.view()
        array.flags.writeable = False
    return array
