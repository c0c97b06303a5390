"""The confusion matrix as an exact step function of the threshold."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from defecteval.metrics.discrete import Confusion
from defecteval.metrics.inputs import labels_and_scores, require_probabilities, undefined


@dataclass(frozen=True)
class ThresholdCurve:
    """The confusion matrix at every threshold t. A module is flagged when its score is above t.

    Step 0 holds for t below all the scores, and step i from `scores[i - 1]` up to but not including the next score; so
    `tp` and `fp` are one longer than `scores`.

    Attributes
    ----------
    scores : ndarray
        The distinct scores, rising.
    tp : ndarray
        The number of defective modules flagged at each step.
    fp : ndarray
        The number of clean modules flagged at each step.
    """

    scores: np.ndarray
    tp: np.ndarray
    fp: np.ndarray

    @property
    def n_defective(self) -> int:
        return int(self.tp[0])

    @property
    def n_clean(self) -> int:
        return int(self.fp[0])

    @property
    def has_both_classes(self) -> bool:
        return self.n_defective > 0 and self.n_clean > 0

    @property
    def steps(self) -> Confusion:
        """The matrix at every step; `steps.recall`, `steps.mcc` and the others are arrays."""
        return Confusion(self.tp, self.n_defective - self.tp, self.n_clean - self.fp, self.fp)

    @property
    def edges(self) -> np.ndarray:
        """Where the steps begin and end within [0, 1]; the scores must be probabilities."""
        require_probabilities(self.scores[0], self.scores[-1])
        return np.concatenate([[0.0], self.scores, [1.0]])

    def at(self, t: ArrayLike) -> Confusion:
        """The `Confusion` at the threshold `t`, or at each of an array of them."""
        step = np.searchsorted(self.scores, np.asarray(t), side="right")
        tp, fp = self.tp[step], self.fp[step]
        return Confusion(tp, self.n_defective - tp, self.n_clean - fp, fp)

    def top(self, share: float) -> Confusion:
        """The matrix with the highest-scoring share of the modules flagged. Tied modules at the edge count in part.

        >>> threshold_curve([1, 1, 0, 0], [0.9, 0.5, 0.5, 0.1]).top(0.5)
        Confusion(tp=1.5, fn=0.5, tn=1.5, fp=0.5)
        """
        flagged = share * (self.n_defective + self.n_clean)
        tp = float(np.interp(flagged, (self.tp + self.fp)[::-1], self.tp[::-1]))
        return Confusion(tp, self.n_defective - tp, self.n_clean - (flagged - tp), flagged - tp)

    def random_at(self, t: ArrayLike) -> Confusion:
        """The expected matrix, at the threshold `t`, of the model that scores uniformly at random."""
        below = np.asarray(t, dtype=np.float64)
        defective, clean = self.n_defective, self.n_clean
        return Confusion((1 - below) * defective, below * defective, below * clean, (1 - below) * clean)

    @property
    def auc(self) -> float:
        """The area under the ROC curve; ties count half."""
        if not self.has_both_classes:
            return undefined("auc", "y holds one class only")
        twice_the_area = np.dot(self.fp[:-1] - self.fp[1:], self.tp[:-1] + self.tp[1:])
        return int(twice_the_area) / (2 * self.n_defective * self.n_clean)


def threshold_curve(y: ArrayLike, score: ArrayLike) -> ThresholdCurve:
    """The counts at every threshold; see `ThresholdCurve`.

    Parameters
    ----------
    y, score : array-like
        As in `auc`.

    Examples
    --------
    >>> threshold_curve([1, 0, 1], [0.8, 0.4, 0.4]).steps.recall.tolist()
    [1.0, 0.5, 0.0]
    """
    labels, scores = labels_and_scores(y, score)
    if (negative := scores < 0).any():
        below, above = (_by_magnitude(scores[side], labels[side]) for side in (negative, ~negative))
        ordered, defective = np.append(-below[0][::-1], above[0]), np.append(below[1][::-1], above[1])
    else:
        ordered, defective = _by_magnitude(scores, labels)
    starts = np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1]]))
    tp, fp = np.zeros((2, len(starts) + 1), np.int64)
    np.cumsum(np.add.reduceat(defective, starts, dtype=np.int64)[::-1], out=tp[-2::-1])
    np.subtract(len(scores), starts, out=fp[:-1])
    fp -= tp
    return ThresholdCurve(ordered[starts], tp, fp)


def _by_magnitude(scores: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The magnitudes, sorted, with their labels.

    A float's bits order as its magnitude does. Shifting out the sign makes room for the label, and a plain
    sort is several times faster than one that returns an order.
    """
    keys = scores.view(np.uint64) << np.uint64(1)
    keys |= labels
    keys.sort()
    defective = keys.astype(np.uint8) & 1
    keys >>= np.uint64(1)
    return keys.view(np.float64), defective
