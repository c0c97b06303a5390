"""How far a measure would move if a release had other modules, judged from its value and its counts alone."""

import numpy as np
import pandas as pd

from defecteval.metrics import Confusion
from defecteval.metrics.table import find
from defecteval.stats.averages import release_means
from defecteval.stats.pairing import COUNTS, RELEASE


def sampling_variance(results: pd.DataFrame, measure: str, among: str = "technique") -> pd.Series:
    """Per technique and test release, how much a value would vary with other modules: the `sampling` of `estimate`.

    Parameters
    ----------
    results, among
        As in `compare`.
    measure : str
        The name of one. Costs and errors of counts have no formula, and get 0.
    """
    keys, has_counts = [among, *RELEASE], set(COUNTS) <= set(results.columns)
    table = release_means(results, [measure, *COUNTS * has_counts], among=among).set_index(keys)
    if not has_counts:
        return pd.Series(0.0, table.index)
    counts = table[COUNTS].to_numpy(np.float64).T
    if "fold" in results:  # between them the folds test the whole release
        folds = results.groupby(keys, observed=True).fold.nunique().reindex(table.index)
        counts = counts * folds.to_numpy().clip(1)
    with np.errstate(all="ignore"):
        variance = _from_counts(measure, table[measure].to_numpy(np.float64), Confusion(*counts))
    return pd.Series(np.nan_to_num(variance, posinf=0), table.index)


def _from_counts(measure: str, value: np.ndarray, matrix: Confusion) -> np.ndarray:
    found, defective, clean = find(measure), matrix.tp + matrix.fn, matrix.tn + matrix.fp
    if found is None:
        return np.zeros_like(value)
    if found.needs == "a threshold":
        return _delta_method(found.name, matrix)
    if "_top_" in found.name:
        name, _, percent = found.name.partition("_top_")
        flagged = float(percent) / 100 * (defective + clean)

        def with_hits(tp: np.ndarray) -> Confusion:
            return Confusion(tp, defective - tp, clean - flagged + tp, flagged - tp)

        at_0, at_1 = (getattr(with_hits(np.full_like(value, tp)), name) for tp in (0, 1))
        return _delta_method(name, with_hits((value - at_0) / (at_1 - at_0)))  # each is linear in tp
    if found.name == "auc":
        # Hanley and McNeil's formula, with both classes treated alike.
        area = _off_the_edge(value, np.minimum(defective, clean))
        spread = (1 - area) / (2 - area) + area / (1 + area)
        return np.asarray(
            area * (1 - area) * (1 + ((defective + clean) / 2 - 1) * spread) / (defective * clean)
        )
    if found.name == "ifa":  # a waiting time
        return np.asarray((value + 0.5) * (value + 1))
    if found.bounds[1] == 1:  # a mean over the defective modules, of which none can vary more than a coin
        low = max(found.bounds[0], -1)
        share = _off_the_edge(((value - low) / (1 - low)).clip(0, 1), defective)
        return np.asarray((1 - low) ** 2 * share * (1 - share) / defective)
    return np.zeros_like(value)


def _off_the_edge(share: np.ndarray, n: np.ndarray) -> np.ndarray:
    """A perfect result on few modules is no proof that there is no spread."""
    return np.asarray((share * n + 0.5) / (n + 1))


def _delta_method(name: str, matrix: Confusion) -> np.ndarray:
    counts, step = np.array(matrix) + 0.5, 1e-4
    value = getattr(Confusion(*counts), name)
    slopes = [
        (getattr(Confusion(*(counts + step * cell[:, None])), name) - value) / step for cell in np.eye(4)
    ]
    return np.asarray((counts * np.square(slopes)).sum(axis=0))
