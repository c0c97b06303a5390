"""Read a fitted scikit-learn estimator: its scores, its own threshold, and what its searches chose."""

from numbers import Real
from typing import Any

import numpy as np
from sklearn.utils import get_tags

from defecteval.techniques.parts import parts


def kind_of(model: Any) -> str:
    """What the model's scores are. A search knows that for sure only once it is fitted."""
    if estimator_type(model) == "regressor":
        return "counts"
    asks_for_margins = getattr(_last_step(model), "response_method", None) == "decision_function"
    by_margin = asks_for_margins or not hasattr(model, "predict_proba")
    return "margins" if by_margin and hasattr(model, "decision_function") else "probabilities"


def estimator_type(model: Any) -> str | None:
    if hasattr(model, "__sklearn_tags__"):
        return get_tags(model).estimator_type
    return getattr(model, "_estimator_type", None)


def scores(model: Any, X: Any, kind: str) -> np.ndarray:
    """The model's own output, unchanged."""
    if kind == "margins":
        return np.asarray(model.decision_function(X), dtype=np.float64)
    if kind == "probabilities" and hasattr(model, "predict_proba"):
        return np.asarray(model.predict_proba(X), dtype=np.float64)[:, 1]
    return np.asarray(model.predict(X), dtype=np.float64)


def own_threshold(model: Any, kind: str) -> float | None:
    """That of a TunedThresholdClassifierCV or a FixedThresholdClassifier."""
    last = _last_step(model)
    own = getattr(last, "best_threshold_", getattr(last, "threshold", "auto"))
    if not hasattr(last, "response_method") or isinstance(own, str):
        return None
    if getattr(last, "pos_label", None) == 0:
        return float(-own if kind == "margins" else 1 - own)
    return float(np.nextafter(own, -np.inf))  # they flag at the threshold too, and we only above it


def chosen_by(model: Any) -> dict[str, Any]:
    """The best parameters of each search in the model, and a tuned threshold. Later equal names are numbered."""
    chosen: dict[str, Any] = {}
    for part in parts(model):
        picked = dict(vars(part).get("best_params_", {}))
        for name in ("best_threshold_", "C_", "alpha_") if hasattr(part, "cv") else ():
            if name in vars(part):
                picked[name.removeprefix("best_").rstrip("_")] = np.ravel(vars(part)[name])[0].item()
        for name, value in picked.items():
            copies = sum(key.partition(" ")[0] == name for key in chosen)
            plain = value if isinstance(value, Real | str | None) else " ".join(repr(value).split())
            chosen[f"{name} {copies + 1}" if copies else name] = plain
    return chosen


def _last_step(model: Any) -> Any:
    """The estimator whose `predict` is the model's."""
    if hasattr(model, "steps"):
        return _last_step(model.steps[-1][1])
    return _last_step(model.best_estimator_) if hasattr(model, "best_estimator_") else model
