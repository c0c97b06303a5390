"""Leave-one-out scores of a random forest, without growing one forest per module."""

import math
from numbers import Integral

import numpy as np
from numba import uint64
from numpy.typing import ArrayLike

from defecteval.compiling import kernel
from defecteval.errors import InputError
from defecteval.learners.checks import checked_for_loo
from defecteval.learners.forest import grow
from defecteval.learners.forest.grow import DEFECTIVE, START, STOP, TOTAL, WAITING, Groups, Workshop


def loo_forest(X: ArrayLike, y: ArrayLike, n_trees: int = 1500, random_state: int = 0) -> np.ndarray:
    """Each module's share of defective votes from `n_trees` trees that never saw it, as in R's randomForest.

    Bootstraps of n - 1 are drawn from all n modules. One that happens to miss a module is exactly a
    bootstrap of the others, so about 2.9 x `n_trees` trees serve everyone. Each score is thus distributed as
    under true leave-one-out, but modules share trees, so their noise is correlated.

    Parameters
    ----------
    X : array-like
        The metrics, with a row per module. No value may be missing.
    y : array-like
        The truth for each module: booleans, 0 and 1, or counts of defects.
    n_trees : int, default=1500
        How many trees vote on each module.
    random_state : int, default=0
        The seed.
    """
    metrics, labels = checked_for_loo(X, y)
    if not isinstance(n_trees, Integral) or n_trees < 1:
        raise InputError(f"n_trees must be a whole number, 1 or more; got {n_trees!r}.")
    groups, group_of, workshop = grow.prepared(metrics)
    seed = np.random.SeedSequence(random_state).generate_state(1, np.uint64)[0]
    half_votes = _vote(groups, workshop, group_of, labels, int(n_trees), math.isqrt(metrics.shape[1]), seed)
    return np.asarray(half_votes / (2 * n_trees))


@kernel
def _vote(
    groups: Groups,
    workshop: Workshop,
    group_of: np.ndarray,
    y: np.ndarray,
    n_trees: int,
    per_node: int,
    seed: int,
) -> np.ndarray:
    n_rows, counts, members, nodes = len(y), workshop.counts, workshop.members, workshop.nodes
    half_votes, drawn = np.zeros(n_rows, np.int64), np.zeros(n_rows, np.int64)
    lacking, outstanding = np.full(n_rows, n_trees), n_rows * n_trees
    verdict, vote_from = np.zeros(len(counts), np.int64), np.full(len(counts), -1)
    while outstanding:
        # Each tree has a stream of its own: no label can shift the draws of a tree that does not see it.
        seed, state = grow.next_random(seed)
        for _ in range(n_rows - 1):
            state, bits = grow.next_random(state)
            drawn[grow.below(bits, n_rows)] += 1
        for row in range(n_rows):
            waits = (drawn[row] == 0) & (lacking[row] > 0)
            counts[group_of[row]] += drawn[row] * (1 + DEFECTIVE * y[row]) + WAITING * waits
            drawn[row] = waits

        # Children come after their parent, so the last node to start at a member is a leaf.
        for node in range(grow.grow(groups, workshop, per_node, per_node, 1, state)):
            n, defective = grow.drawn_and_defective(nodes[node, TOTAL])
            vote_from[uint64(nodes[node, START])] = int(2 * defective >= n) + int(2 * defective > n)
        vote = 0
        for at in range(nodes[0, STOP]):
            vote = vote if vote_from[at] < 0 else vote_from[at]
            verdict[members[at]], vote_from[at], counts[members[at]] = vote, -1, 0
        for row in range(n_rows):
            half_votes[row] += drawn[row] * verdict[group_of[row]]
            lacking[row] -= drawn[row]
            outstanding -= drawn[row]
            drawn[row] = 0
    return half_votes
