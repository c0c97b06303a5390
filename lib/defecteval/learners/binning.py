"""Replace each value by its rank among its metric's distinct values, so that trees never sort again."""

from typing import NamedTuple

import numpy as np
from numba import uint64

from defecteval.compiling import kernel


class Bins(NamedTuple):
    """Metric m owns bins `starts[m]` to `starts[m + 1] - 1`, rising; missing values, if any, are its last."""

    codes: np.ndarray  # metrics x rows: each cell's bin
    values: np.ndarray  # each bin's value
    starts: np.ndarray


def bin_metrics(X: np.ndarray) -> Bins:
    # Adding 0 merges -0.0 with 0.0, whose bits differ.
    columns = np.add(X.T, 0.0, order="C")
    ordered = np.sort(columns, axis=1)
    codes = np.empty(columns.shape, np.uint32)
    starts = np.zeros(X.shape[1] + 1, np.int64)
    values = ordered.reshape(-1)
    _assign(columns, columns.view(np.uint64), values, values.view(np.uint64), codes, starts)
    return Bins(codes, values[: starts[-1]].copy(), starts)


@kernel
def _assign(
    columns: np.ndarray,
    column_bits: np.ndarray,
    values: np.ndarray,
    value_bits: np.ndarray,
    codes: np.ndarray,
    starts: np.ndarray,
) -> None:
    """Pack the sorted `values` down to the distinct ones, and look each cell up in a hash table of them."""
    n_metrics, n_rows = columns.shape
    free, mix = 0xFFFFFFFF, uint64(0x9E3779B97F4A7C15)
    top = 0
    for metric in range(n_metrics):
        previous = np.nan
        for position in range(metric * n_rows, (metric + 1) * n_rows):
            value = values[uint64(position)]
            values[uint64(top)] = value
            top += value != previous
            previous = value
            if np.isnan(value):
                break
        starts[metric + 1] = top

        width = 2
        while 1 << width < 4 * (top - starts[metric]):
            width += 1
        shift, mask = uint64(64 - width), uint64((1 << width) - 1)
        slots = np.full(1 << width, free, np.uint32)
        for code in range(starts[metric], top):
            at = (value_bits[code] * mix) >> shift
            while slots[at] != free:
                at = (at + uint64(1)) & mask
            slots[at] = code
        for row in range(n_rows):
            if np.isnan(columns[metric, row]):
                codes[metric, row] = top - 1
                continue
            bits = column_bits[metric, row]
            at = (bits * mix) >> shift
            while value_bits[slots[at]] != bits:
                at = (at + uint64(1)) & mask
            codes[metric, row] = slots[at]
