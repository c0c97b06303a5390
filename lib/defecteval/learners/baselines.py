"""Techniques that need no training: they rank by size alone, at random, or not at all."""

import hashlib
import re
from collections.abc import Iterable

import numpy as np

from defecteval.data.rows import Rows
from defecteval.errors import CannotApply, InputError
from defecteval.interface import BaseTechnique
from defecteval.metrics import rankings
from defecteval.treatments.columns import distinct_rows

CHURN = r"(?i)commits|comm"
LINES_ADDED = r"(?i)la|lines[\W_]*added|added[\W_]*lines|additions|insertions"


def sizes_for(technique: BaseTechnique, test: Rows) -> np.ndarray:
    if test.size is None or np.isnan(test.size).any():
        raise InputError(
            f"{type(technique).__name__} needs the size of every module. Name its column with size= (--size)."
        )
    return test.size


class Baseline(BaseTechnique):
    """A ready-made ranking, spread so that the scores above 0.5 are those of the modules it flags."""

    kind = "ranking"
    threshold_ = 0.5


class ManualDown(Baseline):
    """Large modules first; flags the larger half."""

    def predict(self, test: Rows) -> np.ndarray:
        return rankings.manual_down(sizes_for(self, test))


class ManualUp(Baseline):
    """Small modules first; flags the smaller half."""

    def predict(self, test: Rows) -> np.ndarray:
        return rankings.manual_up(sizes_for(self, test))


class ONE(Baseline):
    """Rank large modules first, but move the largest 20% of the code to the end. Flag the first 20% of modules."""

    def predict(self, test: Rows) -> np.ndarray:
        return rankings.one(sizes_for(self, test))


class Size(BaseTechnique):
    """The root of the size. It is ManualDown's order, and divided by size ManualUp's. It flags the top 20%."""

    kind = "counts"

    def predict(self, test: Rows) -> np.ndarray:
        score, self.threshold_, self.risk_ = rankings.size_churn(sizes_for(self, test), self._commits(test))
        return score

    def _commits(self, test: Rows) -> np.ndarray | None:
        return None


class SizeChurn(Size):
    """The root of the size, times the number of recent commits plus one. It flags the top 20%.

    Parameters
    ----------
    metric : str, optional
        The column of recent commits; by default `commits` or `COMM`. `de.recent_commits` counts them.
    """

    def __init__(self, metric: str | None = None) -> None:
        self.metric = metric

    @staticmethod
    def metric_among(metrics: Iterable[str]) -> str | None:
        """The metric that it would read, if the data has the history."""
        return next((name for name in metrics if re.fullmatch(CHURN, name)), None)

    def _commits(self, test: Rows) -> np.ndarray:
        if not (metric := self.metric or self.metric_among(test.metrics)):
            raise InputError(
                "SizeChurn finds no metric `commits` or `COMM`. Name it, as in SizeChurn('changes')."
            )
        if np.isnan(commits := test.keep_metrics([metric]).X[:, 0]).any():
            raise CannotApply(f"some modules have no value for {metric}")
        return commits


class LinesAdded(Baseline):
    """Commits that add more lines first; flags the larger half. It is the order of Zeng et al.'s LApredict.

    Parameters
    ----------
    metric : str, optional
        The column of lines added; by default it is found by a usual name such as `la`.
    """

    def __init__(self, metric: str | None = None) -> None:
        self.metric = metric

    def predict(self, test: Rows) -> np.ndarray:
        usual = (name for name in test.metrics if re.fullmatch(LINES_ADDED, name))
        if not (metric := self.metric or next(usual, None)):
            raise InputError(
                "LinesAdded finds no metric such as `la`. Name it, as in LinesAdded('insertions')."
            )
        return rankings.manual_down(np.nan_to_num(test.keep_metrics([metric]).X[:, 0]))


class FlagAll(Baseline):
    """Flags every module: the F-score that a technique gets for nothing."""

    def predict(self, test: Rows) -> np.ndarray:
        return np.ones(len(test))


class Random(Baseline):
    """Uniform random scores, the same for the same modules and seed. Modules with equal metrics share one.

    Parameters
    ----------
    random_state : int, optional
        The seed. None counts as 0, unless `predict` or `evaluate` fills in its own.
    """

    def __init__(self, random_state: int | None = None) -> None:
        self.random_state = random_state

    def predict(self, test: Rows) -> np.ndarray:
        distinct, position = distinct_rows(test.X)
        content = hashlib.sha256(distinct.data).digest()
        return np.random.default_rng([self.random_state or 0, *content[:8]]).random(len(distinct))[position]
