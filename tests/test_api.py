"""Every public callable has a docstring that lists its parameters, since the API reference is made from those."""

import inspect
import re

import pytest

import defecteval as de

PACKAGES = [
    de,
    de.data,
    de.reading,
    de.splits,
    de.treatments,
    de.techniques,
    de.learners,
    de.metrics,
    de.stats,
    de.plots,
]
PUBLIC = {
    f"{package.__name__}.{name}": value
    for package in PACKAGES
    for name in dir(package)
    if not name.startswith("_") and callable(value := getattr(package, name))
}


def listed(docstring):
    """The names in the Parameters and Attributes sections that have, as in numpydoc, a description on the next line."""
    _, *parts = re.split(r"(?m)^(\w+)\n-{3,}\n", inspect.cleandoc(docstring))
    return {
        name
        for title, section in zip(parts[::2], parts[1::2], strict=True)
        if title in ("Parameters", "Attributes")
        for names in re.findall(r"(?m)^\**(\w+(?:, \w+)*)(?: : [^.\n]*(?:\.\d+)?)?\n    \S", section)
        for name in names.split(", ")
    }


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_callable_lists_its_parameters(name):
    value = PUBLIC[name]
    assert value.__doc__, "It has no docstring."
    # A dataclass or a named tuple without a docstring gets its signature as one.
    assert not value.__doc__.startswith(f"{value.__name__}("), "It has no docstring of its own."
    if not (inspect.isclass(value) and issubclass(value, Exception)):  # warnings are exceptions too
        assert set(inspect.signature(value).parameters) - listed(value.__doc__) == set()
