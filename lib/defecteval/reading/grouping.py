"""What a column's values say about how the rows are grouped."""

import numpy as np
import pandas as pd

LEAST_BLOCK = 10  # rows


def share_repeated(*codes: np.ndarray) -> float:
    """The share of rows that equal an earlier one in all these columns."""
    return float(pd.DataFrame(dict(enumerate(codes))).duplicated().mean())


def determines(known: np.ndarray, codes: np.ndarray) -> bool:
    return share_repeated(known, codes) == share_repeated(known)


def tells_apart(codes: np.ndarray, module: np.ndarray) -> bool:
    """Whether each module stands once under each value, and the values are hardly more than that takes."""
    n_values = len(np.unique(codes))
    is_coarse = n_values <= min(len(codes) / 5, 4 * np.unique(module, return_counts=True)[1].max())
    return bool(is_coarse and share_repeated(codes, module) < 0.02)


def forms_blocks(codes: np.ndarray) -> bool:
    """Whether the file is made of long stretches of rows that each have one value, as when tables were stacked."""
    starts = np.flatnonzero(np.diff(codes, prepend=-1, append=-1))
    return bool(len(starts) > 2 and np.diff(starts).min() >= LEAST_BLOCK)


def order_between(a: np.ndarray, b: np.ndarray, groups: np.ndarray) -> int:
    """1 if within each group no two rows are ordered one way by `a` and the other by `b`; -1 if none the same way."""
    same_group = np.diff(np.sort(groups)) == 0
    for sign in (1, -1):
        steps = np.diff(sign * b[np.lexsort((sign * b, a, groups))])[same_group]
        if (steps >= -1e-7 * np.ptp(b)).all():
            return sign
    return 0
