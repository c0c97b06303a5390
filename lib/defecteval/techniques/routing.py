"""Fit an estimator so that the rows' weights, projects, dates and sizes reach the parts that use them."""

import inspect
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.base import is_classifier
from sklearn.metrics import get_scorer
from sklearn.utils.metadata_routing import MetadataRouter, get_routing_for_object
from sklearn.utils.validation import has_fit_parameter

from defecteval.data.rows import Training
from defecteval.errors import CannotApply, InputError
from defecteval.techniques.parts import children, parts, rebuilt
from defecteval.techniques.stand_ins import AsKnown, Unrouted

# scikit-learn's name for each thing that it can route, and the rows' name for it.
METADATA = {"sample_weight": "weights", "groups": "project", "dates": "date", "sizes": "size"}


def fitted(model: Any, X: Any, y: np.ndarray, train: Training) -> Any:
    """The model, fitted. Weights reach all that predicts, and `groups` are the projects."""
    wanted = {name for part in parts(model) for name in _asked_by(part)} - {"sample_weight"}
    given = {name: getattr(train, METADATA[name]) for name in sorted(wanted)}
    if absent := [METADATA[name] for name, values in given.items() if values is None]:
        raise InputError(
            f"The learner needs each training row's {absent[0]}, which the data lacks or a treatment dropped."
        )
    for folds in (part for part in parts(model) if hasattr(part, "get_n_splits") and _asked_by(part)):
        _require_folds(folds, X, y, {name: given[name] for name in _asked_by(folds)})
    if train.weights is not None:
        given["sample_weight"] = train.weights
    has_late_labels = train.known is not None and any(map(_folds_by_time, parts(model)))
    if not given and not has_late_labels:
        model.fit(X, y)
        return model
    with config_context(enable_metadata_routing=True):
        for part in parts(model):
            _spell_out_defaults(part)
        model = rebuilt(model, _routable)
        for part in parts(model):
            for name in wanted:
                _request(part, "fit", name, True)
        if train.weights is not None:
            _request_weights(model)
        if has_late_labels:
            given["date_and_known"] = _hide_late_labels(model, X, y, train)
        model.fit(X, y, **given)
    return model


def _folds_by_time(part: Any) -> bool:
    return type(vars(part).get("cv")).__name__ in ("TimeFolds", "TimeSeriesSplit")


def _hide_late_labels(model: Any, X: Any, y: np.ndarray, train: Training) -> np.ndarray:
    """Let each fold by time train on the labels of its own time. It returns the metadata that this needs."""
    date, known = np.asarray(train.date), np.asarray(train.known)
    for part in list(filter(_folds_by_time, parts(model))):
        if getattr(part, "estimator", None) is None:
            raise InputError(
                f"{type(part).__name__} has one set of labels for all its folds, so it would train on defects that "
                "were not yet known. Tune with GridSearchCV, or make the splits with labels='hindsight'."
            )
        past, next_ = next(part.cv.split(X, **dict.fromkeys(_asked_by(part.cv), date)))
        if not (y[past].astype(bool) & ~(known[past] >= date[next_].min())).any():
            raise CannotApply("no defect was known at the end of the first fold by time")
        part.estimator = AsKnown(part.estimator, np.unique(date))
    return np.column_stack([date, known])


def _asked_by(part: Any) -> list[str]:
    """What a splitter or a scorer asks for, or a `fit` names among its arguments."""
    if hasattr(part, "fit"):
        return [name for name in METADATA if has_fit_parameter(part, name)]
    routing = get_routing_for_object(part)
    return [
        name for name in METADATA if any(routing.consumes(method, [name]) for method in ("split", "score"))
    ]


def _require_folds(folds: Any, X: Any, y: np.ndarray, given: dict[str, np.ndarray]) -> None:
    """Early training sets hold one project or one date, which is no fault of the technique."""
    try:
        next(folds.split(X, y, **given))
    except ValueError as error:
        unit = "projects" if "groups" in given else "dates"
        raise CannotApply(f"the training set has too few {unit} for {type(folds).__name__}") from error


def _request_weights(model: Any) -> None:
    deciding = list(_deciding(model))
    for part in deciding:
        name = type(getattr(part, "wrapped", part)).__name__
        if not hasattr(part, "predict"):
            raise InputError(
                f"The treatment weights the rows, but {name} makes other rows, which have no weights. "
                f"Resample first, as in Technique([{name}(), Ma12()], learner)."
            )
        passes_them_on = isinstance(get_routing_for_object(part), MetadataRouter)
        if not (passes_them_on or has_fit_parameter(getattr(part, "wrapped", part), "sample_weight")):
            raise InputError(f"The treatment weights the rows, but {name}.fit takes no sample_weight.")
    for part in parts(model):
        # Scalers and selectors see the rows unweighted, unless the user asked otherwise.
        _request(part, "fit", "sample_weight", any(part is each for each in deciding))
        _request(part, "score", "sample_weight", True)
        if hasattr(part, "cv") and getattr(part, "scoring", None) is not None:
            part.scoring = _weighted(part.scoring)


def _deciding(part: Any) -> Iterator[Any]:
    """The estimators whose fit decides the scores, and the samplers on the way to them."""
    from sklearn.ensemble import BaseEnsemble

    if hasattr(part, "predict") or hasattr(part, "fit_resample"):
        yield part
    if hasattr(part, "steps"):
        *before, last = (step for _, step in part.steps)
        inside = [*(step for step in before if hasattr(step, "fit_resample")), last]
    elif isinstance(part, BaseEnsemble):  # bagging can draw by the weights for a member that takes none
        inside = [
            each
            for each in children(part)
            if hasattr(each, "fit") and has_fit_parameter(each, "sample_weight")
        ]
    else:
        is_selector = hasattr(part, "transform") and not hasattr(part, "predict")
        inside = [] if is_selector else children(part)
    for child in inside:
        yield from _deciding(child)


def _request(part: Any, method: str, name: str, wanted: bool) -> None:
    """Say whether `method` takes `name`, unless the user has said so."""
    setter = getattr(part, f"set_{method}_request", None)
    if setter and name in inspect.signature(setter).parameters:
        requests = getattr(getattr(get_routing_for_object(part), method, None), "requests", {})
        if requests.get(name) is None:
            setter(**{name: wanted})


def _weighted(scoring: Any) -> Any:
    """A search scores its folds with the weights, as it does in scikit-learn without routing."""
    if isinstance(scoring, list | tuple | set):
        scoring = {name: name for name in scoring}
    if isinstance(scoring, dict):
        return {name: _weighted(each) for name, each in scoring.items()}
    scorer = get_scorer(scoring)
    if get_routing_for_object(scorer).score.requests.get("sample_weight", False) is None:
        scorer.set_score_request(sample_weight=True)
    return scorer


def _spell_out_defaults(part: Any) -> None:
    """Some estimators make a part of their own only while fitting, too late for it to ask for anything."""
    from sklearn.linear_model import LogisticRegression, RidgeCV

    if getattr(part, "final_estimator", "") is None:
        part.final_estimator = LogisticRegression() if is_classifier(part) else RidgeCV()
    if type(part).__name__ in ("RFECV", "LogisticRegressionCV") and part.scoring in (None, "warn"):
        part.scoring = "accuracy" if is_classifier(getattr(part, "estimator", part)) else "r2"


def _routable(part: Any, owners: tuple[Any, ...]) -> Any:
    if isinstance(part, type) or not (hasattr(part, "fit") and hasattr(part, "predict")):
        return part
    try:
        is_router = isinstance(get_routing_for_object(part), MetadataRouter)
    except NotImplementedError:  # as from AdaBoost
        return Unrouted(part)
    is_outside = has_fit_parameter(part, "sample_weight") and not (
        is_router or hasattr(part, "set_fit_request")
    )
    return Unrouted(part) if is_outside else part
