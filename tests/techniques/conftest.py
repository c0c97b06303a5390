import pandas as pd
import pytest
from helpers import FITS

import defecteval as de


@pytest.fixture(scope="module")
def benchmark(public, reference):
    published = pd.read_csv(reference / "herbold_benchmark.csv")
    corpus = public("jureczko").select(lambda release: release.name != "prop-6")
    return de.splits.herbold_method(corpus), published


@pytest.fixture(scope="module")
def corpus():
    return de.simulate(n_projects=3, n_releases=2, n_modules=70)


@pytest.fixture
def splits(small):
    FITS.clear()
    return de.splits.Splits(de.splits.herbold_method(small)[:1])
