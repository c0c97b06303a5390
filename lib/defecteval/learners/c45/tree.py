"""The arrays that hold a tree and its rows, and the steps that growing, pruning and predicting share."""

from typing import NamedTuple

import numpy as np
from numba import uint64

from defecteval.compiling import kernel
from defecteval.learners.binning import Bins

TOLERANCE = 1e-6  # "greater" means greater by more than this
LEAF = -1
NO_ROOM = -1  # a kernel ran out of working space; the caller retries with more


class Tree(NamedTuple):
    """Node 0 is the root. A node's children are `left[node]` and the node after that one."""

    metric: np.ndarray  # LEAF in a leaf
    left: np.ndarray
    threshold: np.ndarray
    last_bin: np.ndarray  # the highest bin that goes left
    weight: np.ndarray  # nodes x classes


class Rows(NamedTuple):
    """Working space in which each node owns a stretch of row numbers, with their weights in that node."""

    number: np.ndarray
    weight: np.ndarray


@kernel
def divide(
    bins: Bins, rows: Rows, metric: int, last_bin: int, start: int, stop: int, top: int
) -> tuple[int, int, int]:
    """Send a stretch of rows down a cut, and return the children's bounds.

    Without missing values the stretch is reordered in place. Otherwise some rows belong to both
    children, which are then written from `top` on; the bounds are NO_ROOM if they do not fit.
    """
    codes, number, weight = bins.codes, rows.number, rows.weight
    column, final = uint64(metric), bins.starts[metric + 1] - 1
    missing = final if np.isnan(bins.values[final]) else -1
    middle, n_missing = start, 0
    for at in range(uint64(start), uint64(stop)):
        row, row_weight = number[at], weight[at]
        code = codes[column, row]
        number[at], weight[at] = number[uint64(middle)], weight[uint64(middle)]
        number[uint64(middle)], weight[uint64(middle)] = row, row_weight
        middle += code <= last_bin
        n_missing += code == missing
    if n_missing == 0:
        return start, middle, stop
    if top + stop - start + n_missing > len(number):
        return NO_ROOM, NO_ROOM, NO_ROOM
    left_weight, known_weight = 0.0, 0.0
    for position in range(start, stop):
        left_weight += weight[position] * (position < middle)
        known_weight += weight[position] * (codes[column, number[position]] != missing)
    share = left_weight / known_weight if known_weight > 0 else 0.5
    boundary = top + middle - start + n_missing
    to_left, to_right = top, boundary
    for position in range(start, stop):
        shared = codes[column, number[position]] == missing
        if shared or position < middle:
            number[to_left], weight[to_left] = number[position], weight[position] * (share if shared else 1)
            to_left += 1
        if position >= middle:
            number[to_right] = number[position]
            weight[to_right] = weight[position] * (1 - share if shared else 1)
            to_right += 1
    return top, boundary, to_right


@kernel
def add_classes(y: np.ndarray, rows: Rows, start: int, stop: int, totals: np.ndarray, node: int) -> None:
    """Add a stretch's weight, by class, to `totals[node]`."""
    number, weight = rows.number, rows.weight
    for label in range(totals.shape[1]):
        total = 0.0
        for at in range(uint64(start), uint64(stop)):
            total += weight[at] * (y[number[at]] == label)
        totals[node, label] += total


@kernel
def weight_and_errors(totals: np.ndarray, node: int) -> tuple[float, float]:
    """A node's weight, and the part of it outside its heaviest class."""
    total, heaviest = 0.0, 0.0
    for label in range(totals.shape[1]):
        total += totals[node, label]
        heaviest = max(heaviest, totals[node, label])
    return total, total - heaviest


@kernel
def class_shares(tree: Tree, X: np.ndarray) -> np.ndarray:
    """Each row's class shares; where a value is missing, both branches' shares are blended."""
    shares = np.zeros((len(X), tree.weight.shape[1]))
    waiting, waiting_part = np.empty((len(tree.left), 2), np.int64), np.empty(len(tree.left))
    for row in range(len(X)):
        waiting[0, 0], waiting[0, 1], waiting_part[0], n_waiting = 0, 0, 1.0, 1
        while n_waiting:
            n_waiting -= 1
            node, parent, part = waiting[n_waiting, 0], waiting[n_waiting, 1], waiting_part[n_waiting]
            while tree.metric[node] != LEAF:
                value, parent = X[row, tree.metric[node]], node
                if np.isnan(value):
                    waiting[n_waiting, 0], waiting[n_waiting, 1] = tree.left[node] + 1, node
                    whole = weight_and_errors(tree.weight, node)[0]
                    share = weight_and_errors(tree.weight, tree.left[node])[0] / whole if whole > 0 else 0.5
                    waiting_part[n_waiting] = part * (1 - share)
                    n_waiting += 1
                    part *= share
                node = tree.left[node] + (value - tree.threshold[node] >= TOLERANCE)
            total = weight_and_errors(tree.weight, node)[0]
            if total <= 0:
                node, total = parent, weight_and_errors(tree.weight, parent)[0]
            for label in range(shares.shape[1]):
                shares[row, label] += part * tree.weight[node, label] / total
    return shares
