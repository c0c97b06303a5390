"""The Alberg curve, and the measures of a ranking that are read from it."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from defecteval.errors import InputError
from defecteval.metrics.inputs import as_amounts, as_vector, require_one_of, undefined


def relative_risk(score: ArrayLike, size: ArrayLike) -> np.ndarray:
    """Probability per unit of size. A size of 0 counts as 1, or as the smallest other size if that is below 1."""
    scores = as_vector("score", score)
    if scores.min() < 0:
        raise InputError(
            f"score must not be negative to be divided by size, got {scores.min():g}. Turn logits into "
            "probabilities first, or pass ranking=True if the scores are a ready-made risk ranking."
        )
    sizes = as_amounts("size", size, len(scores))
    risk = np.maximum(sizes, sizes.min(where=sizes > 0, initial=1))
    # Division leaves noise in the last bits, which would break other ties in another unit of size.
    bits = np.divide(scores, risk, out=risk).view(np.uint64)
    bits += np.uint64(1 << 11)
    bits &= ~np.uint64((1 << 12) - 1)
    return np.asarray(risk)


class AlbergCurve:
    """Defects found against code read, when modules are read in falling order of score / size.

    Parameters
    ----------
    y : array-like
        Each module's count of defects, or 0 and 1 where the counts are not known.
    score : array-like
        One per module; higher means more likely to be defective.
    size : array-like
        Each module's size, in lines or any other unit.
    ranking : bool, default=False
        Whether the score is the risk itself, and so is not divided by size.
    ties : str, default="average"
        With "average", modules of equal risk form one straight segment. "optimistic" reads them in the best order, and
        "pessimistic" in the worst.

    Examples
    --------
    >>> curve = AlbergCurve([2, 0, 1, 0], [0.9, 0.8, 0.3, 0.1], [10, 20, 30, 40])
    >>> curve.code.tolist(), round(curve.popt(), 3), curve.ifa()
    ([0.0, 0.1, 0.3, 0.6, 1.0], 0.913, 0.0)
    """

    def __init__(
        self, y: ArrayLike, score: ArrayLike, size: ArrayLike, *, ranking: bool = False, ties: str = "average"
    ) -> None:
        require_one_of("ties", ties, ("average", "optimistic", "pessimistic"))
        self._defects = defects = as_amounts("y", y)
        self._sizes = sizes = as_amounts("size", size, len(defects))
        scores = as_vector("score", score, len(defects))
        risk = scores if ranking else relative_risk(scores, sizes)
        if ties == "average":
            falling = -risk
            self._order = np.argsort(falling)
            falling.sort()
            is_corner = np.concatenate([[True], falling[1:] != falling[:-1], [True]])
        else:
            sign = 1 if ties == "optimistic" else -1
            self._order = np.lexsort((-sign * defects, sign * sizes, -sign * _density(defects, sizes), -risk))
            is_corner = np.ones(len(risk) + 1, bool)
        self._read = np.flatnonzero(is_corner)
        corners = slice(None) if is_corner.all() else self._read
        self._lines = _running(sizes, self._order)[corners]
        self._found = _running(defects, self._order)[corners]

    @cached_property
    def code(self) -> np.ndarray:
        """The share of code read, at each corner of the curve."""
        return _shares(self._lines)

    @cached_property
    def found(self) -> np.ndarray:
        """The share of defects found, at each corner."""
        return _shares(self._found)

    @cached_property
    def optimal(self) -> tuple[np.ndarray, np.ndarray]:
        """`code` and `found` for the best order: falling defect density."""
        defective = np.flatnonzero(self._defects > 0)
        defects, sizes = self._defects[defective], self._sizes[defective]
        order = np.argsort(-_density(defects, sizes))
        lines, found = _running(sizes, order), _running(defects, order)
        return _shares(np.append(lines, self._lines[-1])), _shares(np.append(found, found[-1]))

    def ce(self, cutoff: float = 0.2) -> float:
        """Cost-effectiveness up to a share of the code: 1 for the optimal order, 0 for a random one."""
        return self._scaled_area("ce", cutoff, against_worst=False)

    def popt(self, cutoff: float = 1.0) -> float:
        """1 for the optimal order and 0 for the worst, over the whole curve unless a cut-off is given."""
        return self._scaled_area("popt", cutoff, against_worst=True)

    def recall_at(self, cutoff: float = 0.2, *, whole_modules: bool = False) -> float:
        """The share of defects found in a share of the code. `whole_modules` drops a segment read in part."""
        if reason := self._why_undefined(cutoff):
            return undefined("recall_at", reason)
        return _height(self.code, self.found, cutoff, whole_modules)

    def modules_at(self, cutoff: float = 0.2, *, whole_modules: bool = False) -> float:
        """The share of modules opened to read a share of the code. `whole_modules` is as in `recall_at`."""
        if reason := self._why_undefined(cutoff, needs_defects=False):
            return undefined("modules_at", reason)
        return _height(self.code, self._read, cutoff, whole_modules) / int(self._read[-1])

    def effort_to(self, share: float = 0.2) -> float:
        """The share of the code that must be read to find a share of the defects."""
        if reason := self._why_undefined(share):
            return undefined("effort_to", reason)
        after = int(self.found.searchsorted(share - 1e-12))
        return float(np.interp(share, self.found[after - 1 : after + 1], self.code[after - 1 : after + 1]))

    def ifa(self) -> float:
        """Clean modules before the first defective one; within a tie, the mean over all orders."""
        if not self._found[-1]:
            return undefined("ifa", "no module is defective")
        corner = np.searchsorted(self._found, 0, side="right")
        start, stop = self._read[corner - 1 : corner + 1]
        defective = np.count_nonzero(self._defects[self._order[start:stop]])
        return float(start + (stop - start - defective) / (defective + 1))

    def _why_undefined(self, cutoff: float, needs_defects: bool = True) -> str:
        if not 0 < cutoff <= 1:
            raise InputError(f"cutoff must be a share of the code in (0, 1], got {cutoff!r}.")
        if not self._lines[-1]:
            return "every size is 0"
        return "no module is defective" if needs_defects and not self._found[-1] else ""

    def _scaled_area(self, measure: str, cutoff: float, against_worst: bool) -> float:
        if reason := self._why_undefined(cutoff):
            return undefined(measure, reason)
        best, floor = area(*self.optimal, cutoff), cutoff**2 / 2
        if against_worst:  # the worst curve is the optimal one turned half a circle
            floor = cutoff - area(*self.optimal, 1.0) + area(*self.optimal, 1 - cutoff)
        if best - floor < 1e-12:
            return undefined(measure, "all modules have the same defect density")
        return (area(self.code, self.found, cutoff) - floor) / (best - floor)


def _density(defects: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    return np.divide(defects, sizes, out=np.where(defects > 0, np.inf, 0.0), where=sizes > 0)


def _running(values: np.ndarray, order: np.ndarray) -> np.ndarray:
    """0, then the running total of the values in that order. On large input each copy counts, so none is made."""
    totals = np.zeros(len(values) + 1)
    np.take(values, order, out=totals[1:], mode="clip")
    return np.cumsum(totals, out=totals)


def _shares(totals: np.ndarray) -> np.ndarray:
    return np.asarray(totals / (totals[-1] or np.nan))


def _height(x: np.ndarray, y: np.ndarray, at: float, step_back: bool = False) -> float:
    """The curve's height; on a vertical stretch, its top."""
    after = int(x.searchsorted(at, side="right"))
    if step_back or after == len(x):
        return float(y[after - 1])
    return float(y[after - 1] + (y[after] - y[after - 1]) * (at - x[after - 1]) / (x[after] - x[after - 1]))


def area(x: np.ndarray, y: np.ndarray, upto: float) -> float:
    """The area under straight lines through the corners, from 0 to `upto`."""
    last = int(x.searchsorted(upto, side="right")) - 1
    widths = x[1 : last + 1] - x[:last]
    whole = np.einsum("i,i", widths, y[1 : last + 1]) + np.einsum("i,i", widths, y[:last])
    return float(whole + (upto - x[last]) * (y[last] + _height(x, y, upto))) / 2
