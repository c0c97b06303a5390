"""From the tidy table of results to conclusions."""

from defecteval.stats.averages import direction, means, pair_means, release_means, shared, side_by_side
from defecteval.stats.comparison import SETTLED, compare, judged, win_tie_loss, wins
from defecteval.stats.inference import benjamini_hochberg, cliffs_delta, holm, rank_sum, signed_rank
from defecteval.stats.intervals import estimate, project_interval
from defecteval.stats.pairing import repeated
from defecteval.stats.power import projects_needed
from defecteval.stats.ranks import friedman, pair_ranks, pareto_front, rankings
from defecteval.stats.sampling import sampling_variance
from defecteval.stats.scott_knott import scott_knott
from defecteval.stats.stability import stability
from defecteval.stats.summary import summary
