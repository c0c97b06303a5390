"""The scikit-learn face of C4.5."""

import copy
from collections.abc import Sequence
from statistics import NormalDist
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from defecteval.errors import InputError
from defecteval.learners.binning import bin_metrics
from defecteval.learners.c45.grow import grow
from defecteval.learners.c45.histogram import empty_histograms
from defecteval.learners.c45.prune import Confidence, collapse, prune
from defecteval.learners.c45.tree import LEAF, NO_ROOM, Rows, Tree, class_shares
from defecteval.learners.checks import checked_for_fit, checked_for_predict, checked_weights


class C45Classifier(ClassifierMixin, BaseEstimator):
    """A pruned C4.5 decision tree on numeric metrics, with row weights and missing values (NaN).

    The defaults are those of Weka's J48. Weights are counts of rows, not shares.

    Parameters
    ----------
    confidence : float, default=0.25
        The pruning confidence, above 0 and at most 0.5. Smaller prunes more.
    min_leaf : float, default=2
        The least weight on each side of a cut.

    Examples
    --------
    >>> tree = C45Classifier().fit([[10], [20], [30], [200], [300], [400]], [0, 0, 0, 1, 1, 1])
    >>> print(tree.to_text(["loc"]))
    loc <= 30: 0 (3)
    loc > 30: 1 (3)
    """

    classes_: np.ndarray

    def __init__(self, confidence: float = 0.25, min_leaf: float = 2) -> None:
        self.confidence = confidence
        self.min_leaf = min_leaf

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        if not 0 < self.confidence <= 0.5:
            raise InputError(f"confidence must lie in (0, 0.5], got {self.confidence!r}.")
        if not self.min_leaf > 0:
            raise InputError(f"min_leaf must be above 0, got {self.min_leaf!r}.")
        metrics, classes = checked_for_fit(self, X, y, allow_missing=True)
        bins = bin_metrics(metrics)
        self._training = (bins, np.ascontiguousarray(bins.codes.T), classes.astype(np.uint32))
        self.tree_ = self._build(sample_weight)
        return self

    def reweighted(self, sample_weight: ArrayLike | None) -> Self:
        """A new tree on the same rows with other weights, without sorting them again."""
        other = copy.copy(self)
        other._training = self._training
        other.tree_ = other._build(sample_weight)
        return other

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        metrics = checked_for_predict(self, X, allow_missing=True)
        return class_shares(self.tree_, np.require(metrics, requirements=["C", "W"]))[:, : len(self.classes_)]

    def predict(self, X: ArrayLike) -> np.ndarray:
        shares = self.predict_proba(X)
        return self.classes_[shares.argmax(axis=1)]

    def to_text(self, names: Sequence[str] | None = None) -> str:
        """The tree, a line per branch; a leaf shows its class and (weight/misclassified weight).

        `names` are those of the metrics, if the tree was not fitted to a DataFrame.
        """
        check_is_fitted(self)
        tree = self.tree_
        if names is None:
            names = getattr(self, "feature_names_in_", [f"x{i}" for i in range(self.n_features_in_)])
        lines, waiting = [], [(0, 0, "")]
        while waiting:
            node, depth, line = waiting.pop()
            if tree.metric[node] == LEAF:
                weight = tree.weight[node]
                total, errors = round(weight.sum(), 2), round(weight.sum() - weight.max(), 2)
                counts = f"{total:g}/{errors:g}" if errors else f"{total:g}"
                line += f": {self.classes_[weight.argmax()]} ({counts})"
            else:
                for side, sign in ((1, ">"), (0, "<=")):
                    test = f"{names[tree.metric[node]]} {sign} {tree.threshold[node]:.9g}"
                    waiting.append((tree.left[node] + side, depth + 1, "|   " * depth + test))
            lines.append(line)
        return "\n".join(filter(None, lines))

    def __str__(self) -> str:
        return self.to_text() if hasattr(self, "tree_") else repr(self)

    def __getstate__(self) -> dict[str, Any]:
        # A saved model must not carry its training data.
        return {name: value for name, value in super().__getstate__().items() if name != "_training"}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _build(self, sample_weight: ArrayLike | None) -> Tree:
        weights, room = checked_weights(sample_weight, len(self._training[-1])), 1
        while (tree := self._try_build(weights, room)) is None:
            room *= 4
        return tree

    def _try_build(self, weights: np.ndarray, room: int) -> Tree | None:
        bins, by_row, y = self._training
        n_rows, n_classes = len(y), max(2, len(self.classes_))
        complete = not np.isnan(bins.values).any()
        n_nodes, n_places = room * n_rows + 2, n_rows if complete else 32 * room * n_rows
        tree = Tree(
            metric=np.empty(n_nodes, np.int64),
            left=np.zeros(n_nodes, np.int64),
            threshold=np.zeros(n_nodes),
            last_bin=np.zeros(n_nodes, np.int64),
            weight=np.empty((n_nodes, n_classes)),
        )
        rows = Rows(np.empty(n_places, np.uint32), np.empty(n_places))
        rows.number[:n_rows], rows.weight[:n_rows] = np.arange(n_rows), weights
        stack = empty_histograms(bins, by_row, n_classes, room * 6 * (len(bins.values) + 16), room * 64)
        n_nodes = grow(bins, y, rows, stack, float(self.min_leaf), tree)
        if n_nodes == NO_ROOM:
            return None
        collapse(tree, n_nodes)
        confidence = Confidence(float(self.confidence), NormalDist().inv_cdf(1 - self.confidence))
        if prune(bins, y, rows, confidence, tree, n_nodes, complete) == NO_ROOM:
            return None
        return Tree(*(array[:n_nodes].copy() for array in tree))
