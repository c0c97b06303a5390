"""The peer of `audit --json`: the same numbers for one release, with pandas, scipy and scikit-learn.

It leaves out the tests of Popt and of MCC, the share by chance, and the judging of a threshold on other rows.
"""

import json
import sys

import numpy as np
import pandas as pd
from scipy.stats import norm, rankdata
from sklearn import metrics


def placements(y: np.ndarray, score: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    ranks = rankdata(score)
    return (ranks[y] - rankdata(score[y])) / (~y).sum(), 1 - (ranks[~y] - rankdata(score[~y])) / y.sum()


def delong_error(of_defective: np.ndarray, of_clean: np.ndarray) -> float:
    return float(np.sqrt(of_defective.var(ddof=1) / len(of_defective) + of_clean.var(ddof=1) / len(of_clean)))


def alberg(table: pd.DataFrame, risk: np.ndarray) -> pd.DataFrame:
    steps = table[["loc", "bug"]].assign(modules=1).groupby(-risk).sum().cumsum()
    return pd.concat([steps[:1] * 0, steps]) / steps.iloc[-1]


def area(curve: pd.DataFrame, upto: float = 1) -> float:
    part = curve[curve["loc"] < upto]
    return metrics.auc(
        np.append(part["loc"], upto), np.append(part.bug, np.interp(upto, curve["loc"], curve.bug))
    )


def measured(
    table: pd.DataFrame, score: np.ndarray, risk: np.ndarray, best: pd.DataFrame
) -> dict[str, float]:
    y, curve = table.bug.to_numpy() > 0, alberg(table, risk)
    (tn, fp), (fn, tp) = metrics.confusion_matrix(y, score > 0.5)
    return {
        "auc": metrics.roc_auc_score(y, score),
        "mcc": metrics.matthews_corrcoef(y, score > 0.5),
        "mcc_top_20": metrics.matthews_corrcoef(y, score > np.quantile(score, 0.8)),
        **{
            "recall": tp / (tp + fn),
            "pf": fp / (fp + tn),
            "precision": tp / (tp + fp),
            "f1": 2 * tp / (2 * tp + fn + fp),
        },
        "popt": 1 - (area(best) - area(curve)) / (2 * area(best) - 1),
        "ce_20": (area(curve, 0.2) - 0.02) / (area(best, 0.2) - 0.02),
        **{
            f"{name}_at_20": np.interp(0.2, curve["loc"], curve[column])
            for name, column in (("recall", "bug"), ("modules", "modules"))
        },
        "effort_to_20": np.interp(0.2, curve.bug, curve["loc"]),
        "ifa": curve.modules[curve.bug == 0].max() * len(y),
    }


def by_threshold(y: np.ndarray, score: np.ndarray) -> dict[str, float]:
    fpr, tpr, cuts = metrics.roc_curve(y, score, drop_intermediate=False)
    low, high = np.maximum(np.append(cuts[1:], 0), 1 - tpr), np.minimum(cuts.clip(max=1), 1 - fpr)
    benefit = tpr * y.mean() - fpr * (1 - y.mean()) / 3
    return {
        "threshold_share": (high - low).clip(0).sum(),
        "threshold": cuts[benefit.argmax()],
        "net_benefit": benefit.max(),
    }


def audit(path: str) -> dict[str, dict[str, float]]:
    table = pd.read_csv(path)
    y, size = table.bug.to_numpy() > 0, table["loc"].to_numpy()
    best, down = alberg(table, table.bug.to_numpy() / size), (rankdata(size) - 0.5) / len(size)
    lines = table["loc"].groupby(size).sum()
    last = lines[::-1].cumsum().reindex(size).to_numpy() <= 0.2 * size.sum()
    one = np.interp((rankdata(np.where(last, -size - 1, size)) - 0.5) / len(size), [0, 0.8, 1], [0, 0.5, 1])
    found = {
        name: measured(table, each, each, best)
        for name, each in {"ManualDown": down, "ManualUp": 1 - down, "ONE": one}.items()
    }
    placed = {"size": placements(y, size)}
    for name in ("a", "b"):
        score = table[name].to_numpy()
        own = placements(y, score)
        found[name] = (
            measured(table, score, score / size, best)
            | by_threshold(y, score)
            | {"auc_error": delong_error(*own)}
        )
        for other, theirs in placed.items():
            gaps = [ours - each for ours, each in zip(own, theirs, strict=True)]
            found[name][f"p against {other}"] = 2 * norm.sf(abs(gaps[0].mean()) / delong_error(*gaps))
        placed[name] = own
    return found


if __name__ == "__main__":
    print(json.dumps(audit(sys.argv[1])))
