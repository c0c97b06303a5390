"""Reach every part of a nested technique: steps, members, folds, and the learners inside a grid."""

import copy
import inspect
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, count
from typing import Any

import numpy as np

from defecteval.techniques.stand_ins import StandIn

KNOWN = ("sklearn", "imblearn", "defecteval")
BOOSTERS = ("xgboost", "lightgbm", "catboost")  # they have other names for the seed too


def children(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return list(value.values())
    if isinstance(value, list | tuple):
        return list(value)
    return list(vars(value).values()) if _has_settings(value) else []


def parts(value: Any) -> Iterator[Any]:
    """Each estimator, treatment, splitter and scorer in `value`, itself included."""
    seen, waiting = set(), [value]
    while waiting:
        if id(part := waiting.pop()) not in seen:
            seen.add(id(part))
            waiting += reversed(children(part))
            if _has_settings(part):
                yield part


def rebuilt(value: Any, change: Callable[[Any, tuple[Any, ...]], Any], owners: tuple[Any, ...] = ()) -> Any:
    """A copy with `change(thing, its owners)` in the place of each thing in it, the innermost first.

    A part that stands in several places becomes as many parts.
    """
    if type(value) is dict:
        return {key: rebuilt(each, change, owners) for key, each in value.items()}
    if type(value) in (list, tuple):
        return type(value)(rebuilt(each, change, owners) for each in value)
    if _has_settings(value) and not any(value is owner for owner in owners):
        settings, value = rebuilt(vars(value), change, (*owners, value)), copy.copy(value)
        vars(value).update(settings)
    return change(value, owners)


def seeded(technique: Any, seed: int) -> Any:
    """A copy in which every `random_state` left at None is set: the first to `seed`, and each other to its own."""
    spawned = (np.random.SeedSequence(seed, spawn_key=(number,)) for number in count())
    seeds = chain([seed], (int(child.generate_state(1)[0] >> 1) for child in spawned))

    def with_seed(value: Any, owners: tuple[Any, ...]) -> Any:
        if inspect.isfunction(value.func if isinstance(value, partial) else value):
            return partial(value, random_state=next(seeds)) if _takes_seed(value) else value
        if not _has_settings(value) or _is_template(value, owners):
            return value
        if "random_state" in vars(value):
            if value.random_state is None and not _has_seed(value):
                value.random_state = next(seeds)
        elif hasattr(value, "set_params") and _takes_seed(type(value)) and not _has_seed(value):
            value.set_params(random_state=next(seeds))  # CatBoost holds only the settings that were given
        return value

    return rebuilt(copy.deepcopy(technique), with_seed)


def package(cls: type) -> str:
    return cls.__module__.partition(".")[0]


def _has_seed(part: Any) -> bool:
    settings = part.get_params(deep=False) if package(type(part)) in BOOSTERS else {}
    return any(settings.get(name) is not None for name in ("random_state", "random_seed", "seed"))


def _takes_seed(function: Any) -> bool:
    argument = inspect.signature(function).parameters.get("random_state")
    return argument is not None and argument.default is None


def _is_template(part: Any, owners: tuple[Any, ...]) -> bool:
    """Whether an owner may copy this estimator of scikit-learn's many times, so that one seed would make all alike.

    A forest or a bag seeds its copies itself. Those of the user's own class draw from numpy's global generator.
    """
    may_copy = (hasattr(each, "_make_estimator") or package(type(each)) not in KNOWN for each in owners)
    return package(type(part)) in ("sklearn", "imblearn") and any(may_copy)


def _has_settings(value: Any) -> bool:
    is_part = any(hasattr(value, name) for name in ("get_params", "get_n_splits", "get_metadata_routing"))
    return is_part and hasattr(value, "__dict__") and not isinstance(value, type | StandIn)
