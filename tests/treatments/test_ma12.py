import numpy as np
import pytest
from helpers import training, treated

from defecteval.treatments import Ma12


@pytest.mark.parametrize(("exponent", "raw"), [(2, [3, 2 / 4, 0]), (0.5, [3, 2 / 2**0.5, 0])])
def test_ma_weights(exponent, raw):
    train, _ = treated(Ma12(exponent), training([[2, 0, 15], [6, 0, 16], [1, 1, np.nan]]))
    assert train.weights == pytest.approx(np.array(raw) / np.mean(raw))


def test_earlier_weights_are_multiplied_in():
    rows = training([[2, 0, 15], [6, 0, 16], [1, 1, np.nan]]).replace(weights=np.array([1.0, 4, 1]))
    assert treated(Ma12(), rows)[0].weights == pytest.approx(np.array([3, 2, 0]) / (5 / 3))
