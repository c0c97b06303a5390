"""The ready-made techniques, by name."""

from collections.abc import Callable
from typing import Any

from defecteval import learners, treatments
from defecteval.errors import InputError
from defecteval.interface import BaseTechnique
from defecteval.techniques.delay import DelayCorrected
from defecteval.techniques.easc import EASC
from defecteval.techniques.ensembles import Bellwether, Koshgoftaar08, Uchigaki12
from defecteval.techniques.learner import as_technique
from defecteval.techniques.treated import Technique
from defecteval.techniques.unsupervised import CLA, CLAMI, Zhang16
from defecteval.treatments import Impute
from defecteval.treatments.coarsen import Coarsen


def _logistic() -> learners.LogisticClassifier:
    """As in the benchmark of Herbold et al.: standardised, with next to no penalty."""
    return learners.LogisticClassifier(C=5e7)


def _untreated() -> Technique:
    return Technique(None, learners.C45Classifier())


def _boosting() -> Technique:
    from sklearn.ensemble import HistGradientBoostingClassifier

    steps = [treatments.DropEmpty(), treatments.SortRows(), Coarsen()]
    return Technique(steps, HistGradientBoostingClassifier())


# These take the metrics on whatever scale a treatment leaves them.
LEARNERS: dict[str, Callable[[], Any]] = {
    "C45": learners.C45Classifier,
    "Logistic": lambda: Technique(Impute(), _logistic()),
    "NaiveBayes": lambda: Technique(Impute(), learners.NaiveBayes()),
    "Forest": lambda: Technique(Impute(), learners.ForestClassifier()),
    "Boosting": _boosting,
}
NAMED: dict[str, Callable[[], BaseTechnique]] = {
    "Amasaki15": lambda: Technique(treatments.Amasaki15(), learners.C45Classifier()),
    "Watanabe08": lambda: Technique(treatments.Watanabe08(), learners.C45Classifier()),
    "CamargoCruz09": lambda: Technique(treatments.CamargoCruz09(), learners.C45Classifier()),
    "Nam15": lambda: Technique(treatments.Nam15(), learners.C45Classifier()),
    "Ma12": lambda: Technique(treatments.Ma12(), learners.C45Classifier()),
    "Turhan09": lambda: Technique([Impute(), treatments.Turhan09()], learners.NaiveBayes()),
    "Herbold13": lambda: Technique([Impute(), treatments.Herbold13()], _logistic()),
    "Nam13": lambda: Technique([Impute(), treatments.Nam13()], _logistic()),
    "Untreated": _untreated,
    "Koshgoftaar08": lambda: Koshgoftaar08(learners.C45Classifier()),
    "Uchigaki12": lambda: Uchigaki12(_logistic()),
    "Bellwether": lambda: Bellwether(learners.ForestClassifier()),
    "EASC": lambda: EASC(LEARNERS["NaiveBayes"]()),
    "Zhang16": Zhang16,
    "CLA": CLA,
    "CLAMI": lambda: CLAMI(_logistic()),
    "C45": _untreated,
    "Logistic": lambda: Technique(Impute(), learners.LogLogistic()),
    "NaiveBayes": lambda: Technique([Impute(), treatments.Logarithm()], learners.NaiveBayes()),
    "Forest": LEARNERS["Forest"],
    "Boosting": _boosting,
    "DelayCorrected": lambda: DelayCorrected(NAMED["Logistic"]()),
    "Size": learners.Size,
    "SizeChurn": learners.SizeChurn,
    "ManualDown": learners.ManualDown,
    "ManualUp": learners.ManualUp,
    "ONE": learners.ONE,
    "LinesAdded": learners.LinesAdded,
    "FlagAll": learners.FlagAll,
    "Random": learners.Random,
}
NAMES = tuple(NAMED)


def known_name(name: str) -> str:
    """The name as it is spelt here, be it one such as "ma12" or a couple such as "turhan09+logistic"."""
    spelling = {known.casefold(): known for known in NAMED}
    given = [part.strip() for part in name.split("+")]
    if len(given) > 2:
        raise InputError(
            f"{name!r} has more than a technique and a learner. Chain treatments with Technique([...])."
        )
    if unknown := [part for part in given if part.casefold() not in spelling]:
        raise InputError(f"There is no technique {unknown[0]!r}; there are {', '.join(NAMED)}.")
    return "+".join(spelling[part.casefold()] for part in given)


def technique(name: str, learner: Any = None) -> BaseTechnique:
    """A ready-made technique.

    Parameters
    ----------
    name : str
        Such as "Ma12", "Forest" or "ManualDown", in any letter case. "Turhan09+Logistic" names a learner too. The
        manual's page on techniques has them all, and so has the error for an unknown one.
    learner : estimator or technique, optional
        A scikit-learn estimator to use in place of the technique's own, or one of "C45", "Logistic", "NaiveBayes",
        "Forest" and "Boosting". As techniques of their own, "Logistic" and "NaiveBayes" take logarithms first; as the
        learner of another they do not.

    Examples
    --------
    >>> technique("Turhan09", learner="C45").learner
    C45Classifier()
    """
    name, _, named_learner = known_name(name).partition("+")
    if named_learner and learner is not None:
        raise InputError(f"{name}+{named_learner} already names its learner, so leave out learner=.")
    made, learner = NAMED[name](), named_learner or learner
    if learner is None:
        return made
    if not hasattr(made, "learner"):
        raise InputError(f"{name} has no learner to replace.")
    if isinstance(learner, str):
        if known_name(learner) not in LEARNERS:
            raise InputError(
                f"{known_name(learner)} is no plain learner. Choose among {', '.join(LEARNERS)}."
            )
        # DelayCorrected leaves the metrics on their own scale.
        learner = (NAMED if name == "DelayCorrected" else LEARNERS)[known_name(learner)]()
    as_technique(learner)
    return type(made)(**made.get_params(deep=False) | {"learner": learner})
