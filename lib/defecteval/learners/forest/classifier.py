"""A random forest as a scikit-learn classifier."""

import math
from numbers import Integral
from typing import Self

import numpy as np
from numba import uint64
from numpy.typing import ArrayLike
from sklearn.utils import check_random_state

from defecteval.compiling import kernel
from defecteval.errors import InputError
from defecteval.learners.checks import BinaryClassifier, checked_for_predict, checked_weights
from defecteval.learners.forest import grow
from defecteval.learners.forest.grow import DEFECTIVE, LEFT, METRIC, TOTAL, WAITING, Groups, Workshop

LANES = 16  # rows that descend a tree side by side, so that none waits for the memory alone


class ForestClassifier(BinaryClassifier):
    """A random forest with the defaults of scikit-learn's, several times as fast. Row order does not matter.

    Parameters
    ----------
    n_estimators : int, default=100
        The number of trees.
    max_samples : float, default=1.0
        Each tree's bootstrap, as a share of the rows. Weighted rows are drawn by their weights.
    min_samples_leaf : int, default=1
        The least number of drawn rows on each side of a cut.
    random_state : int, optional
        The seed.

    Examples
    --------
    >>> forest = ForestClassifier(random_state=0).fit([[10], [20], [30], [200], [300], [400]], [0, 0, 0, 1, 1, 1])
    >>> forest.predict([[15], [350]]).tolist()
    [0, 1]
    """

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        max_samples: float = 1.0,
        min_samples_leaf: int = 1,
        random_state: int | None = None,
    ) -> None:
        self.n_estimators, self.random_state = n_estimators, random_state
        self.max_samples, self.min_samples_leaf = max_samples, min_samples_leaf

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        for name in ("n_estimators", "min_samples_leaf"):
            if not isinstance(value := getattr(self, name), Integral) or value < 1:
                raise InputError(f"{name} must be a whole number, 1 or more; got {value!r}.")
        if not 0 < self.max_samples <= 1:
            raise InputError(f"max_samples is a share and must lie in (0, 1], got {self.max_samples!r}.")
        metrics, defective = self._checked(X, y)
        weights = checked_weights(sample_weight, len(defective))
        groups, group_of, workshop = grow.prepared(metrics)
        # Rows are drawn by their position in this order, which is the same however they came.
        kinds = 2 * group_of + defective
        urn = np.sort(kinds) if sample_weight is None else _repeated_by_weight(kinds, weights)
        n_drawn, per_node = max(1, round(self.max_samples * len(defective))), math.isqrt(metrics.shape[1])
        seeds = check_random_state(self.random_state).randint(2**63, size=self.n_estimators, dtype=np.uint64)
        self.trees_ = [
            _tree(groups, workshop, urn, n_drawn, per_node, int(self.min_samples_leaf), seed)
            for seed in seeds
        ]
        return self

    def _scores(self, X: ArrayLike) -> np.ndarray:
        metrics = checked_for_predict(self, X, allow_missing=False)
        padded = np.zeros((-(-len(metrics) // LANES) * LANES, metrics.shape[1]))
        padded[: len(metrics)] = metrics
        total = np.zeros(len(padded))
        for tree in self.trees_:
            _add_shares(*tree, padded, total)
        return total[: len(metrics)] / len(self.trees_)


def _repeated_by_weight(kinds: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """An urn with 64 places per row, shared out by weight."""
    order = np.lexsort((weights, kinds))
    ends = np.rint(weights[order].cumsum() / weights[order].sum() * 64 * len(kinds)).astype(np.int64)
    return np.repeat(kinds[order], np.diff(ends, prepend=0))


@kernel
def _tree(
    groups: Groups,
    workshop: Workshop,
    urn: np.ndarray,
    n_drawn: int,
    per_node: int,
    min_leaf: int,
    state: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Per node: its metric and left child, its cut, and its share of defective rows. A leaf leads to itself."""
    counts, nodes = workshop.counts, workshop.nodes
    for group in range(len(counts)):
        counts[group] = 0
    for _ in range(n_drawn):
        state, bits = grow.next_random(state)
        kind = urn[grow.below(bits, len(urn))]
        counts[uint64(kind >> 1)] += 1 + DEFECTIVE * (kind & 1) + WAITING
    n_nodes = grow.grow(groups, workshop, per_node, len(workshop.metrics), min_leaf, state)
    links, cuts, shares = np.empty((n_nodes, 2), np.uint32), np.empty(n_nodes), np.empty(n_nodes)
    for node in range(n_nodes):
        n, defective = grow.drawn_and_defective(nodes[node, TOTAL])
        is_cut = nodes[node, LEFT] != 0
        links[node, 0] = nodes[node, METRIC] if is_cut else 0
        links[node, 1] = nodes[node, LEFT] if is_cut else node
        cuts[node], shares[node] = workshop.cuts[node] if is_cut else np.inf, defective / n
    return links, cuts, shares


@kernel
def _add_shares(
    links: np.ndarray, cuts: np.ndarray, shares: np.ndarray, X: np.ndarray, total: np.ndarray
) -> None:
    at = np.zeros(LANES, np.uint32)
    for first in range(0, len(X), LANES):
        moved = 1
        while moved:
            moved = 0
            for lane in range(LANES):
                node = at[lane]
                at[lane] = links[node, 1] + (X[uint64(first + lane), links[node, 0]] > cuts[node])
                moved |= at[lane] ^ node
        for lane in range(LANES):
            total[first + lane] += shares[at[lane]]
            at[lane] = 0
