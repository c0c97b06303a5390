"""Grow the unpruned tree, depth first."""

import numpy as np

from defecteval.compiling import kernel
from defecteval.learners.binning import Bins
from defecteval.learners.c45.cuts import LEAST_GAP, choose_cut
from defecteval.learners.c45.histogram import Histograms, carve, count, start_with_root
from defecteval.learners.c45.tree import (
    LEAF,
    NO_ROOM,
    TOLERANCE,
    Rows,
    Tree,
    add_classes,
    divide,
    weight_and_errors,
)


@kernel
def grow(bins: Bins, y: np.ndarray, rows: Rows, stack: Histograms, min_leaf: float, tree: Tree) -> int:
    """Fill `tree` and return its number of nodes, or NO_ROOM."""
    values, n_metrics = bins.values, len(bins.starts) - 1
    crowded = np.zeros(n_metrics, np.bool_)
    for metric in range(n_metrics):
        for code in range(bins.starts[metric] + 1, bins.starts[metric + 1]):
            crowded[metric] |= values[code - 1] + LEAST_GAP >= values[code]
    chi_square, found = np.empty(len(y)), np.empty((n_metrics, 3))

    # Waiting node k has histogram k: node, its stretch of rows, and where free space for rows begins.
    waiting = np.empty((len(stack.bounds), 4), np.int64)
    waiting[0, 0], waiting[0, 1], waiting[0, 2], waiting[0, 3] = 0, 0, len(y), len(y)
    start_with_root(bins, y, rows, stack)
    _open(tree, y, rows, 0, 0, len(y))
    n_nodes, level = 1, 0
    while level >= 0:
        node, start, stop, top = waiting[level, 0], waiting[level, 1], waiting[level, 2], waiting[level, 3]
        metric, entry = LEAF, 0
        if _may_split(tree.weight, node, min_leaf):
            metric, entry = choose_cut(bins, crowded, stack, level, stop - start, min_leaf, chi_square, found)
        if metric == LEAF:
            level -= 1
            continue

        below, above = np.int64(stack.bin[entry]), np.int64(stack.bin[entry + 1])
        midpoint = values[below] / 2 + values[above] / 2
        cut = _last_not_above(values, below, above, midpoint)
        last_bin = _last_not_above(values, cut, above, values[cut])
        start, middle, stop = divide(bins, rows, metric, last_bin, start, stop, top)
        needed = 2 * stack.bounds[level, n_metrics] - stack.bounds[level, 0] + 2
        full = n_nodes + 2 > len(tree.left) or level + 2 > len(waiting) or needed > len(stack.bin)
        if start == NO_ROOM or full:
            return NO_ROOM
        left = n_nodes
        n_nodes += 2
        tree.metric[node], tree.left[node] = metric, left
        tree.threshold[node], tree.last_bin[node] = values[cut], last_bin
        left_on_top = np.int64(middle - start <= stop - middle)
        smaller, larger = left + 1 - left_on_top, left + left_on_top
        _open(tree, y, rows, smaller, start if left_on_top else middle, middle if left_on_top else stop)
        tree.metric[larger] = LEAF
        for label in range(tree.weight.shape[1]):
            tree.weight[larger, label] = tree.weight[node, label] - tree.weight[smaller, label]
        if not (_may_split(tree.weight, left, min_leaf) or _may_split(tree.weight, left + 1, min_leaf)):
            level -= 1
            continue

        # The smaller child goes on top, which keeps the stack shallow.
        for side, place in ((0, level + left_on_top), (1, level + 1 - left_on_top)):
            waiting[place, 0], waiting[place, 3] = left + side, max(top, stop)
            waiting[place, 1], waiting[place, 2] = (middle, stop) if side else (start, middle)
        count(bins, y, rows, waiting[level + 1, 1], waiting[level + 1, 2], metric, stack)
        carve(stack, level, len(stack.weight))
        level += 1
    return n_nodes


@kernel
def _open(tree: Tree, y: np.ndarray, rows: Rows, node: int, start: int, stop: int) -> None:
    tree.metric[node] = LEAF
    for label in range(tree.weight.shape[1]):
        tree.weight[node, label] = 0.0
    add_classes(y, rows, start, stop, tree.weight, node)


@kernel
def _may_split(totals: np.ndarray, node: int, min_leaf: float) -> bool:
    weight, errors = weight_and_errors(totals, node)
    return 2 * min_leaf - weight <= TOLERANCE <= errors


@kernel
def _last_not_above(values: np.ndarray, low: int, high: int, limit: float) -> int:
    """The last bin of [low, high) whose value is not above `limit`; that of `low` never is."""
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if values[middle] - limit < TOLERANCE else (low, middle)
    return low
