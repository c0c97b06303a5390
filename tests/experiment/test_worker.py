import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier

import defecteval as de
from defecteval.learners import C45Classifier


def test_weights_are_never_dropped_silently(splits):
    with pytest.raises(de.DefectevalError, match="KNeighborsClassifier.fit takes no sample_weight"):
        de.evaluate(splits, {"knn": de.Technique(de.treatments.Ma12(), KNeighborsClassifier())})


@pytest.mark.parametrize("step", ["prepare", "adapt"])
def test_a_treatment_may_keep_metrics_by_name_and_must_return_its_data(step, splits):
    def run(method):
        return de.evaluate(
            splits,
            {"t": de.Technique(type("Mine", (de.treatments.Treatment,), {step: method})(), C45Classifier())},
        )

    def keep(self, train, *test):
        return (train.keep_metrics(["loc", "cbo"]), *test) if test else train.keep_metrics(["loc", "cbo"])

    pd.testing.assert_frame_equal(
        run(keep), de.evaluate(splits, {"t": de.Technique(None, C45Classifier(), ["loc", "cbo"])})
    )
    with pytest.raises(de.DefectevalError, match=f"Mine.{step} must return"):
        run(lambda *_: None)


def test_a_treatment_cannot_change_shared_data(splits):
    class InPlace(de.treatments.Treatment):
        def adapt(self, train, test):
            test *= 2
            return train, test

    with pytest.raises(de.DefectevalError, match="read-only"):
        de.evaluate(splits, {"bad": de.Technique(InPlace(), C45Classifier())})
