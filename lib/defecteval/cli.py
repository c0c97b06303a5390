"""The `defecteval` command. Each command imports what it needs, so that --help is instant."""

import sys
import warnings
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from defecteval.errors import DefectevalError, InputError

app = typer.Typer(
    add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
)

Overwrite = Annotated[bool, Option("--overwrite", help="Replace files that exist.")]
Scheduler = Annotated[str | None, Option(help="The address of a Dask scheduler to run the experiments on.")]


@app.callback()
def _about() -> None:
    """Does a defect predictor's performance hold over time, at every threshold, and for the effort spent?"""


@app.command()
def paper(
    notebooks: Annotated[
        list[str] | None, Argument(help="Paths, names or parts of names; by default all.")
    ] = None,
    parameter: Annotated[
        list[str] | None, Option("--parameter", "-p", help="NAME=VALUE; may be repeated.")
    ] = None,
    out: Annotated[
        Path | None, Option(help="Where to write; with parameters, by default below runs/.")
    ] = None,
    force: Annotated[bool, Option("--force", help="Also run the notebooks that are up to date.")] = False,
    overwrite: Overwrite = False,
    scheduler: Scheduler = None,
) -> None:
    """Run the notebooks, and rebuild their tables and figures."""
    from defecteval.publish.paper import build

    if bad := [text for text in parameter or [] if "=" not in text]:
        raise InputError(f"Write a parameter as -p NAME=VALUE, not {bad[0]!r}.")
    given = dict(text.split("=", 1) for text in parameter or [])
    build(notebooks or [], given, out=out, force=force, overwrite=overwrite, scheduler=scheduler)


@app.command()
def verify(scheduler: Scheduler = None) -> None:
    """Recompute from the raw data with an empty cache; fail if results/ disagrees."""
    from defecteval.publish import paper

    paper.verify(scheduler)


def main() -> None:
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
    try:
        app()
    except DefectevalError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {error.strerror or error}{f': {error.filename}' if error.filename else ''}.")
