"""Plots of the tidy table of results, and of the statistics on it."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter

from defecteval import stats
from defecteval.errors import InputError
from defecteval.escaping import plot_label
from defecteval.plots.style import GREY, PAGE, Palette, axes_or_new, axis_label, colours
from defecteval.stats.ranks import Friedman

SHAPES = "osD^vP<>Xph*"


def over_time(
    results: pd.DataFrame,
    measure: str,
    *,
    bands: bool = True,
    repeats: bool = False,
    palette: Palette = None,
    ax: Axes | None = None,
) -> Axes:
    """Each technique's mean over the pairs at each split date, in a band that holds the middle half of them.

    Parameters
    ----------
    results : DataFrame
        From `evaluate` or `measure`, on time-aware splits.
    measure : str
        The name of one, such as "auc".
    bands : bool, default=True
        Whether to draw the bands.
    repeats : bool, default=False
        Whether to count a pair of training and test sets that only repeats an earlier one of its configuration.
    palette : dict, optional
        Colours by name, in place of the usual ones.
    ax : Axes, optional
        The matplotlib axes to draw on; by default a new figure's. It is returned.
    """
    if "split_date" not in results:
        raise InputError("over_time needs results from time-aware splits, which have a split_date.")
    ax = axes_or_new(ax, width=PAGE)
    means = stats.pair_means(results, measure, repeats=repeats)
    for (name, colour), shape in zip(colours(sorted(set(means.technique)), palette).items(), cycle(SHAPES)):
        by_date = means[means.technique == name].groupby("split_date")[measure]
        centre = by_date.mean()
        if bands:
            middle = by_date.quantile(0.25), by_date.quantile(0.75)
            ax.fill_between(centre.index, *middle, color=colour, alpha=0.15, lw=0)
        ax.plot(centre.index, centre, color=colour, marker=shape, markersize=3, label=plot_label(name))
    date_axis(ax)
    ax.set(xlabel="End of the training data", ylabel=axis_label(measure))
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return ax


def date_axis(ax: Axes) -> None:
    """Give the x axis a few short date labels.

    Parameters
    ----------
    ax : Axes
        A matplotlib axes with dates along x. It is changed in place.
    """
    locator = AutoDateLocator(minticks=3, maxticks=7)
    ax.xaxis.set_major_locator(locator)
    ax.xaxis.set_major_formatter(ConciseDateFormatter(locator))


def intervals(
    table: pd.DataFrame,
    value: str = "mean",
    *,
    label: str = "technique",
    reference: float | None = None,
    palette: Palette = None,
    ax: Axes | None = None,
) -> Axes:
    """A dot and a bar from `low` to `high` per row, as `stats.summary` and `stats.compare` give them.

    Parameters
    ----------
    table : DataFrame
        With the columns `low` and `high`, and the two named below.
    value : str, default="mean"
        The column of the dots: "mean" for a summary, "difference" for a comparison.
    label : str, default="technique"
        The column that names the rows.
    reference : float, optional
        Where to draw a dashed line, such as 0 for differences.
    palette, ax
        As in `over_time`.
    """
    ax = axes_or_new(ax, height=0.7 + 0.2 * len(table))
    colour, place = table[label].map(colours(table[label], palette)).tolist(), np.arange(len(table))
    if reference is not None:
        ax.axvline(reference, color=GREY, lw=0.7, ls="--")
    ax.hlines(place, table.low, table.high, colors=colour)
    ax.scatter(table[value], place, c=colour, s=16, zorder=3)
    ax.set_yticks(place, [plot_label(name) for name in table[label]])
    ax.set_ylim(len(table) - 0.5, -0.5)
    if "measure" in table and table.measure.nunique() == 1:
        ax.set_xlabel(axis_label(table.measure.iloc[0]) + (", difference" if value == "difference" else ""))
    return ax


def critical_difference(test: Friedman, *, ax: Axes | None = None) -> Axes:
    """Mean ranks from `stats.friedman`; a bar joins techniques that Nemenyi's test cannot tell apart.

    Parameters
    ----------
    test : Friedman
        From `stats.friedman`.
    ax : Axes, optional
        The matplotlib axes to draw on; by default a new figure's. It is returned.
    """
    from scikit_posthocs import critical_difference_diagram

    ax = axes_or_new(ax, width=PAGE, height=1.2 + 0.1 * len(test.mean_ranks))
    ranks = test.mean_ranks.rename(plot_label)
    alike = pd.DataFrame(
        np.abs(np.subtract.outer(ranks.to_numpy(), ranks.to_numpy())) < test.critical_difference,
        ranks.index,
        ranks.index,
    )
    palette = {plot_label(name): colour for name, colour in colours(sorted(test.mean_ranks.index)).items()}
    critical_difference_diagram(
        ranks,
        alike.astype(float),
        ax=ax,
        color_palette=palette,
        label_props={"fontsize": 7.5},
        label_fmt_left="{label} ({rank:.1f}) ",
        label_fmt_right=" ({rank:.1f}) {label}",
        crossbar_props={"color": GREY},
    )
    ax.set_xlabel(f"Mean rank (1 is best); critical difference {test.critical_difference:.2f}")
    return ax


def scott_knott(results: pd.DataFrame, measure: str, *, ax: Axes | None = None) -> Axes:
    """A box per technique over the test releases, best at the top, with each Scott-Knott group on its own band.

    Parameters
    ----------
    results, measure, ax
        As in `over_time`.
    """
    import seaborn as sns

    ranks, values = stats.scott_knott(results, measure), stats.side_by_side(results, measure)
    ax = axes_or_new(ax, width=5, height=0.6 + 0.19 * len(ranks))
    palette = list(ranks.index.map(colours(sorted(ranks.index))))
    boxes = [values[name].dropna().to_numpy() for name in ranks.index]
    look = {"medianprops": {"color": "black"}, "boxprops": {"alpha": 0.6}, "fliersize": 2, "linewidth": 0.7}
    sns.boxplot(boxes, orient="h", palette=palette, saturation=1, width=0.6, ax=ax, **look)
    for rank, places in pd.Series(range(len(ranks))).groupby(ranks.to_numpy()):
        ax.axhspan(places.min() - 0.5, places.max() + 0.5, color="#F0F0F0" if rank % 2 else "white", zorder=0)
        ax.text(
            1.01, places.mean(), f"group {rank}", transform=ax.get_yaxis_transform(), va="center", fontsize=7
        )
    ax.set_yticks(range(len(ranks)), [plot_label(name) for name in ranks.index])
    ax.set(xlabel=axis_label(measure), ylim=(len(ranks) - 0.5, -0.5))
    return ax


def alberg(
    curves: Mapping[str, tuple[np.ndarray, np.ndarray]],
    *,
    cutoff: float = 0.2,
    palette: Palette = None,
    ax: Axes | None = None,
) -> Axes:
    """The Alberg diagram: the share of defects found against the share of code read.

    Parameters
    ----------
    curves : dict
        For each name, `(curve.code, curve.found)` of a `metrics.AlbergCurve`. One called "Optimal" is drawn dotted.
    cutoff : float, default=0.2
        The share of the code at which to draw a vertical line.
    palette, ax
        As in `over_time`.
    """
    ax = axes_or_new(ax)
    ax.plot([0, 1], [0, 1], color=GREY, ls="--", lw=0.8, label="Random")
    ax.axvline(cutoff, color=GREY, lw=0.4)
    palette = colours((name for name in curves if name != "Optimal"), palette)
    for name, (code, found) in curves.items():
        ax.plot(
            code,
            found,
            color=palette.get(name, GREY),
            ls="-" if name in palette else ":",
            label=plot_label(name),
        )
    ax.set(xlabel="Share of code read", ylabel="Share of defects found", xlim=(0, 1), ylim=(0, 1.02))
    ax.legend(loc="lower right")
    return ax
