"""Options that several commands share."""

import csv
import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

from typer import Option

Overwrite = Annotated[bool, Option("--overwrite", help="Replace files that exist.")]
Json = Annotated[bool, Option("--json", help="Print the numbers as JSON.")]
Scheduler = Annotated[str | None, Option(help="The address of a Dask scheduler to run the experiments on.")]
Bucket = Annotated[str, Option(help="The length of a time bucket, such as 90D, 6M or 1Y.")]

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
