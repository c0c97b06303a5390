"""The ready-made techniques, by name."""

from collections.abc import Callable

from defecteval import learners, treatments
from defecteval.errors import InputError
from defecteval.experiment.technique import Technique


def _naive_bayes() -> Technique:
    from sklearn.naive_bayes import GaussianNB
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer

    return Technique(None, make_pipeline(FunctionTransformer(treatments.log1p), GaussianNB()))


def _forest() -> Technique:
    from sklearn.ensemble import RandomForestClassifier

    return Technique(None, RandomForestClassifier())


NAMED: dict[str, Callable[[], Technique]] = {
    "Amasaki15": lambda: Technique(treatments.Amasaki15(), learners.C45Classifier()),
    "Watanabe08": lambda: Technique(treatments.Watanabe08(), learners.C45Classifier()),
    "CamargoCruz09": lambda: Technique(treatments.CamargoCruz09(), learners.C45Classifier()),
    "Nam15": lambda: Technique(treatments.Nam15(), learners.C45Classifier()),
    "Ma12": lambda: Technique(treatments.Ma12(), learners.C45Classifier()),
    "C45": lambda: Technique(None, learners.C45Classifier()),
    "Logistic": lambda: Technique(None, learners.LogLogistic()),
    "NaiveBayes": _naive_bayes,
    "Forest": _forest,
    "ManualDown": lambda: Technique(None, learners.ManualDown()),
    "ManualUp": lambda: Technique(None, learners.ManualUp()),
    "ONE": lambda: Technique(None, learners.ONE()),
    "Random": lambda: Technique(None, learners.Random()),
}


def known_name(name: str) -> str:
    for known in NAMED:
        if known.casefold() == name.casefold():
            return known
    raise InputError(f"There is no technique {name!r}; there are {', '.join(NAMED)}.")


def technique(name: str) -> Technique:
    """A ready-made technique, such as "Ma12", "Forest" or "ManualDown", in any letter case."""
    return NAMED[known_name(name)]()
