"""From the tidy table of results to conclusions."""

from defecteval.stats.averages import pair_means, release_means, side_by_side
from defecteval.stats.comparison import compare, summary, win_tie_loss
from defecteval.stats.inference import (
    benjamini_hochberg,
    cliffs_delta,
    project_interval,
    rank_sum,
    resampled_projects,
    resampled_range,
    signed_rank,
)
from defecteval.stats.ranks import friedman, pair_ranks, pareto_front, rankings
from defecteval.stats.stability import stability
