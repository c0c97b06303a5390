"""Ways to divide a corpus into training and test sets."""

from defecteval.splits.buckets import buckets
from defecteval.splits.core import Split, Splits
from defecteval.splits.cv import CrossValidator
from defecteval.splits.leaks import leaks
from defecteval.splits.schemes import (
    bootstrap,
    cross_project,
    follow_up,
    herbold_method,
    k_fold,
    next_version,
)
from defecteval.splits.time import CONFIGURATIONS, time_aware
