"""Each trained technique as one would write it with scikit-learn: a function from training rows to test scores."""

import time
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import matthews_corrcoef, recall_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import minmax_scale, scale
from sklearn.tree import DecisionTreeClassifier
from timing import cores

import defecteval as de
from defecteval.data.rows import Training
from defecteval.treatments import Nam13


def logistic(**options: object) -> LogisticRegression:
    return LogisticRegression(C=5e7, solver="newton-cholesky", **options)


def ma12(train: Training, test: np.ndarray) -> np.ndarray:
    inside = ((test.min(axis=0) <= train.X) & (test.max(axis=0) >= train.X)).sum(axis=1)
    weights = inside / (train.X.shape[1] - inside + 1) ** 2
    return DecisionTreeClassifier().fit(train.X, train.y, weights).predict_proba(test)[:, -1]


def tree(X: np.ndarray, y: np.ndarray, test: np.ndarray) -> np.ndarray:
    return DecisionTreeClassifier().fit(X, y).predict_proba(test)[:, -1]


def nearest_to_another(points: np.ndarray) -> np.ndarray:
    return np.unique(NearestNeighbors(n_neighbors=1).fit(points).kneighbors()[1])


def amasaki15(train: Training, test: np.ndarray) -> np.ndarray:
    scaled = minmax_scale(logs := np.log1p(train.X))
    metrics = nearest_to_another(scaled.T)
    rows = nearest_to_another(scaled[:, metrics])
    return tree(logs[rows][:, metrics], train.y[rows], np.log1p(test)[:, metrics])


def watanabe08(train: Training, test: np.ndarray) -> np.ndarray:
    return tree(train.X, train.y, test * train.X.mean(axis=0) / test.mean(axis=0))


def nam15(train: Training, test: np.ndarray) -> np.ndarray:
    high = np.median(train.X, axis=0) < train.X
    defective = high.sum(axis=1) > np.median(high.sum(axis=1))
    violations = (high != defective[:, None]).sum(axis=0)
    metrics = violations == violations.min()
    rows = (high[:, metrics] == defective[:, None]).all(axis=1)
    return tree(train.X[rows][:, metrics], defective[rows], test[:, metrics])


def camargo_cruz09(train: Training, test: np.ndarray, learner: Callable[[], Any] = logistic) -> np.ndarray:
    theirs, ours = np.log1p(train.X), np.log1p(test)
    shift = np.median(ours, axis=0) - np.median(theirs, axis=0)
    return learner().fit(theirs + shift, train.y).predict_proba(ours)[:, 1]


def turhan09(train: Training, test: np.ndarray) -> np.ndarray:
    logs = np.log1p(train.X)
    near = np.unique(NearestNeighbors(n_neighbors=10).fit(logs).kneighbors(np.log1p(test))[1])
    return GaussianNB().fit(logs[near], train.y[near]).predict_proba(np.log1p(test))[:, -1]


def herbold13(train: Training, test: np.ndarray) -> np.ndarray:
    scaled = [
        minmax_scale(X) for X in (*(train.X[train.release == n] for n in np.unique(train.release)), test)
    ]
    described = minmax_scale([[*X.mean(axis=0), *X.std(axis=0)] for X in scaled])
    near = np.isin(train.release, np.linalg.norm(described[:-1] - described[-1], axis=1).argsort()[:30])
    model = logistic(class_weight="balanced").fit(np.vstack(scaled[:-1])[near], train.y[near])
    return model.predict_proba(scaled[-1])[:, 1]


def koshgoftaar08(train: Training, test: np.ndarray) -> np.ndarray:
    releases = [train.release == n for n in np.unique(train.release)]
    return np.mean(
        [DecisionTreeClassifier().fit(train.X[own], train.y[own]).predict(test) for own in releases], 0
    )


def uchigaki12(train: Training, test: np.ndarray) -> np.ndarray:
    total = np.zeros(len(test))
    for theirs, ours in zip(scale(train.X).T[:, :, None], scale(test).T[:, :, None], strict=True):
        model = logistic().fit(theirs, train.y)
        total += matthews_corrcoef(train.y, model.predict(theirs)) * model.predict_proba(ours)[:, 1]
    return total


def nam13(train: Training, test: np.ndarray) -> np.ndarray:
    """With our linear form of TCA, since the usual n x n one would take days."""
    step = Nam13()
    train, test = step.adapt(step.prepare(train), test)
    return (
        logistic().fit(scale(train.X), train.y).predict_proba((test - train.X.mean(0)) / train.X.std(0))[:, 1]
    )


def bellwether(train: Training, test: np.ndarray) -> np.ndarray:
    projects, models, medians = [train.take(train.project == name) for name in set(train.projects)], [], []
    for source in projects:
        models.append(model := RandomForestClassifier().fit(source.X, source.y))
        rates = [
            recall_score(own.y, model.predict(own.X), average=None) for own in projects if own is not source
        ]
        medians.append(np.median([2 * a * b / (a + b) for a, b in rates] or [0]))
    return models[np.argmax(medians)].predict_proba(test)[:, -1]


def easc(train: Training, test: np.ndarray) -> np.ndarray:
    p = GaussianNB().fit(train.X, train.y).predict_proba(test)[:, 1]
    return p * test[:, train.metrics.index("loc")] + 1e9 * (p > 0.5)


def boosting(train: Training, test: np.ndarray) -> np.ndarray:
    return HistGradientBoostingClassifier().fit(train.X, train.y).predict_proba(test)[:, 1]


PLAIN = {
    "Ma12": ma12,
    "CamargoCruz09+Logistic": camargo_cruz09,
    "Turhan09": turhan09,
    "Herbold13": herbold13,
    "Koshgoftaar08": koshgoftaar08,
    "Uchigaki12": uchigaki12,
    "Nam13": nam13,
    "Bellwether": bellwether,
    "EASC": easc,
    "Boosting": boosting,
}
FIVE = {
    "Amasaki15": amasaki15,
    "Watanabe08": watanabe08,
    "CamargoCruz09": partial(camargo_cruz09, learner=DecisionTreeClassifier),
    "Nam15": nam15,
    "Ma12": ma12,
}


def loop_seconds(
    techniques: Sequence[Callable[..., np.ndarray]], splits: de.splits.Splits, n_timed: int = 4
) -> float:
    """The CPU time of one fit for each distinct test, estimated from a few with training sets of all sizes."""
    tests = list(dict.fromkeys((split.train, test) for split in splits for test in split.test))
    by_size = sorted(tests, key=lambda pair: len(pair[0]))
    sample = by_size[len(tests) // (2 * n_timed) :: max(1, len(tests) // n_timed)]
    started = time.process_time()
    with cores(1), warnings.catch_warnings(action="ignore"):
        for train, test in sample:
            for technique in techniques:
                technique(Training.of(train), test.X)
    return (time.process_time() - started) * len(tests) / len(sample)
