"""What the index takes from the other notebooks. It shows only Markdown and images, which every format can render."""

import base64
import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pandas as pd
from IPython.display import display

from defecteval import escaping, run
from defecteval.errors import InputError, few
from defecteval.paper import layout
from defecteval.paper.notebook import Notebook
from defecteval.paper.stamps import is_sealed
from defecteval.report import tables


def _output(name: str) -> Path:
    """A file below figures/: of the paper being built or, if that did not run its notebook, of the paper itself."""
    context = run.current()
    paths = [folder / "figures" / name for folder in (context.paper, context.records.parent)]
    if not (found := [path for path in paths if path.exists()]):
        raise InputError(f"The index needs figures/{name}. Run the notebook that makes it.")
    return found[0]


def table(name: str, **options: Any) -> pd.DataFrame:
    """A table that a notebook saved, such as "12_stability/typical". The options are those of `pandas.read_csv`."""
    return pd.read_csv(_output(f"{name}.csv"), **options)


def finding(notebook: str) -> str:
    return escaping.markdown(_output(f"{notebook}/{run.FINDING}").read_text("utf-8").strip())


def write(markdown: str) -> None:
    """Show computed Markdown. The lines of a paragraph are joined, so it may be wrapped anywhere."""
    joined = re.sub(r"(?<!\n)\n(?!\n|- |\|) *", " ", markdown.strip())
    display({"text/markdown": joined}, raw=True)


def show_figure(name: str, caption: str) -> None:
    """Show a figure that a notebook saved, with a caption in Markdown."""
    png = _output(f"{name}.png").read_bytes()
    metadata = {"image/png": {"width": 760}, "files": [f"{name}.pdf", f"{name}.png"]}
    picture = {"image/png": base64.b64encode(png).decode(), "text/plain": " ".join(caption.split())}
    display(picture, raw=True, metadata=metadata)
    write(caption)


def show_table(frame: pd.DataFrame, caption: str, *, digits: int = 2) -> None:
    shown = tables.cells(frame, digits)
    rule = ["--:" if is_number else ":--" for is_number in tables.numeric(frame)]
    head, *body = (
        [*map(escaping.markdown, row)] for row in (shown.columns.get_level_values(-1), *shown.to_numpy())
    )
    rows = [head, rule, *body]
    write("\n".join(f"| {' | '.join(row)} |" for row in rows) + f"\n\n{caption}")


def contents() -> str:
    """Part by part, each notebook's question as a link, and its answer."""
    context, lines = run.current(), []
    for title, paths in layout.parts(context.paper, context.records.parent).items():
        lines.append(f"### {escaping.markdown(title)}")
        for path in paths:
            answer = context.paper / "figures" / path.stem / run.FINDING
            link = f"[{escaping.markdown(Notebook(path).numbered_title)}]({quote(path.name)})"
            lines.append(f"**{link}** {finding(path.stem) if answer.exists() else ''}")
    return "\n\n".join(lines)


def warn_of_changes() -> None:
    """The article's words are fixed, and were written for the notebooks as they were sealed."""
    home = run.current().records.parent / "notebooks"
    notebooks = [Notebook(path) for path in layout.notebooks_in(home) if path.name[0].isdigit()]
    if changed := [each.name for each in notebooks if not is_sealed(each) and each.name != layout.INDEX]:
        write(
            f"**These notebooks have changed since this article was written: {escaping.markdown(few(changed))}.** "
            "Its numbers and figures are theirs, but its words may no longer fit them. Read their own answers."
        )


def references() -> str:
    """The entries of docs/references.md that the article links to."""
    home = run.current().records.parent
    article = (home / "notebooks" / f"{layout.INDEX}.ipynb").read_text("utf-8")
    cited = tuple(f'- <a id="{key}">' for key in re.findall(r"references\.md#([\w-]+)", article))
    entries = (home / "docs" / "references.md").read_text("utf-8").splitlines()
    return "\n".join(entry for entry in entries if entry.startswith(cited))
