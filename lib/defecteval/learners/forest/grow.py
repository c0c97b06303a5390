"""Grow one random tree to full depth, by Gini impurity."""

from typing import NamedTuple

import numpy as np
from numba import uint64
from numba.cpython.unsafe.numbers import trailing_zeros

from defecteval.compiling import inlined, kernel
from defecteval.errors import InputError
from defecteval.learners.binning import bin_metrics
from defecteval.treatments.columns import distinct_rows

# One integer holds three counts, so that one addition sums them all: modules drawn into the bootstrap,
# defective ones among those, and modules that wait for this tree's vote.
BITS = 21
FIELD = (1 << BITS) - 1
DEFECTIVE, WAITING = 1 << BITS, 1 << 2 * BITS


class Groups(NamedTuple):
    """Modules with the same metrics always travel together, as one group."""

    ranks: np.ndarray  # metrics x groups: the position of each value among its metric's distinct ones
    values: np.ndarray  # those distinct values, metric after metric
    starts: np.ndarray


class Workshop(NamedTuple):
    """The arrays that `grow` reads, works in and leaves its tree in."""

    counts: np.ndarray  # per group, packed as above
    members: np.ndarray  # the groups in this tree; a node is a stretch of them
    # Per node: its stretch, its packed counts, its metric and its left child (0 for a leaf).
    nodes: np.ndarray
    cuts: np.ndarray  # per node: a value up to this goes left
    by_rank: np.ndarray
    occupied: np.ndarray
    rank_below: np.ndarray
    queue: np.ndarray
    metrics: np.ndarray


START, STOP, TOTAL, METRIC, LEFT = range(5)


def prepared(X: np.ndarray) -> tuple[Groups, np.ndarray, Workshop]:
    """The groups, each module's group, and room to grow their trees."""
    if len(X) > FIELD:
        raise InputError(f"The forest takes at most {FIELD:,} rows, got {len(X):,}.")
    distinct, group_of = distinct_rows(X)
    bins, (n, n_metrics) = bin_metrics(distinct), distinct.shape
    ranks = bins.codes - bins.starts[:-1, None].astype(np.uint32)
    workshop = Workshop(
        counts=np.zeros(n, np.int64),
        members=np.empty(n, np.uint32),
        nodes=np.empty((2 * n + 1, 5), np.int64),
        cuts=np.empty(2 * n + 1),
        by_rank=np.zeros(n, np.int64),
        occupied=np.zeros(n // 64 + 1, np.uint64),
        rank_below=np.empty(n, np.uint32),
        queue=np.empty(n + 2, np.uint32),
        metrics=np.empty(n_metrics, np.int64),
    )
    return Groups(ranks, bins.values, bins.starts), group_of.astype(np.uint32), workshop


@inlined
def next_random(state: int) -> tuple[int, int]:
    """SplitMix64: the next state, and 64 random bits."""
    state = state + uint64(0x9E3779B97F4A7C15)
    bits = (state ^ (state >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> uint64(27))) * uint64(0x94D049BB133111EB)
    return state, bits ^ (bits >> uint64(31))


@inlined
def below(bits: int, bound: int) -> int:
    return ((bits >> uint64(32)) * uint64(bound)) >> uint64(32)


@inlined
def drawn_and_defective(total: int) -> tuple[int, int]:
    return total & FIELD, (total >> BITS) & FIELD


@inlined
def _is_open(total: int, min_leaf: int) -> bool:
    """A node is worth splitting if it is impure and somebody waits for its vote."""
    n, defective = drawn_and_defective(total)
    return (total >= WAITING) & (defective > 0) & (defective < n) & (n >= 2 * min_leaf)


@kernel
def grow(groups: Groups, workshop: Workshop, per_node: int, at_most: int, min_leaf: int, state: int) -> int:
    """Grow a tree on `workshop.counts`, and return its number of nodes.

    Each node tries `per_node` random metrics. While none of them can be cut it tries more, up to `at_most`.
    """
    ranks, values, starts = groups
    counts, members, nodes, cuts, by_rank, occupied, rank_below, queue, metrics = workshop
    n_metrics, one = len(metrics), uint64(1)
    for metric in range(n_metrics):
        metrics[metric] = metric
    n_members, total = 0, 0
    for group in range(len(counts)):
        members[uint64(n_members)] = group
        n_members += counts[group] != 0
        total += counts[group]
    _start_node(nodes, 0, 0, n_members, total)
    queue[0], n_queued, n_nodes = 0, uint64(_is_open(total, min_leaf)), one
    while n_queued:
        n_queued -= one
        node = queue[n_queued]
        start, stop, total = uint64(nodes[node, START]), uint64(nodes[node, STOP]), nodes[node, TOTAL]
        n, defective = drawn_and_defective(total)
        best, chosen, threshold = 0, uint64(0), 0.0
        for attempt in range(at_most):
            if best and attempt >= per_node:
                break
            state, bits = next_random(state)
            pick = uint64(attempt) + below(bits, n_metrics - attempt)
            metric, metrics[pick] = uint64(metrics[pick]), metrics[attempt]
            metrics[attempt] = metric

            # Sum the members by rank, and mark the ranks in a bitmap, which then yields them in order.
            low, high = uint64(0), uint64(starts[metric + one] - starts[metric] - 1)
            if stop - start > high:  # more members than ranks, so marking them afterwards is quicker
                for at in range(start, stop):
                    group = members[at]
                    by_rank[ranks[metric, group]] += counts[group] & (WAITING - 1)
                for rank in range(high + one):
                    occupied[rank >> uint64(6)] |= uint64(by_rank[rank] != 0) << (rank & uint64(63))
            else:
                low, high = high, low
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
                    excess = float((left >> BITS) * n - n_left * defective)
                    sides = float(n_left * (n - n_left))
                    # 1 + n^2 / 2 x the fall in Gini impurity, or 0 with nothing on the left. As an integer it
                    # keeps its order and has room for the rank, which the salt makes a random tie-break.
                    merit = np.float64((excess * excess + sides) / (sides + 1e-300)).view(np.int64)
                    merit &= -np.int64(min(n_left, n - n_left) >= min_leaf)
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

        middle, left, first = start, 0, uint64(starts[chosen])
        for at in range(start, stop):
            group = members[at]
            goes_left = values[first + ranks[chosen, group]] <= threshold
            members[at], members[middle] = members[middle], group
            middle += uint64(goes_left)
            left += counts[group] & -np.int64(goes_left)
        nodes[node, METRIC], nodes[node, LEFT], cuts[node] = chosen, n_nodes, threshold
        _start_node(nodes, n_nodes, start, middle, left)
        _start_node(nodes, n_nodes + one, middle, stop, total - left)
        queue[n_queued] = n_nodes
        n_queued += uint64(_is_open(left, min_leaf))
        queue[n_queued] = n_nodes + one
        n_queued += uint64(_is_open(total - left, min_leaf))
        n_nodes += uint64(2)
    return np.int64(n_nodes)  # type: ignore[return-value]


@inlined
def _start_node(nodes: np.ndarray, node: int, start: int, stop: int, total: int) -> None:
    nodes[node, START], nodes[node, STOP], nodes[node, TOTAL], nodes[node, LEFT] = start, stop, total, 0
