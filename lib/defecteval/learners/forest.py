"""Leave-one-out scores of a random forest, without growing one forest per module."""

import math
from numbers import Integral

import numpy as np
from numba import uint64
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import ArrayLike

from defecteval.errors import InputError
from defecteval.learners.binning import bin_metrics
from defecteval.learners.checks import checked_for_loo
from defecteval.learners.compiling import inlined, kernel

# One integer holds three counts, so that one addition sums them all: modules drawn into the bootstrap,
# defective ones among those, and groups that wait for this tree's vote.
BITS = 21
FIELD = (1 << BITS) - 1
DEFECTIVE, WAITING = 1 << BITS, 1 << 2 * BITS


def loo_forest(X: ArrayLike, y: ArrayLike, n_trees: int = 1500, random_state: int = 0) -> np.ndarray:
    """Each module's share of defective votes from `n_trees` trees that never saw it, as in R's randomForest.

    Bootstraps of n - 1 are drawn from all n modules. One that happens to miss a module is exactly a
    bootstrap of the others, so about 2.9 x `n_trees` trees serve everyone. Each score is thus distributed as
    under true leave-one-out, but modules share trees, so their noise is correlated.
    """
    metrics, labels = checked_for_loo(X, y)
    if not isinstance(n_trees, Integral) or n_trees < 1:
        raise InputError(f"n_trees must be a whole number, 1 or more; got {n_trees!r}.")
    if len(labels) > FIELD:
        raise InputError(f"loo_forest takes at most {FIELD:,} modules, got {len(labels):,}.")
    # Modules with the same metrics always travel together, as one group.
    groups, group_of = np.unique(metrics, axis=0, return_inverse=True)
    bins = bin_metrics(groups)
    ranks = np.ascontiguousarray((bins.codes - bins.starts[:-1]).T, dtype=np.uint32)
    seed = np.random.SeedSequence(random_state).generate_state(1, np.uint64)[0]
    per_node = math.isqrt(metrics.shape[1])
    half_votes = _vote(
        np.ascontiguousarray(groups.T),
        ranks,
        bins.values,
        bins.starts,
        group_of.ravel().astype(np.uint32),
        labels,
        int(n_trees),
        per_node,
        seed,
    )
    return np.asarray(half_votes / (2 * n_trees))


@inlined
def _random(state: int) -> tuple[int, int]:
    """SplitMix64: the next state, and 64 random bits."""
    state = state + uint64(0x9E3779B97F4A7C15)
    bits = (state ^ (state >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> uint64(27))) * uint64(0x94D049BB133111EB)
    return state, bits ^ (bits >> uint64(31))


@inlined
def _below(bits: int, bound: int) -> int:
    return ((bits >> uint64(32)) * uint64(bound)) >> uint64(32)


@kernel
def _vote(
    columns: np.ndarray,
    ranks: np.ndarray,
    values: np.ndarray,
    starts: np.ndarray,
    group_of: np.ndarray,
    y: np.ndarray,
    n_trees: int,
    per_node: int,
    seed: int,
) -> np.ndarray:
    n_rows, (n_metrics, n_groups) = len(y), columns.shape
    half_votes, lacking, drawn = (
        np.zeros(n_rows, np.int64),
        np.full(n_rows, n_trees),
        np.zeros(n_rows, np.int64),
    )
    counts, members, verdict = (
        np.zeros(n_groups, np.int64),
        np.empty(n_groups, np.uint32),
        np.zeros(n_groups, np.int64),
    )
    scratch = (
        np.zeros(n_groups, np.int64),
        np.zeros(n_groups // 64 + 1, np.uint64),
        np.empty(n_groups, np.uint32),
        np.empty((n_groups + 2, 3), np.int64),
        np.empty(n_groups + 1, np.int64),
        np.empty(n_metrics, np.int64),
    )
    outstanding = n_rows * n_trees
    while outstanding:
        # Each tree has a stream of its own: no label can shift the draws of a tree that does not see it.
        seed, state = _random(seed)
        for _ in range(n_rows - 1):
            state, bits = _random(state)
            drawn[_below(bits, n_rows)] += 1
        for row in range(n_rows):
            waits = (drawn[row] == 0) & (lacking[row] > 0)
            counts[group_of[row]] += drawn[row] * (1 + DEFECTIVE * y[row]) + WAITING * waits
            drawn[row] = waits
        n_members, total = 0, 0
        for group in range(n_groups):
            members[uint64(n_members)] = group
            n_members += counts[group] != 0
            total += counts[group]
        _grow(
            columns,
            ranks,
            values,
            starts,
            counts,
            members,
            n_members,
            total,
            per_node,
            state,
            scratch,
            verdict,
        )
        for row in range(n_rows):
            half_votes[row] += drawn[row] * verdict[group_of[row]]
            lacking[row] -= drawn[row]
            outstanding -= drawn[row]
            drawn[row] = 0
        for group in range(n_groups):
            counts[group] = 0
    return half_votes


@inlined
def _half_votes(total: int) -> int:
    n, defective = total & FIELD, (total >> BITS) & FIELD
    return int(2 * defective >= n) + int(2 * defective > n)


@inlined
def _is_open(total: int) -> bool:
    """A node is worth splitting if it is impure and somebody waits for its vote."""
    n, defective = total & FIELD, (total >> BITS) & FIELD
    return (total >= WAITING) & (defective > 0) & (defective < n)


@kernel
def _grow(
    columns: np.ndarray,
    ranks: np.ndarray,
    values: np.ndarray,
    starts: np.ndarray,
    counts: np.ndarray,
    members: np.ndarray,
    n_members: int,
    total: int,
    per_node: int,
    state: int,
    scratch: tuple[np.ndarray, ...],
    verdict: np.ndarray,
) -> None:
    """Grow one tree, and leave each member's half-votes in `verdict`. A node is a stretch of `members`."""
    by_rank, occupied, rank_below, queue, vote_from, metrics = scratch
    n_metrics, one = len(metrics), uint64(1)
    for metric in range(n_metrics):
        metrics[metric] = metric
    for at in range(n_members):
        vote_from[at] = -1
    vote_from[0] = _half_votes(total)
    queue[0, 0], queue[0, 1], queue[0, 2] = 0, n_members, total
    n_queued = uint64(_is_open(total))
    while n_queued:
        n_queued -= one
        start, stop, total = uint64(queue[n_queued, 0]), uint64(queue[n_queued, 1]), queue[n_queued, 2]
        n, defective = total & FIELD, (total >> BITS) & FIELD
        best, chosen, threshold = 0, uint64(0), 0.0
        for attempt in range(per_node):
            state, bits = _random(state)
            pick = uint64(attempt) + _below(bits, n_metrics - attempt)
            metric, metrics[pick] = uint64(metrics[pick]), metrics[attempt]
            metrics[attempt] = metric

            # Sum the members by rank, and mark the ranks in a bitmap, which then yields them in order.
            low, high = uint64(FIELD), uint64(0)
            for at in range(start, stop):
                group = members[at]
                rank, count = uint64(ranks[metric, group]), counts[group] & (WAITING - 1)
                by_rank[rank] += count
                occupied[rank >> uint64(6)] |= uint64(count != 0) << (rank & uint64(63))
                low, high = min(low, rank), max(high, rank)
            left, previous, peak, salt = 0, uint64(0), 0, np.int64(bits) & FIELD
            for word in range(low >> uint64(6), (high >> uint64(6)) + one):
                marks, occupied[word] = occupied[word], 0
                while marks:
                    rank = (word << uint64(6)) + uint64(trailing_zeros(marks))
                    marks &= marks - one
                    n_left = left & FIELD
                    excess, sides = (
                        float((left >> BITS) * n - n_left * defective),
                        float(n_left * (n - n_left)),
                    )
                    # 1 + n^2 / 2 x the fall in Gini impurity, or 0 with nothing on the left. As an integer it
                    # keeps its order and has room for the rank, which the salt makes a random tie-break.
                    merit = np.float64((excess * excess + sides) / (sides + 1e-300)).view(np.int64)
                    peak = max(peak, int((merit & ~FIELD) | (np.int64(rank) ^ salt)))
                    left += by_rank[rank]
                    by_rank[rank], rank_below[rank], previous = 0, previous, rank
            if peak >> BITS > best:
                best, chosen, above = peak >> BITS, metric, uint64((peak & FIELD) ^ salt)
                first = uint64(starts[metric])
                lower, upper = values[first + uint64(rank_below[above])], values[first + above]
                threshold = lower / 2 + upper / 2 if lower / 2 + upper / 2 < upper else lower
        if not best:
            continue

        middle, left = start, 0
        for at in range(start, stop):
            group = members[at]
            goes_left = columns[chosen, group] <= threshold
            members[at], members[middle] = members[middle], group
            middle += uint64(goes_left)
            left += counts[group] & -np.int64(goes_left)
        vote_from[start], vote_from[middle] = _half_votes(left), _half_votes(total - left)
        queue[n_queued, 0], queue[n_queued, 1], queue[n_queued, 2] = start, middle, left
        n_queued += uint64(_is_open(left))
        queue[n_queued, 0], queue[n_queued, 1], queue[n_queued, 2] = middle, stop, total - left
        n_queued += uint64(_is_open(total - left))

    vote = 0
    for at in range(n_members):
        vote = vote if vote_from[at] < 0 else vote_from[at]
        verdict[members[at]] = vote
