"""Drawing that several notebooks share."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator


def boxes(ax: Axes, table: pd.DataFrame, x: str, y: str, colour: str) -> None:
    """At each whole-numbered x: a line over all values, a box over the middle half, and the median."""
    ax.xaxis.set_major_locator(MaxNLocator(4, integer=True))
    if len(table):
        q = table.groupby(x)[y].quantile([0, 0.25, 0.5, 0.75, 1]).unstack()
        ax.vlines(q.index, q[0], q[1], color=colour, lw=0.6)
        ax.vlines(q.index, q[0.25], q[0.75], color=colour, lw=3)
        ax.plot(q.index, q[0.5], "_", color="black", markersize=3)
