"""What a notebook shows its reader. Figures and tables are also saved, to figures/<notebook>/."""

import base64
import os
import re
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd
from IPython.core.getipython import get_ipython
from IPython.display import display

from defecteval import files, run
from defecteval.errors import InputError
from defecteval.report import tables
from defecteval.report.figures import rendered

_places: dict[str | None, Any] = {}


def output_path(file_name: str) -> Path:
    if not re.fullmatch(r"\w[\w.+ -]*", file_name):
        raise InputError(f"A figure's or table's name must be usable as a file name, got {file_name!r}.")
    context = run.current()
    return context.out / "figures" / context.notebook / file_name


def _saved(name: str, *formats: str) -> list[str]:
    """An output's files below figures/, for the site to link to."""
    return [f"{run.current().notebook}/{name}.{suffix}" for suffix in formats]


def _html(html: str, text: str) -> dict[str, str]:
    # The classes keep Jupyter from reading a name such as $x$ as a formula.
    return {"text/html": f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>', "text/plain": text}


def _show(content: dict[str, str], place: str | None = None, **metadata: Any) -> None:
    """Show it here, or in its reserved place if there is one. A script gets the text, and where the files are."""
    if get_ipython():
        (_places[place].update if place in _places else display)(content, raw=True, metadata=metadata)
        return
    if "image/png" not in content:
        print(content["text/plain"])
    for name in metadata.get("files", []):
        print(f"Saved {files.shown(run.current().out / 'figures' / name)}")


def answer_here() -> None:
    """Reserve this place, at the top of a notebook, for its finding and its lead figure or table."""
    for place in ("finding", "figure", "caption") if get_ipython() else ():
        _places[place] = display(_html("", ""), raw=True, display_id=True)


def say(text: str, *, lead: str = "", finding: bool = False) -> None:
    """Show computed prose in a notebook.

    Parameters
    ----------
    text : str
        Plain text. Only a single word between backticks is shown as code.
    lead : str, default=""
        Words that come first, in bold.
    finding : bool, default=False
        Whether it is the notebook's answer, which also stands at its top and in the index.
    """
    text = " ".join(text.split())
    html = re.sub(r"`(\w+)`", r"<code>\1</code>", escape(text, quote=False))
    if finding:
        files.write(output_path(run.FINDING), f"{text}\n")
        if _places:
            answer = re.sub(r"^.*?\.(?= [A-Z]|$)", r"<b>\g<0></b>", html, count=1)
            _show(_html(f"<p>{answer}</p>", text), "finding")
        # Here it stands under some section's heading, which it does not answer.
        lead = lead or "The answer to this notebook's question"
    _show(_html(f"<p><b>{escape(lead)}:</b> {html}</p>" if lead else f"<p>{html}</p>", text))


def table(
    frame: pd.DataFrame | pd.Series,
    name: str,
    caption: str,
    *,
    digits: int = 3,
    bold: pd.DataFrame | None = None,
    lead: bool = False,
) -> None:
    """Show a table, and save it as CSV and LaTeX.

    Parameters
    ----------
    frame : DataFrame or Series
        The table. The library's column names are shown as words, and stay as they are in the CSV.
    name : str
        Of the files, and of the LaTeX label after `tab:`.
    caption : str
        Plain text.
    digits : int, default=3
        After the decimal point.
    bold : DataFrame, optional
        A table of the same shape, true where a cell is to be bold.
    lead : bool, default=False
        Whether it goes to the top of the notebook, to the place that `answer_here` reserved.
    """
    frame = pd.DataFrame(frame)
    files.write(output_path(f"{name}.csv"), tables.to_csv(frame))
    files.write(output_path(f"{name}.tex"), tables.to_latex(frame, name, caption, digits, bold))
    content = _html(
        tables.to_html(frame, caption, digits, bold), f"{caption}\n{tables.to_text(frame, digits)}"
    )
    _show(content, "figure" if lead else None, files=_saved(name, "csv", "tex"))


def figure(drawing: Any, name: str, caption: str, *, lead: bool = False) -> None:
    """Show a figure, save it as PDF and PNG, and close it.

    Parameters
    ----------
    drawing : Figure or Axes
        A matplotlib figure, or an axes, which stands for its whole figure.
    name : str
        Of the files, which go to the notebook's folder in figures/.
    caption : str
        Plain text.
    lead : bool, default=False
        Whether it goes to the top of the notebook, to the place that `answer_here` reserved.
    """
    import matplotlib.pyplot as plt

    drawn = drawing.figure
    png, pdf = rendered(drawn)
    plt.close(drawn)
    files.write(output_path(f"{name}.png"), png)
    files.write(output_path(f"{name}.pdf"), pdf)
    picture = {"image/png": base64.b64encode(png).decode(), "text/plain": caption}
    size: dict[str, Any] = {"image/png": {"width": round(drawn.get_figwidth() * 120)}}
    _show(picture, "figure" if lead else None, files=_saved(name, "pdf", "png"), **size)
    _show(_html(f"<p><i>{escape(caption)}</i></p>", caption), "caption" if lead else None)


def saved_to() -> str:
    """Where this notebook's tables and figures are saved, from the folder of its paper or its run."""
    context = run.current()
    interactive = "" if "DEFECTEVAL_RUN" in os.environ else "runs/interactive/"
    return f"{interactive}figures/{context.notebook}"
