"""The confusion matrix and the measures that follow from it."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from defecteval.errors import InputError
from defecteval.metrics.inputs import labels_and_scores, undefined


class Confusion(NamedTuple):
    """A confusion matrix. Its properties, such as `recall`, `precision`, `f1` and `mcc`, are the measures.

    It holds counts, or arrays of counts; each measure is then a number, or an array.

    Attributes
    ----------
    tp : int or ndarray
        True positives, the defective modules that are flagged.
    fn : int or ndarray
        False negatives, the defective modules that are missed.
    tn : int or ndarray
        True negatives, the clean modules that are not flagged.
    fp : int or ndarray
        False positives, the clean modules that are flagged.

    Examples
    --------
    >>> Confusion(tp=20, fn=20, tn=120, fp=20).recall
    0.5
    """

    tp: Any
    fn: Any
    tn: Any
    fp: Any

    @property
    def accuracy(self) -> Any:
        """The share of modules that are classified correctly."""
        return (self.tp + self.tn) / (self.tp + self.fn + self.tn + self.fp)

    @property
    def recall(self) -> Any:
        """The share of defective modules that are flagged; also called pd or TPR."""
        return _ratio(self.tp, self.tp + self.fn, ("recall", "no module is defective"))

    @property
    def pf(self) -> Any:
        """The share of clean modules that are flagged: the false alarm rate, or FPR."""
        return _ratio(self.fp, self.fp + self.tn, ("pf", "no module is clean"))

    @property
    def precision(self) -> Any:
        """The share of flagged modules that are defective."""
        return _ratio(self.tp, self.tp + self.fp, ("precision", "no module is flagged"))

    @property
    def f1(self) -> Any:
        """The harmonic mean of precision and recall; 0 when tp is 0."""
        return _ratio(2 * self.tp, 2 * self.tp + self.fn + self.fp)

    @property
    def g(self) -> Any:
        """The harmonic mean of recall and 1 - pf; 0 when both are 0."""
        recall, specificity = self.recall, 1 - self.pf
        return _ratio(2 * recall * specificity, recall + specificity)

    @property
    def mcc(self) -> Any:
        """The correlation of flag and truth; 0 when a row or a column of the matrix is empty."""
        tp, fn, tn, fp = (count * 1.0 for count in self)  # the product overflows integers
        return _ratio(tp * tn - fp * fn, ((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)) ** 0.5)

    @property
    def d2h(self) -> Any:
        """The distance to recall 1 and pf 0, from 0 to the square root of 2."""
        return ((1 - self.recall) ** 2 + self.pf**2) ** 0.5

    @property
    def pos_neg(self) -> Any:
        """Defective modules per clean one."""
        return _ratio(self.tp + self.fn, self.tn + self.fp, ("pos_neg", "no module is clean"))


def _ratio(top: Any, bottom: Any, why: tuple[str, str] | None = None) -> Any:
    """top / bottom; where bottom is 0, it is 0 by convention or, given `why`, undefined."""
    if isinstance(bottom, int | float):
        return top / bottom if bottom != 0 else undefined(*why) if why else 0.0
    empty = np.asarray(bottom) == 0
    fill = undefined(*why) if why and empty.any() else 0.0
    return np.where(empty, fill, top / np.where(empty, 1, bottom))[()]


def confusion(y: ArrayLike, score: ArrayLike, *, threshold: float = 0.5) -> Confusion:
    """The confusion matrix when a module is flagged if its score is above `threshold`.

    Parameters
    ----------
    y, score : array-like
        As in `auc`.
    threshold : float, default=0.5
        A score equal to it is not flagged.

    Examples
    --------
    >>> confusion([1, 1, 0, 0], [0.9, 0.5, 0.6, 0.1])
    Confusion(tp=1, fn=1, tn=1, fp=1)
    """
    labels, scores = labels_and_scores(y, score)
    if np.isnan(threshold):
        raise InputError("threshold must be a number, got NaN.")
    flagged = scores > threshold
    tp, defective, n_flagged = (int(np.count_nonzero(mask)) for mask in (flagged & labels, labels, flagged))
    return Confusion(tp, defective - tp, len(labels) - defective - n_flagged + tp, n_flagged - tp)


def per_class(truth: ArrayLike, predicted: ArrayLike) -> pd.DataFrame:
    """For any number of classes: a row with each class's matrix against all the others, and its measures.

    Parameters
    ----------
    truth : array-like
        Each row's true class.
    predicted : array-like
        Each row's predicted class.
    """
    actual, guessed = np.asarray(truth), np.asarray(predicted)
    if actual.shape != guessed.shape:
        raise InputError(f"predicted has shape {guessed.shape} but truth has {actual.shape}.")
    rows = {}
    for label in np.union1d(actual, guessed):
        matrix = confusion(actual == label, guessed == label)
        measures = ("accuracy", "recall", "pf", "precision", "f1", "g", "mcc", "d2h", "pos_neg")
        rows[label] = matrix._asdict() | {name: getattr(matrix, name) for name in measures}
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("class")
