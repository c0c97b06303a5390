"""Figures of scores, results and statistics. Every plot takes an axes, and returns it."""

from defecteval.escaping import plot_label
from defecteval.plots.results import (
    alberg,
    critical_difference,
    date_axis,
    intervals,
    over_time,
    scott_knott,
)
from defecteval.plots.style import GREY, PAGE, SETTINGS, axis_label, colours, panels, shared_legend
from defecteval.plots.thresholds import by_threshold, calibration, cost, rates, roc
