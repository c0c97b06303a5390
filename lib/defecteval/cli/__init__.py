"""The `defecteval` command. Each command imports what it needs, so that --help is instant."""

import atexit
import gc
import sys
import warnings

import typer

from defecteval.cli import data, entering, paper, rank
from defecteval.errors import DefectevalError

app = typer.Typer(
    help="Does a defect predictor's performance hold over time, at every threshold, and for the effort spent?",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    paper.paper,
    paper.verify,
    paper.html,
    paper.pdf,
    paper.new,
    paper.init,
    data.describe,
    data.evaluate,
    data.audit,
    entering.benchmark,
    entering.export,
    rank.rank,
):
    app.command()(command)


def main() -> None:
    # Searching the libraries' objects for cycles, as they load and again at the end, is a fifth of a short command.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(prog_name="defecteval")
    except DefectevalError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {error.strerror or error}{f': {error.filename}' if error.filename else ''}.")
