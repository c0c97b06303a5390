import numpy as np
import pytest
from helpers import last_tested

import defecteval as de


@pytest.mark.parametrize(
    ("returned", "message"),
    [
        (lambda n: np.ones(n + 1), "one per row"),
        (lambda n: np.full(n, np.nan), "finite"),
        (np.arange, "kind to 'ranking'"),
    ],
)
def test_scores_that_are_not_what_the_technique_says_are_refused(returned, message, corpus):
    class Mine(de.BaseTechnique):
        def predict(self, test):
            return returned(len(test))

    with pytest.raises(de.DefectevalError, match=message):
        de.evaluate(last_tested(corpus), {"mine": Mine()})


def test_a_ranking_has_no_probability_threshold(corpus):
    class BySize(de.BaseTechnique):
        kind = "ranking"

        def predict(self, test):
            return test.size

    techniques = {"mine": BySize(), "ManualDown": de.technique("ManualDown"), "all": de.technique("FlagAll")}
    with pytest.warns(de.UndefinedMeasureWarning, match="threshold_share"):
        results = de.evaluate(
            last_tested(corpus), techniques, measures=["threshold_share", "popt", "f1"], threshold=0.1
        )
    mine, down, everything = (part.reset_index() for _, part in results.groupby("technique", sort=False))
    assert results.threshold_share.isna().all() and mine.popt.equals(down.popt)
    assert (abs(mine.tp + mine.fp - mine.fn - mine.tn) <= 2).all() and (abs(mine.tp - down.tp) <= 1).all()
    assert (everything.fn + everything.tn == 0).all() and (everything.f1 > 0).all()
