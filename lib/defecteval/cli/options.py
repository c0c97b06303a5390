"""Options that several commands share."""

import csv
import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

from typer import Option

import defecteval as de
from defecteval.errors import InputError

Overwrite = Annotated[bool, Option("--overwrite", help="Replace files that exist.")]
Json = Annotated[bool, Option("--json", help="Print the numbers as JSON.")]
Scheduler = Annotated[str | None, Option(help="The address of a Dask scheduler to run the experiments on.")]
Bucket = Annotated[str, Option(help="The length of a time bucket, such as 90D, 6M or 1Y.")]
Configuration = Annotated[
    list[str] | None,
    Option(help="Among CC, IC, CI and II; by default all, and for commits IC on the next bucket."),
]
Gap = Annotated[int | None, Option(help="Buckets left out before testing.  [default: 1; for commits 0]")]
Projects = Annotated[
    str | None,
    Option(help="strict, others, mixed, pairwise or within.  [default: strict; for commits within]"),
]
SCHEMES = {
    "time-aware": "time_aware",
    "herbold": "herbold_method",
    "cross-project": "cross_project",
    "next-version": "next_version",
    "follow-up": "follow_up",
    "k-fold": "k_fold",
    "bootstrap": "bootstrap",
}

_READER = {
    "label": "The column with the truth.",
    "defective": "The label's value that means defective.",
    "size": "The column with each module's size.",
    "module": "The column that names the module.",
    "project": "The column that names the project.",
    "version": "The column that names the version or release.",
    "date": "The column with the date.",
    "known": "The column that says when a defect became known: a date, or days after the row's date.",
    "metrics": "The metrics to use, separated by commas.",
    "ignore": "Columns to leave out, separated by commas.",
    "keep": "Columns to take as metrics whatever they look like, separated by commas.",
    "decimal": "The decimal mark: . or ,",
    "date_order": "For dates such as 01/02/2004: dmy or mdy.",
}


def listed(values: list[str] | None) -> list[str]:
    """Values given one by one, separated by commas, or both. One that holds a comma stands in double quotes."""
    return [part.strip() for row in csv.reader(values or []) for part in row if part.strip()]


def split(corpus: Any, scheme: str, **options: Any) -> Any:
    """The scheme's splits, with those of the options that it has."""
    if scheme not in SCHEMES:
        raise InputError(f"--splits must be one of {', '.join(SCHEMES)}; got {scheme!r}.")
    make = getattr(de.splits, SCHEMES[scheme])
    return make(
        corpus, **{name: options[name] for name in inspect.signature(make).parameters.keys() & options}
    )


def with_reader_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the reader's options; it receives those that are set as `reading`."""

    @wraps(command)
    def wrapped(**arguments: Any) -> None:
        given = {name: value for name in _READER if (value := arguments.pop(name)) is not None}
        command(
            **arguments,
            reading=given
            | {name: listed([given[name]]) for name in given.keys() & {"metrics", "ignore", "keep"}},
        )

    own = [each for each in inspect.signature(command).parameters.values() if each.name != "reading"]
    shared = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=None,
            annotation=Annotated[str | None, Option(help=text)],
        )
        for name, text in _READER.items()
    ]
    wrapped.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
    wrapped.__annotations__ = {each.name: each.annotation for each in (*own, *shared)}
    return wrapped
