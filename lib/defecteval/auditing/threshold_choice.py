"""Choose a threshold by net benefit, and judge the choice on rows that had no part in it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from defecteval.metrics import Confusion, Scored, net_benefit
from defecteval.stats import estimate, judged

FOLDS = 5
RELEASE = ["test_project", "test_release"]


class ThresholdChoice(NamedTuple):
    threshold: float  # the best on all the rows
    flagged: float  # the share of modules above it
    curve: pd.Series  # the mean net benefit by threshold, in hindsight
    judged_on: str
    # On those other rows: of the "model", of flagging "all", and of flagging "none".
    benefit: dict[str, float]
    gains: pd.DataFrame  # over each of those two, with verdicts
    flag: str = "above"  # or "below" the threshold

    def on_scale(self, kind: str, is_turned: bool) -> "ThresholdChoice":
        """With the threshold as the file has its scores. The curve stays as it was measured."""
        threshold = np.nan if kind == "ranking" else self.threshold
        if kind in ("percent", "logit"):
            threshold = round(
                100 * threshold if kind == "percent" else math.log(threshold / (1 - threshold)), 2
            )
        if is_turned:
            threshold = round({"probability": 1, "percent": 100}.get(kind, 0) - threshold, 12)
        return self._replace(threshold=threshold, flag="below" if is_turned else "above")


def choose(rows: pd.DataFrame, runs: Sequence[Scored], ratio: float) -> ThresholdChoice:
    """`rows` has each run's `test_project`, `test_release` and `date`; a false alarm costs `ratio` of a miss."""
    if runs[0].kind == "ranking":
        # Its values mean something else in each release, but a share to flag does not.
        runs = [Scored(run.y, (pd.Series(run.score).rank().to_numpy() - 0.5) / len(run)) for run in runs]
    grid = _candidates(runs)
    # The axes are the four counts, the runs and the thresholds.
    counts = np.array([run.curve.at(grid) for run in runs], float).transpose(1, 0, 2)
    release = rows.groupby(RELEASE, sort=False, observed=True).ngroup().to_numpy()
    releases = rows.groupby(release).first()
    by_release = pd.DataFrame(net_benefit(Confusion(*counts), ratio)).groupby(release).mean().to_numpy()
    if len(releases) == 1:
        judged_on, held_out = "other modules", _across_modules(counts, ratio)
    else:
        judged_on, may_choose = _choosers(releases)
        best = (may_choose @ by_release).round(12).argmax(axis=1)
        held_out = counts[:, np.arange(len(runs)), best[release]]
        held_out[:, ~may_choose[release].any(axis=1)] = np.nan

    best_of_all = by_release.mean(axis=0).round(12).argmax()
    tp, fn, tn, fp = counts[:, :, best_of_all]
    flagged = pd.Series((tp + fp) / (tp + fn + tn + fp)).groupby(release).mean().mean()
    benefit, gains = _gains(
        Confusion(*held_out), ratio, release, releases, rows.fold.nunique() if "fold" in rows else 1
    )
    return ThresholdChoice(
        float(grid[best_of_all]), flagged, pd.Series(by_release.mean(axis=0), grid), judged_on, benefit, gains
    )


def _candidates(runs: Sequence[Scored]) -> np.ndarray:
    """Round numbers throughout the range of the scores."""
    sample = np.concatenate([run.curve.scores[:: 1 + len(run.curve.scores) // 200] for run in runs])
    if runs[0].kind != "probabilities":
        return np.unique([float(f"{value:.3g}") for value in np.quantile(sample, np.arange(100) / 100)])
    small = [
        float(f"{value:.1g}") for value in np.quantile(sample, np.arange(1, 100) / 100) if 0 < value < 0.01
    ]
    return np.unique([*small, *np.arange(1, 100) / 100])


def _choosers(releases: pd.DataFrame) -> tuple[str, np.ndarray]:
    """For each release, those that may choose its threshold: never itself, and with dates never a later one."""
    if releases.date.nunique() > 1:
        dates = releases.date.to_numpy()
        return "later releases", dates[None, :] < dates[:, None]
    projects = pd.factorize(releases.test_project)[0]
    if projects.any():
        return "other projects", projects[None, :] != projects[:, None]
    return "other releases", ~np.eye(len(releases), dtype=bool)


def _across_modules(counts: np.ndarray, ratio: float) -> np.ndarray:
    """Each run's counts when each fifth of its modules is cut where the other four fifths would have it."""
    rng, totals = np.random.default_rng(0), []
    for tp, fn, tn, fp in counts.transpose(1, 0, 2):
        above = []
        for flagged, n in ((tp, tp[0] + fn[0]), (fp, fp[0] + tn[0])):
            between = -np.diff([n, *flagged, 0]).astype(int)  # modules from one threshold to the next
            above.append(rng.multinomial(between, [1 / FOLDS] * FOLDS)[::-1].cumsum(axis=0)[-2::-1].T)
        best = ((tp - above[0]) - ratio * (fp - above[1])).round(9).argmax(axis=1)
        hits, alarms = (each[np.arange(FOLDS), best].sum() for each in above)
        totals.append((hits, tp[0] + fn[0] - hits, fp[0] + tn[0] - alarms, alarms))
    return np.array(totals, float).T


def _gains(
    matrix: Confusion, ratio: float, release: np.ndarray, releases: pd.DataFrame, folds: int
) -> tuple[dict[str, float], pd.DataFrame]:
    n, rows = sum(matrix), []
    units = releases.test_project if releases.test_project.nunique() > 1 else releases.index
    # Only the modules on which the two ways differ add to a gain, or to its variance.
    for rival, sign, defective, clean in (
        ("all", -1, matrix.fn, matrix.tn),
        ("none", 1, matrix.tp, matrix.fp),
    ):
        gain = sign * (defective - ratio * clean) / n
        variance = ((defective + ratio**2 * clean) / n - gain**2).clip(0) / n / folds
        gain, variance = (pd.Series(each).groupby(release).mean() for each in (gain, variance))
        found = estimate(gain, units, variance)
        rows.append({"measure": "net benefit", "against": rival, "difference": found.mean, **found._asdict()})
    over_all, over_none = (row.pop("mean") for row in rows)
    return {"model": over_none, "all": over_none - over_all, "none": 0.0}, judged(
        pd.DataFrame(rows), margin=0
    )
