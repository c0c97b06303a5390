import numpy as np
from helpers import training, treated

from defecteval.treatments import Watanabe08


def test_watanabe_scales_either_side():
    train = training([[1, 4, 0], [3, 8, 0]])
    assert treated(Watanabe08(), train)[1].tolist() == [[1, 0, 5], [3, 0, 15]]
    assert np.array_equal(
        treated(Watanabe08("training"), train)[0].X, [[2, 0, np.nan], [6, 0, np.nan]], equal_nan=True
    )
    each = treated(
        Watanabe08("each training release"), training([[1, 1, 1], [3, 1, 1]], [[10, 1, 1], [30, 1, 1]])
    )[0]
    assert each.X[:, 0].tolist() == [2, 6, 2, 6]
