"""The protocols and experiments that several notebooks share. The papers' printed numbers are in printed/."""

from collections.abc import Iterable
from pathlib import Path

import defecteval as de
from defecteval.terminal import progress as progress


def scorecard(paper: str, *, applies: bool = True) -> de.Scorecard:
    return de.Scorecard(Path(__file__).parent / "printed" / f"{paper}.csv", applies=applies)


def title_of(corpus: str) -> str:
    """A corpus's name as it stands in a sentence."""
    return {"jureczko": "Jureczko", "jira": "JIRA"}.get(corpus, Path(corpus).name)


def listed(names: Iterable[object], none: str = "none") -> str:
    """Names as they stand in a sentence: "A, B and C"."""
    *others, last = [str(name) for name in names] or [none]
    return f"{', '.join(others)} and {last}" if others else last


def span(values: Iterable[float], spec: str = ".3f") -> str:
    """The least and the greatest value, as in "0.054 to 0.091"."""
    known = [value for value in values if value == value]
    low, high = (format(extreme(known, default=float("nan")), spec) for extreme in (min, max))
    return low if low == high else f"{low} to {high}"
