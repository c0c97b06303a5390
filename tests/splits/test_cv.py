import pytest
from sklearn.model_selection import cross_val_score

import defecteval as de
from defecteval.splits import time_aware


def test_the_cv_object_gives_the_results_of_evaluate(small):
    splits, tree = time_aware(small, "II", bucket="1Y"), de.learners.C45Classifier()
    cv = de.splits.CrossValidator(small, splits)
    assert cross_val_score(tree, cv.X, cv.y, cv=cv, scoring="roc_auc") == pytest.approx(
        de.evaluate(splits, {"tree": tree}).auc
    )
    with pytest.raises(de.InputError, match="cv.X"):
        next(cv.split(cv.X.iloc[::-1]))
