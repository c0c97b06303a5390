"""Measures, as pure functions of arrays. `measure(name, ...)` reaches every one in the table."""

from defecteval.metrics.alberg import AlbergCurve
from defecteval.metrics.curve import threshold_curve
from defecteval.metrics.discrete import Confusion, confusion, per_class
from defecteval.metrics.effort import popt_notes
from defecteval.metrics.rankings import rank_by_size, size_churn
from defecteval.metrics.roc import (
    auc,
    auc_interval,
    bisector_position,
    delong_test,
    dominance_matrix,
    dominates,
    hosmer_label,
)
from defecteval.metrics.scored import Scored
from defecteval.metrics.table import lookup, measure, measure_table
from defecteval.metrics.thresholds import (
    acceptable_range,
    always_better,
    always_better_matrix,
    always_better_than_random,
    better_than_random,
    cheapest_ranges,
    compare_thresholds,
    cost,
    cost_curve,
    coverage,
    net_benefit,
    perfect_range,
    ranges_in_words,
)
