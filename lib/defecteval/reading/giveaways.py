"""Find the columns that give the label away, by their values alone."""

import math

import numpy as np

AGREEMENT = 0.9  # with the label, in each class; the closest real metric of the public corpora has 0.88
CHANCE = 1e-4
SAMPLE = 3000  # rows of each class that are looked at


def giveaways(X: np.ndarray, defects: np.ndarray, exempt: np.ndarray) -> list[int]:
    """Every near copy of the label or of its inverse, and all columns that add up to it.

    The `exempt` columns, which are sizes, may well order the modules perfectly.
    """
    classes = [np.flatnonzero(defects > 0), np.flatnonzero(defects <= 0)]
    if not all(map(len, classes)):
        return []
    rows = np.concatenate([each[:: 1 + len(each) // SAMPLE] for each in classes])
    X, defects = X[rows], defects[rows]
    X = np.where(np.isnan(X), np.fmin.reduce(X, initial=0) - 1, X)  # an empty cell can tell as much as a 0
    y, left = defects > 0, np.arange(X.shape[1])
    while len(left):  # what is found may hide more, which would be refused next
        rest = X[:, left]
        if not (
            found := _copy(rest, y) or _parts(rest, y) or _apart(rest, y, exempt[left]) or _sum(rest, defects)
        ):
            break
        left = np.delete(left, found)
    return np.setdiff1d(np.arange(X.shape[1]), left).tolist()


def _copy(X: np.ndarray, y: np.ndarray) -> list[int]:
    """One value marks a class, as 0 marks the clean commits in a count of days until the fix."""
    for marked in (~y, y):
        is_usual = np.median(X[marked], axis=0) == X
        for column in np.flatnonzero(is_usual[marked].mean(axis=0) >= AGREEMENT):
            if _agrees(is_usual[:, column], marked, tried=math.log(2 * X.shape[1])):
                return [int(column)]
    return []


def _parts(X: np.ndarray, y: np.ndarray) -> list[int]:
    """Columns that are set almost only for defective rows, and between them for almost all."""
    is_set = np.median(X[~y], axis=0) != X
    hits, strays = is_set[y].sum(axis=0), is_set[~y].sum(axis=0)
    pure = (hits > 0) & (strays <= hits / 5) & (strays <= 0.05 * (~y).sum())
    could_be = int((pure | ((hits + strays > 0) & (hits + strays <= y.sum()))).sum())
    found = pure.any() and _agrees(is_set[:, pure].any(axis=1), y, tried=_log_choose(could_be, pure.sum()))
    # One part alone, such as the major bugs: set for many defective rows, and beyond all chance for no clean one.
    alone = (
        (strays == 0)
        & (hits >= 0.2 * y.sum())
        & (hits * np.log(y.mean()) + np.log(X.shape[1]) < 3 * np.log(CHANCE))
    )
    return np.flatnonzero(pure if found else alone).tolist()


def _apart(X: np.ndarray, y: np.ndarray, exempt: np.ndarray) -> list[int]:
    """The classes hardly overlap. Real metrics do that to a few modules, so it takes many."""
    if min(y.sum(), (~y).sum()) < 30:
        return []
    (low, high), (clean_low, clean_high) = (np.quantile(X[each], [0.03, 0.97], axis=0) for each in (y, ~y))
    return np.flatnonzero(((low > clean_high) | (high < clean_low)) & ~exempt).tolist()


def _sum(X: np.ndarray, defects: np.ndarray) -> list[int]:
    """The count is a weighted sum of columns, as when all issues and the harmless ones are both given."""
    if not 3 * X.shape[1] + 20 < len(X) or X.shape[1] > 300 or min(np.bincount(defects > 0)) < 5:
        return []
    centred, target = X - X.mean(axis=0), defects - defects.mean()
    centred /= np.sqrt(np.square(centred).mean(axis=0)).clip(1e-12)
    weights = np.linalg.lstsq(centred.T @ centred, centred.T @ target, rcond=1e-10)[0]
    if np.square(target - centred @ weights).sum() > 0.01 * np.square(target).sum():
        return []
    return np.flatnonzero(np.abs(weights) > 0.05 * target.std()).tolist()


def _agrees(pattern: np.ndarray, y: np.ndarray, tried: float) -> bool:
    """`tried` is the logarithm of how many patterns had the chance to agree."""
    hits, strays, n, k = pattern[y].sum(), pattern[~y].sum(), len(y), y.sum()
    if hits < AGREEMENT * k or strays > (1 - AGREEMENT) * (n - k) + 1e-9:
        return False
    by_chance = _log_choose(k, hits) + _log_choose(n - k, strays) - _log_choose(n, hits + strays)
    return by_chance + tried < math.log(CHANCE)


def _log_choose(n: float, k: float) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
