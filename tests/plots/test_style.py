import io
import re
from html import unescape

import matplotlib.pyplot as plt
from helpers import AWKWARD_NAMES, tied_scores

import defecteval as de
from studies import drawing


def drawn_text(ax):
    """The figure's text as an SVG reader would show it."""
    with plt.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(picture := io.StringIO(), format="svg")
    return unescape(" ".join(re.findall(r"<text[^>]*>([^<]*)</text>", picture.getvalue())))


def test_every_plot_shows_awkward_names_as_they_are(small, saved):
    y, a, _ = tied_scores(3)
    scores = {name: a**power for power, name in enumerate(AWKWARD_NAMES, 1)}
    results = de.evaluate(
        de.splits.time_aware(small, "II"),
        {name: de.learners.Random(seed) for seed, name in enumerate(AWKWARD_NAMES)},
    )
    plots = [
        de.plots.roc(y, scores),
        de.plots.rates(y, scores, min_tpr=0.5),
        de.plots.cost(y, scores, miss=3, false_alarm=1),
        de.plots.by_threshold(y, scores, "precision"),
        de.plots.alberg(dict.fromkeys(AWKWARD_NAMES, ([0, 1], [0, 1]))),
        de.plots.over_time(results, "auc"),
        de.plots.intervals(de.stats.summary(results, "auc")),
        de.plots.critical_difference(de.stats.friedman(results, "auc")),
        de.plots.scott_knott(results, "auc"),
        drawing.pareto(results.groupby("technique")[["auc", "f1"]].mean()),
    ]
    for ax in plots:
        text = drawn_text(ax)
        assert all(name in text for name in AWKWARD_NAMES), text


def test_a_figure_is_the_same_bytes_each_time(saved):
    contents = []
    for _ in range(2):
        de.figure(de.plots.roc(*tied_scores(5)[:2]), "roc", "A curve.")
        contents.append([(saved / name).read_bytes() for name in ("roc.pdf", "roc.png")])
    assert contents[0] == contents[1] and b"Date" not in contents[0][0]
