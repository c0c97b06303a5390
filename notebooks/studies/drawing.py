"""Drawing that several notebooks share."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import DateFormatter, YearLocator
from matplotlib.figure import Figure

import defecteval as de


def band(ax: Axes, table: pd.DataFrame, x: str, y: str, colour: str, **line: Any) -> None:
    """At each x, the median of y as a line, in a band from the least value to the greatest."""
    spread = table.groupby(x)[y].agg(["min", "median", "max"])
    ax.fill_between(spread.index, spread["min"], spread["max"], color=colour, alpha=0.2, lw=0)
    ax.plot(spread.index, spread["median"], color=colour, **line)


def year_axis(ax: Axes, dates: pd.Series) -> None:
    """About three years as ticks, which is all that a small panel has room for."""
    ax.xaxis.set_major_locator(YearLocator(max(1, round((dates.max() - dates.min()).days / 365 / 3))))
    ax.xaxis.set_major_formatter(DateFormatter("%Y"))


def differences(table: pd.DataFrame, panel: str, label: str, x_label: str, **options: Any) -> Figure:
    """Paired differences with their intervals: a panel per value of `panel`, all on one scale."""
    parts = list(table.groupby(panel, sort=False))
    size = {"width": 7, "height": 0.9 + 0.22 * table[label].nunique()}
    figure, axes = de.plots.panels(1, len(parts), sharex=True, sharey=True, squeeze=False, **size)
    for ax, (title, part) in zip(axes[0], parts, strict=True):
        de.plots.intervals(part, "difference", label=label, reference=0, ax=ax, **options)
        ax.set(title=de.plots.plot_label(title), xlabel="")
    figure.supxlabel(x_label)
    return figure


def pareto(goals: pd.DataFrame) -> Axes:
    """Techniques (rows) on two goals (columns). Those on the Pareto front are joined, and the rest hollow."""
    _, ax = de.plots.panels(width=5.6)
    front, (x, y) = de.stats.pareto_front(goals), goals.columns
    ax.plot(*goals[front].sort_values(x).to_numpy().T, color=de.plots.GREY, lw=0.7, zorder=1)
    # Close points would hide each other's names, so the names stand in a column, in the points' order.
    colours = de.plots.colours(goals.sort_values([y, x], ascending=[False, True]).index)
    for (name, colour), height in zip(colours.items(), np.linspace(0.97, 0.03, len(goals)), strict=True):
        point, on_front = tuple(goals.loc[name]), front[name]
        ax.plot(*point, "o", color=colour, markerfacecolor=colour if on_front else "white", markersize=4)
        line = {"arrowstyle": "-", "alpha": 0.35, "lw": 0.5, "relpos": (0, 0.5), "color": colour}
        look = {"size": 7, "color": "black" if on_front else de.plots.GREY, "va": "center", "zorder": 0}
        label = de.plots.plot_label(name) + " (off the front)" * (not on_front)
        ax.annotate(label, point, (1.06, height), textcoords="axes fraction", arrowprops=line, **look)
    ax.set(xlabel=de.plots.axis_label(x), ylabel=de.plots.axis_label(y))
    return ax
