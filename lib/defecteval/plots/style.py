"""One look for every figure, and one colour for each technique."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from defecteval.escaping import plot_label
from defecteval.metrics.table import find

Palette = Mapping[str, str] | None
COLUMN, PAGE = 3.4, 7.0  # inches
GREY = "#777777"
# From palettes made for colour-blind readers: Okabe and Ito's, Paul Tol's and ColorBrewer's.
_FIXED = {
    "Amasaki15": "#E69F00",
    "Watanabe08": "#56B4E9",
    "CamargoCruz09": "#009E73",
    "Nam15": "#D55E00",
    "Ma12": "#CC79A7",
    "Logistic": "#0072B2",
    "Forest": "#A6611A",
    "NaiveBayes": "#999933",
    "Size": "#000000",
    "SizeChurn": "#BB5566",
    "ManualDown": "#000000",
    "ManualUp": "#882255",
    "ONE": "#332288",
    "Boosting": "#44AA99",
    "C45": "#CC6677",
    "Turhan09": "#117733",
    "Herbold13": "#6699CC",
    "Nam13": "#997700",
    "Koshgoftaar08": "#AA4499",
    "Uchigaki12": "#004488",
    "Bellwether": "#EE7733",
    "EASC": "#994455",
    "Zhang16": "#88CCEE",
    "CLA": "#8C7A1E",
    "CLAMI": "#EE99AA",
    "LinesAdded": "#555555",
    "FlagAll": "#BBBBBB",
    "Random": GREY,
}
_SPARE = ["#0072B2", "#D55E00", "#44AA99", "#AA4499", "#E69F00", "#332288", "#88CCEE", "#999933", "#CC6677"]


def colours(names: Iterable[str], palette: Palette = None) -> dict[str, str]:
    """A colour for each name, as a dictionary.

    A name in `palette`, or of a ready-made technique that has a colour of its own, keeps that colour; others take those
    left, in order.

    Parameters
    ----------
    names : list of str
        Of techniques or models.
    palette : dict, optional
        Colours by name, in place of the usual ones.
    """
    fixed = {**_FIXED, **(palette or {})}
    names = list(dict.fromkeys(names))
    taken = {fixed[name] for name in names if name in fixed}
    spare = [colour for colour in _SPARE if colour not in taken] or _SPARE
    others = [name for name in names if name not in fixed]
    return {name: fixed.get(name) or spare[others.index(name) % len(spare)] for name in names}


def axis_label(measure: str) -> str:
    """A measure's name in words.

    Parameters
    ----------
    measure : str
        The name of one. Any other text is shown as it is.

    Examples
    --------
    >>> axis_label("f1")
    'F-score'
    """
    found = find(measure)
    return found.label if found else plot_label(measure)


def panels(
    rows: int = 1,
    columns: int = 1,
    *,
    width: float | None = None,
    height: float | None = None,
    **options: Any,
) -> tuple[Figure, Any]:
    """`plt.subplots` in the paper's style: as wide as a column of text, or with panels side by side as a page.

    Parameters
    ----------
    rows, columns : int, default=1
        The grid of panels.
    width : float, optional
        In inches; by default 3.4 for one column of panels, and 7 for more.
    height : float, optional
        In inches; by default it follows from the width and the grid.
    **options
        Passed to `plt.subplots`, such as `sharey=True`.

    Returns
    -------
    tuple
        The figure, and its axes or array of axes.
    """
    import matplotlib.pyplot as plt
    import seaborn as sns

    own = {name: plt.rcParams[name] for name in _changed_settings()}
    sns.set_theme("paper", "ticks", _SPARE, rc=SETTINGS)
    plt.rcParams.update(own)
    width = width or (COLUMN if columns == 1 else PAGE)
    height = height or rows * min(2.9, 0.35 + width / columns * 0.8)
    return plt.subplots(rows, columns, figsize=(width, height), layout="constrained", **options)


def _changed_settings() -> list[Any]:
    """What the user has set in `rcParams`. Their `font.size` includes the sizes that follow from it."""
    from matplotlib import rcParams, rcParamsDefault

    names = [name for name in rcParamsDefault if not name.startswith(("backend", "interactive"))]
    changed = [name for name in names if rcParams[name] != rcParamsDefault[name]]
    return changed + [
        name for name in names if "font.size" in changed and re.search("(label|title|font)size$", name)
    ]


def axes_or_new(ax: Axes | None, **size: Any) -> Axes:
    return ax or panels(**size)[1]


def shared_legend(figure: Figure, *, columns: int = 5) -> None:
    """Replace the panels' legends by one below them.

    Parameters
    ----------
    figure : Figure
        From `panels`.
    columns : int, default=5
        How many entries stand side by side.
    """
    entries: dict[str, Any] = {}
    for ax in figure.axes:
        if legend := ax.get_legend():
            labels: Sequence[str] = [text.get_text() for text in legend.get_texts()]
            entries |= dict(zip(labels, legend.legend_handles, strict=True))
            legend.remove()
    figure.legend(entries.values(), entries.keys(), loc="outside lower center", ncols=columns)


SETTINGS: dict[Any, Any] = {
    "font.family": "DejaVu Sans",  # it comes with matplotlib, so figures look the same everywhere
    "axes.labelsize": 8,
    "axes.titlesize": 8.5,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.linewidth": 0.7,
    "figure.labelsize": 8,
    "legend.fontsize": 7,
    "legend.title_fontsize": 7,
    "legend.frameon": False,
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
    "xtick.major.size": 2.5,
    "ytick.major.size": 2.5,
    "xtick.major.width": 0.7,
    "ytick.major.width": 0.7,
    "lines.markeredgewidth": 0.8,
    "patch.force_edgecolor": False,
    "pdf.fonttype": 42,
}
