import numpy as np
import pytest
from helpers import release
from imblearn.over_sampling import ADASYN, SMOTE, RandomOverSampler
from imblearn.pipeline import make_pipeline
from sklearn.calibration import CalibratedClassifierCV
from sklearn.naive_bayes import GaussianNB

import defecteval as de
from defecteval.data import Training
from defecteval.treatments.resample import Resample


def test_a_sampler_that_adds_noise_to_its_copies_is_obeyed(small):
    train, sampler = Training.of(small.releases), RandomOverSampler(shrinkage=2, random_state=0)
    treated = Resample(sampler).prepare(train)
    assert np.array_equal(treated.X, sampler.fit_resample(train.X, train.y)[0])
    assert np.array_equal(treated.size, train.size[sampler.sample_indices_])


@pytest.mark.parametrize(
    "technique",
    [
        de.Technique(SMOTE(), GaussianNB()),
        de.Technique(ADASYN(), GaussianNB()),
        make_pipeline(SMOTE(), GaussianNB()),
        CalibratedClassifierCV(GaussianNB(), cv=6),
    ],
)
def test_too_few_defective_rows_are_a_listed_skip(technique):
    X = np.random.default_rng(0).random((60, 2))
    each = [release(f"a-{n}", f"200{n}", X=X, defects=np.arange(60) < k) for n, k in enumerate([5, 15, 15])]
    results = de.evaluate(de.splits.next_version(de.Corpus("few", each)), {"t": technique})
    assert results.test_release.tolist() == ["a-2"]
    assert de.skipped(results).reason.str.contains("too few rows").tolist() == [True]


def test_new_rows_get_no_names_even_if_their_number_is_the_same():
    class Reversed:
        def fit_resample(self, X, y):
            return X[::-1], y[::-1]

    train = Training.of([release("a-1", modules=np.array(list("abcdefghij")))])
    assert Resample(Reversed()).prepare(train).module is None
