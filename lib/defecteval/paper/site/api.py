"""The page that lists the public names, for autodoc to fill from their docstrings."""

import inspect
from typing import Any

import defecteval as de

PACKAGES = [
    "data",
    "reading",
    "splits",
    "treatments",
    "techniques",
    "learners",
    "metrics",
    "stats",
    "plots",
    "entering",
]
INTERNAL = ["is_compiled", "reweighted", "store"]  # methods that only other modules of the library call


def page() -> str:
    parts = [
        "# API reference",
        "After `import defecteval as de`, each name is `de.name` or `de.package.name`. Most examples leave that prefix "
        "out, and take numpy as `np` and pandas as `pd`.",
    ]
    for module in (de, *(getattr(de, name) for name in PACKAGES)):
        parts += [f"## {module.__name__.replace('defecteval', 'de')}", module.__doc__ or ""]
        parts += [f"```{{eval-rst}}\n.. currentmodule:: {module.__name__}\n"]
        for name in sorted(dir(module), key=str.casefold):
            value = getattr(module, name)
            is_ours = callable(value) and getattr(value, "__module__", "").startswith("defecteval.")
            if (
                is_ours
                and not name.startswith("_")
                and (module is de or getattr(de, name, None) is not value)
            ):
                parts.append(
                    f".. autoclass:: {name}\n   :members:"
                    if inspect.isclass(value)
                    else f".. autofunction:: {name}"
                )
        parts.append("```")
    return "\n\n".join(parts)


def is_skipped(app: Any, what: str, name: str, value: Any, skip: bool, options: Any) -> bool:
    """scikit-learn adds methods to every estimator, and a named tuple's fields say nothing of their own."""
    is_internal = name.endswith("_request") or name in INTERNAL
    return skip or is_internal or "Alias for field" in (getattr(value, "__doc__", "") or "")
