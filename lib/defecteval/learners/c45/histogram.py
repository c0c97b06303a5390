"""A node's rows summed by bin. Only the smaller child is ever counted: the larger is what remains."""

from typing import NamedTuple

import numpy as np
from numba import uint64

from defecteval.compiling import kernel
from defecteval.learners.binning import Bins
from defecteval.learners.c45.tree import Rows


class Histograms(NamedTuple):
    """A stack of histograms. Each is a zero entry, then one entry per occupied bin, metric after metric.

    Weights are running sums over the entries, so either side of any cut is one subtraction.
    Row 0 of `weight` sums all classes, and row c class c; class 0 is the difference.
    """

    bin: np.ndarray
    n_rows: np.ndarray
    weight: np.ndarray
    bounds: np.ndarray  # per histogram: where each metric's entries begin, and where the last ends
    by_row: np.ndarray  # the bins' codes, with a row's side by side
    # Scratch space by bin, all zero between uses.
    counted_rows: np.ndarray
    counted_weight: np.ndarray


def empty_histograms(bins: Bins, by_row: np.ndarray, n_classes: int, room: int, depth: int) -> Histograms:
    n_bins = len(bins.values)
    return Histograms(
        np.empty(room, np.uint32),
        np.empty(room, np.uint32),
        np.empty((n_classes, room)),
        np.empty((depth, len(bins.starts)), np.int64),
        by_row,
        np.zeros((n_bins, 2), np.uint32),
        np.zeros((n_bins, n_classes)),
    )


@kernel
def count(bins: Bins, y: np.ndarray, rows: Rows, start: int, stop: int, cut: int, into: Histograms) -> None:
    """Sum a child's rows into the scratch space, noting which leave the parent rather than go both ways."""
    codes, counted_rows, counted_weight = into.by_row, into.counted_rows, into.counted_weight
    for at in range(uint64(start), uint64(stop)):
        row, weight = rows.number[at], rows.weight[at]
        label, leaves = y[row], not np.isnan(bins.values[codes[row, cut]])
        for metric in range(codes.shape[1]):
            code = codes[row, metric]
            counted_rows[code, 0] += 1
            counted_rows[code, 1] += leaves
            counted_weight[code, label] += weight


@kernel
def carve(stack: Histograms, level: int, n_classes: int) -> None:
    """Push the counted rows as histogram `level + 1`, and take them out of histogram `level`."""
    code_of, n_rows, weight, bounds = stack.bin, stack.n_rows, stack.weight, stack.bounds
    counted_rows, counted_weight = stack.counted_rows, stack.counted_weight
    n_metrics = bounds.shape[1] - 1
    first, end = uint64(bounds[level, 0]), uint64(bounds[level, n_metrics])
    # Both outputs are written at every entry, and move on only if it is occupied: no branch to mispredict.
    for label in range(n_classes - 1, 1, -1):
        kept, pushed, running = first, end + uint64(1), 0.0
        weight[label, end] = 0.0
        for at in range(first, end):
            code = code_of[at]
            running += counted_weight[code, label]
            weight[label, kept], weight[label, pushed] = weight[label, at] - running, running
            counted_weight[code, 0] += counted_weight[code, label]
            counted_weight[code, label] = 0.0
            kept += uint64(n_rows[at] > counted_rows[code, 1])
            pushed += uint64(counted_rows[code, 0] > 0)

    at, kept, pushed, everything, second = first, first, end + uint64(1), 0.0, 0.0
    weight[0, end], weight[1, end] = 0.0, 0.0
    for metric in range(n_metrics):
        stop = uint64(bounds[level, metric + 1])
        bounds[level, metric], bounds[level + 1, metric] = kept, pushed
        while at < stop:
            code = code_of[at]
            taken, remaining = counted_rows[code, 0], n_rows[at] - counted_rows[code, 1]
            everything += counted_weight[code, 0] + counted_weight[code, 1]
            second += counted_weight[code, 1]
            code_of[kept], n_rows[kept] = code, remaining
            weight[0, kept], weight[1, kept] = weight[0, at] - everything, weight[1, at] - second
            code_of[pushed], n_rows[pushed] = code, taken
            weight[0, pushed], weight[1, pushed] = everything, second
            counted_rows[code, 0], counted_rows[code, 1] = 0, 0
            counted_weight[code, 0], counted_weight[code, 1] = 0.0, 0.0
            kept += uint64(remaining > 0)
            pushed += uint64(taken > 0)
            at += uint64(1)
    bounds[level, n_metrics], bounds[level + 1, n_metrics] = kept, pushed


@kernel
def start_with_root(bins: Bins, y: np.ndarray, rows: Rows, stack: Histograms) -> None:
    """Make histogram 0 that of all the rows."""
    count(bins, y, rows, 0, len(y), 0, stack)
    for metric in range(len(bins.starts)):
        stack.bounds[0, metric] = bins.starts[metric] + 1
    for label in range(len(stack.weight)):
        stack.weight[label, 0] = 0.0
    for code in range(len(bins.values)):
        stack.bin[code + 1], stack.n_rows[code + 1] = code, stack.counted_rows[code, 0]
        stack.counted_rows[code, 0], stack.counted_rows[code, 1] = 0, 0
        total = 0.0
        for label in range(len(stack.weight)):
            stack.weight[label, code + 1] = stack.weight[label, code] + stack.counted_weight[code, label]
            total += stack.counted_weight[code, label]
            stack.counted_weight[code, label] = 0.0
        stack.weight[0, code + 1] = stack.weight[0, code] + total
