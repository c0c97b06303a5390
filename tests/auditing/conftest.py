import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def wide():
    rng = np.random.default_rng(0)
    risk = rng.beta(1, 2, 240)
    scores = {"good": risk, "noisy": (risk + rng.random(240)) / 2}
    return pd.DataFrame(
        {
            "file": [f"m{n}" for n in range(240)],
            "bug": rng.poisson(risk),
            "loc": rng.integers(1, 400, 240),
            **scores,
        }
    )
