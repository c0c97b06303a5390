"""Objects that take an estimator's place inside a search or an ensemble, and change only how it is fitted."""

import inspect
from typing import Any, Self

import numpy as np
from sklearn import config_context
from sklearn.base import clone
from sklearn.utils import get_tags
from sklearn.utils.metadata_routing import MetadataRequest, MetadataRouter, MethodMapping, process_routing
from sklearn.utils.validation import has_fit_parameter


class StandIn:
    def __init__(self, wrapped: Any, dates: Any = None) -> None:
        self.wrapped, self.dates = wrapped, dates

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name == "wrapped":
            raise AttributeError(name)
        return getattr(self.wrapped, name)

    def __repr__(self) -> str:
        return repr(self.wrapped)

    def __sklearn_clone__(self) -> Self:
        return type(self)(clone(self.wrapped), self.dates)

    def __sklearn_tags__(self) -> Any:
        return get_tags(self.wrapped)

    def __sklearn_is_fitted__(self) -> bool:
        return True  # the estimator itself objects if it is not

    def set_params(self, **settings: Any) -> Self:
        self.wrapped.set_params(**settings)
        return self


class Unrouted(StandIn):
    """Takes weights for an estimator that is outside scikit-learn's metadata routing, such as AdaBoost or CatBoost."""

    def get_metadata_routing(self) -> MetadataRequest:
        request = MetadataRequest(owner=type(self.wrapped).__name__)
        if has_fit_parameter(self.wrapped, "sample_weight"):
            request.fit.add_request(param="sample_weight", alias=True)
        request.score.add_request(param="sample_weight", alias=True)
        return request

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        with config_context(enable_metadata_routing=False):
            self.wrapped.fit(X, y, **({} if sample_weight is None else {"sample_weight": sample_weight}))
        return self

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> Any:
        """A pipeline offers weights in any case, and CatBoost takes none: a search would score nothing."""
        takes_them = "sample_weight" in inspect.signature(self.wrapped.score).parameters
        return self.wrapped.score(X, y, **({"sample_weight": sample_weight} if takes_them else {}))


class AsKnown(StandIn):
    """Learns only the defects that were known at the next of the `dates`, where a fold by time begins to validate."""

    def get_metadata_routing(self) -> MetadataRouter:
        own = MetadataRequest(owner=type(self).__name__)
        own.fit.add_request(param="date_and_known", alias=True)
        methods = MethodMapping().add(caller="fit", callee="fit").add(caller="score", callee="score")
        return (
            MetadataRouter(type(self).__name__)
            .add_self_request(own)
            .add(wrapped=self.wrapped, method_mapping=methods)
        )

    def fit(self, X: Any, y: Any, **metadata: Any) -> Self:
        date, known = metadata["date_and_known"].T
        later = self.dates[self.dates > np.fmax.reduce(date)]  # none for the final fit, to all the rows
        labels = np.where(known >= later[0], 0, y) if len(later) else y
        self.wrapped.fit(X, labels, **process_routing(self, "fit", **metadata).wrapped.fit)
        return self
