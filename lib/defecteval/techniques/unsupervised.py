"""Techniques that use no training data: they judge a release by its own metrics."""

from typing import Any

import numpy as np

from defecteval import limits
from defecteval.data.rows import Rows, Training
from defecteval.errors import CannotApply
from defecteval.interface import BaseTechnique
from defecteval.techniques.learner import Wrapper, trained
from defecteval.treatments.columns import distinct_rows, filled, medians, z_scores
from defecteval.treatments.memo import Memo, checksum
from defecteval.treatments.nam15 import best_agreeing

_SPECTRA: Memo[np.ndarray] = Memo(256)


class Unsupervised(BaseTechnique):
    """Rows of several releases, as in a training set, are scored release by release."""

    def predict(self, test: Rows) -> np.ndarray:
        scores, risks = np.empty((2, len(test)))
        releases = np.zeros(len(test)) if test.release is None else test.release
        for release in np.unique(releases):
            own = test.take(releases == release)
            scores[releases == release] = self.score_release(own.replace(X=filled(own.X)))
            if self.risk_ is not None:
                risks[releases == release] = self.risk_
        self.risk_ = None if self.risk_ is None else risks
        return scores

    def score_release(self, release: Rows) -> np.ndarray:
        raise NotImplementedError


class CLA(Unsupervised):
    """Nam and Kim: count a row's metrics above their median, and flag the upper half of the distinct counts."""

    kind = "ranking"
    threshold_ = 0.0

    def score_release(self, release: Rows) -> np.ndarray:
        counts = _high(release.X).sum(axis=1)
        return np.asarray(counts - np.median(np.unique(counts)))


class CLAMI(Unsupervised, Wrapper):
    """Nam and Kim: label the release by CLA, and learn from the metrics and rows that agree best with that.

    Parameters
    ----------
    learner : estimator or technique
        A scikit-learn classifier or a technique. It is fitted to those rows, and then scores the whole release.
    """

    def __init__(self, learner: Any) -> None:
        self.learner = learner

    def score_release(self, release: Rows) -> np.ndarray:
        defective = CLA().score_release(release) > 0
        metrics, rows = best_agreeing(_high(release.X), defective, least_violations=0)
        kept = release.keep_metrics(metrics)
        return self._scores_of(trained(self.learner, Training(**vars(kept), y=defective).take(rows)), kept)


class Zhang16(Unsupervised):
    """Zhang, Zheng, Zou and Hassan: cut the release in two by spectral clustering, and flag the side of higher metrics.

    Memory is quadratic in the release's rows, so the environment variable `DEFECTEVAL_MAX_SPECTRAL_ROWS` limits them.
    """

    kind = "ranking"
    threshold_ = 0.0

    @staticmethod
    def require_room(n_rows: int) -> None:
        limits.enforce("SPECTRAL_ROWS", n_rows, "The number of rows in a release for Zhang16")

    def score_release(self, release: Rows) -> np.ndarray:
        self.require_room(len(release))
        distinct, position = distinct_rows(release.X)
        if len(distinct) < 3:
            raise CannotApply("Zhang16 needs three different rows")
        # Equal rows must get equal scores, and the order of the rows must not reach the last digits.
        ordered = np.sort(position)
        rows = distinct[ordered]
        return _SPECTRA.get(checksum(rows), lambda: _spectral(z_scores(rows)))[ordered.searchsorted(position)]


def _high(X: np.ndarray) -> np.ndarray:
    return np.asarray(medians(X) < X)


def _spectral(Z: np.ndarray) -> np.ndarray:
    from scipy.linalg.blas import dsymv
    from scipy.sparse.linalg import LinearOperator, eigsh

    similarity = Z @ Z.T
    np.maximum(similarity, 0, out=similarity)
    np.fill_diagonal(similarity, 0)
    root = np.sqrt(similarity.sum(axis=1) + 1e-10)
    first = root / np.linalg.norm(root)

    def times(u: np.ndarray) -> np.ndarray:
        """The normalised similarities, with their known first eigenvector moved to the far end of the spectrum."""
        return np.asarray(dsymv(1, similarity.T, u / root) / root - 2 * first * (first @ u))

    height, start = Z.sum(axis=1), np.random.default_rng(0).random(len(Z))
    operator = LinearOperator(similarity.shape, times, dtype=np.float64)
    v = eigsh(operator, 1, which="LA", v0=start, tol=1e-12)[1][:, 0] / root
    return np.asarray(v if height[v > 0].sum() > 0 else -v)  # the heights sum to 0
