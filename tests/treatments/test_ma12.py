import numpy as np
import pytest
from helpers import training, treated

from defecteval.treatments import Ma12


@pytest.mark.parametrize(("exponent", "raw"), [(2, [3, 2 / 4, 0]), (0.5, [3, 2 / 2**0.5, 0])])
def test_ma_weights(exponent, raw):
    train, _ = treated(Ma12(exponent), training([[2, 0, 15], [6, 0, 16], [1, 1, np.nan]]))
    assert train.weights == pytest.approx(np.array(raw) / np.mean(raw))
