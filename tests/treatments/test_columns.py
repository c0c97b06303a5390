import numpy as np
import pytest

from defecteval.treatments import log1p

VALUES = np.array([[0, 1, 4095, 4096], [0.5, -3, np.nan, 1e30], [-0.25, 7, np.inf, 12]])


@pytest.mark.parametrize("X", [VALUES, VALUES.T, VALUES[::2, ::-2], VALUES[1], np.arange(5)])
def test_log1p_is_numpys_mirrored_in_any_layout(X):
    before = X.copy()
    np.testing.assert_allclose(log1p(X), np.sign(X) * np.log1p(np.abs(X)), rtol=1e-15)
    np.testing.assert_array_equal(X, before)
