"""Threshold-aware plots of any models' scores. `scores` is one model's array, or {name: array}."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from defecteval import metrics
from defecteval.errors import InputError
from defecteval.escaping import plot_label
from defecteval.metrics.curve import ThresholdCurve
from defecteval.metrics.inputs import quietly, require_one_of, require_probabilities
from defecteval.metrics.table import MEASURES
from defecteval.plots.style import GREY, Palette, axes_or_new, axis_label, colours

Scores = ArrayLike | Mapping[str, ArrayLike]
THRESHOLDS = np.arange(1, 10) / 10
MARKERS = ["o", "^", "+", "x", "D", "v", "$\u22a0$", (8, 2, 0), "$\u229e$"]
HIGHLIGHT = "#F0C800"


def _named(scores: Scores) -> Mapping[str, ArrayLike]:
    return scores if isinstance(scores, Mapping) else {"Model": scores}


def _models(
    y: ArrayLike, scores: Scores, palette: Palette
) -> Iterator[tuple[str, ArrayLike, ThresholdCurve, str]]:
    for name, colour in colours(named := _named(scores), palette).items():
        yield plot_label(name), named[name], metrics.threshold_curve(y, named[name]), colour


def _mark(ax: Axes, x: np.ndarray, y: np.ndarray, colour: str) -> None:
    for point, marker in zip(zip(x, y, strict=True), MARKERS, strict=True):
        ax.plot(*point, clip_on=False, zorder=4, **_marker(marker, colour))


def _marker(marker: Any, colour: str) -> dict[str, Any]:
    glyph = str(marker).startswith("$")
    face = {"markerfacecolor": colour, "markeredgewidth": 0.2} if glyph else {"markerfacecolor": "none"}
    return {"marker": marker, "color": colour, "ls": "", "markersize": 5.5, **face}


def roc(
    y: ArrayLike,
    scores: Scores,
    *,
    markers: bool = True,
    highlight: bool = True,
    palette: Palette = None,
    ax: Axes | None = None,
) -> Axes:
    """ROC curves: recall against the false alarm rate, as the threshold moves.

    Parameters
    ----------
    y : array-like
        The truth for each module: booleans, 0 and 1, or counts of defects.
    scores : array-like or dict
        One model's scores, or {name: scores} for several.
    markers : bool, default=True
        Show thresholds 0.1 to 0.9 on each curve and on the random model's bisector. It needs probabilities.
    highlight : bool, default=True
        Show the part that is better than random. It needs probabilities too.
    palette : dict, optional
        Colours by name, in place of the usual ones.
    ax : Axes, optional
        The matplotlib axes to draw on; by default a new figure's. It is returned.
    """
    ax = axes_or_new(ax, height=3.3)
    ax.plot([0, 1], [0, 1], color=GREY, ls="--", lw=0.8, label="Random")
    for name, score, curve, colour in _models(y, scores, palette):
        fpr, tpr = curve.steps.pf, curve.steps.recall
        ax.plot(fpr, tpr, color=colour, label=f"{name} (AUC {curve.auc:.3f})", zorder=3)
        for low, high in metrics.better_than_random(y, score) if highlight else ():
            if not np.isnan(low):
                part = slice(curve.scores.searchsorted(low, "right"), curve.scores.searchsorted(high) + 1)
                look: dict[str, Any] = {"color": HIGHLIGHT, "lw": 5, "markersize": 4.2, "zorder": 2}
                ax.plot(fpr[part], tpr[part], "o-", markevery=[0, -1], **look)
        if markers:
            require_probabilities(curve.scores[0], curve.scores[-1])
            _mark(ax, curve.at(THRESHOLDS).pf, curve.at(THRESHOLDS).recall, colour)
    if highlight:
        ax.plot([], [], color=HIGHLIGHT, lw=5, label="Better than random")
    ax.set(xlabel="False positive rate", ylabel="True positive rate", xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    if markers:
        _mark(ax, 1 - THRESHOLDS, 1 - THRESHOLDS, GREY)
        key = [
            Line2D([], [], label=f"{t:.1f}"[1:], **_marker(marker, "black"))
            for t, marker in zip(THRESHOLDS, MARKERS, strict=True)
        ]
        spacing = {"columnspacing": 0.55, "handletextpad": 0.15, "handlelength": 1.0, "borderaxespad": 0.1}
        legend = ax.legend(
            handles=key, ncols=9, loc="lower center", bbox_to_anchor=(0.5, 1), title="Threshold", **spacing
        )
        ax.add_artist(legend).set_clip_on(False)
        ax.set_title(ax.get_title(), pad=28)
    ax.legend(loc="lower right", borderaxespad=0.1, handlelength=1.4)
    return ax


def _steps(ax: Axes, edges: np.ndarray, values: np.ndarray, **style: Any) -> None:
    ax.step(edges, np.append(values, values[-1]), where="post", **style)


def _threshold_axis(ax: Axes, label: str, columns: int = 3) -> Axes:
    ax.set(xlabel="Threshold", ylabel=label, xlim=(0, 1))
    ax.legend(
        loc="upper center", bbox_to_anchor=(0.5, -0.2), ncols=columns, columnspacing=1, handlelength=1.6
    )
    return ax


def _strips(ax: Axes, top: float, ranges: Mapping[str, np.ndarray], what: str, palette: Palette) -> None:
    """One thin bar per model, above the curves, which reach up to `top`."""
    for row, (name, colour) in enumerate(colours(ranges, palette).items()):
        spans, label = [(low, high - low) for low, high in ranges[name]], f"{plot_label(name)} {what}"
        ax.broken_barh(
            spans, (top * (1.04 + 0.04 * row), top * 0.03), color=colour, lw=0, alpha=0.6, label=label
        )
    ax.set_yticks([tick for tick in MaxNLocator(5).tick_values(0, top) if 0 <= tick <= top])
    ax.set_ylim(-0.02 * top, top * (1.04 + 0.04 * len(ranges)))


def rates(
    y: ArrayLike,
    scores: Scores,
    *,
    min_tpr: float | None = None,
    max_fpr: float | None = None,
    head_to_head: bool = False,
    palette: Palette = None,
    ax: Axes | None = None,
) -> Axes:
    """TPR and FPR against the threshold, beside the random model's 1 - t.

    Bars on top show where each model is better than random or, given a limit, where it is acceptable.

    Parameters
    ----------
    y, palette, ax
        As in `roc`.
    scores : array-like or dict
        One model's scores from 0 to 1, or {name: scores} for several.
    min_tpr, max_fpr : float, optional
        The limits: the lowest acceptable recall, and the highest acceptable false alarm rate. Either may be given
        alone.
    head_to_head : bool, default=False
        For two models, let the bars show where each wins: neither of its rates is worse, and one is better.
    """
    ax, named = axes_or_new(ax, height=3.2), _named(scores)
    for name, _, curve, colour in _models(y, named, palette):
        _steps(ax, curve.edges, curve.steps.recall, color=colour, label=f"{name} TPR")
        _steps(ax, curve.edges, curve.steps.pf, color=colour, ls=(0, (1.5, 1)), label=f"{name} FPR")
    ax.plot([0, 1], [1, 0], color=GREY, ls="--", lw=0.8, label="Random")
    if head_to_head:
        if len(named) != 2:
            raise InputError(f"head_to_head needs the scores of two models, got {len(named)}.")
        outcomes = metrics.compare_thresholds(y, *named.values())
        what, ranges = "wins", dict(zip(named, (outcomes["a"], outcomes["b"]), strict=True))
    elif min_tpr is None and max_fpr is None:
        what = "beats random"
        ranges = {name: metrics.better_than_random(y, each) for name, each in named.items()}
    else:
        limits = {"min_tpr": min_tpr or 0.0, "max_fpr": 1.0 if max_fpr is None else max_fpr}
        ax.hlines(list(limits.values()), 0, 1, color=GREY, lw=0.5)
        what = "acceptable"
        ranges = {name: metrics.acceptable_range(y, each, **limits) for name, each in named.items()}
    _strips(ax, 1, ranges, what, palette)
    return _threshold_axis(ax, "Rate", columns=2)


def by_threshold(
    y: ArrayLike, scores: Scores, measure: str, *, palette: Palette = None, ax: Axes | None = None
) -> Axes:
    """Any measure of the confusion matrix against the threshold, beside the random model's.

    Parameters
    ----------
    y, scores, palette, ax
        As in `roc`.
    measure : str
        One that follows from the confusion matrix, such as "f1", "mcc" or "precision".
    """
    ax, found = axes_or_new(ax), metrics.lookup(measure)
    require_one_of(
        "measure", found.name, tuple(name for name in MEASURES if hasattr(metrics.Confusion, name))
    )
    with quietly():  # precision has no value once nothing is flagged
        for name, _, curve, colour in _models(y, scores, palette):
            _steps(ax, curve.edges, getattr(curve.steps, found.name), color=colour, label=name)
        t = np.linspace(0, 1, 200, endpoint=False)
        ax.plot(
            t, getattr(curve.random_at(t), found.name).round(12), color=GREY, ls="--", lw=0.8, label="Random"
        )
    return _threshold_axis(ax, axis_label(measure))


def cost(
    y: ArrayLike,
    scores: Scores,
    *,
    miss: float,
    false_alarm: float,
    palette: Palette = None,
    ax: Axes | None = None,
) -> Axes:
    """Total cost against the threshold. With several models, bars on top show where each is cheapest.

    Parameters
    ----------
    y, scores, palette, ax
        As in `roc`.
    miss, false_alarm : float
        The cost of one missed defective module, and that of one clean module flagged.
    """
    ax, named, costs = axes_or_new(ax, height=3.2), _named(scores), {"miss": miss, "false_alarm": false_alarm}
    for name, _, curve, colour in _models(y, named, palette):
        _steps(ax, curve.edges, metrics.cost(curve.steps, **costs), color=colour, label=name)
    ax.plot(
        [0, 1], metrics.cost(curve.random_at([0, 1]), **costs), color=GREY, ls="--", lw=0.8, label="Random"
    )
    if len(named) > 1:
        _strips(ax, ax.dataLim.y1 or 1, metrics.cheapest_ranges(y, named, **costs), "cheapest", palette)
    return _threshold_axis(ax, f"Cost (miss {miss:g}, false alarm {false_alarm:g})", columns=2)


def calibration(
    y: ArrayLike, scores: Scores, *, bins: int = 10, palette: Palette = None, ax: Axes | None = None
) -> Axes:
    """The share of modules that are defective, against the probability given to them. On the diagonal it is right.

    Parameters
    ----------
    y, scores, palette, ax
        As for `roc`. The scores must be probabilities.
    bins : int, default=10
        Each point stands for one of this many equally large groups of modules; equal scores stay together.
    """
    ax, truth = axes_or_new(ax), np.asarray(y) > 0
    for label, values, _, colour in _models(y, scores, palette):
        score = np.asarray(values, float)
        require_probabilities(score.min(), score.max())
        edges = np.quantile(score, np.linspace(0, 1, bins + 1)[1:-1])
        group = np.unique(edges.searchsorted(score), return_inverse=True)[1]
        given, found = (np.bincount(group, values) / np.bincount(group) for values in (score, truth))
        ax.plot(given, found, "o-", color=colour, markersize=3, label=label)
    ax.plot([0, 1], [0, 1], color=GREY, ls="--", lw=0.7)
    ax.set(xlabel="Probability given", ylabel="Share that is defective", xlim=(0, 1), ylim=(0, 1))
    ax.legend()
    return ax
