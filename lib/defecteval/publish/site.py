"""The executed notebooks as a static site."""

from pathlib import Path

from defecteval import files
from defecteval.errors import InputError
from defecteval.publish import html, layout
from defecteval.publish.notebook import Notebook


def build_site(paper: Path, out: Path) -> Path:
    """Write one page per notebook of `paper`, and return the first."""
    notebooks = [Notebook(path) for path in layout.notebooks_in(paper / "notebooks")]
    if not notebooks:
        raise InputError(f"There are no notebooks in {paper / 'notebooks'}.")
    links = [("index.html" if n.name == layout.INDEX else f"{n.name}.html", n.title) for n in notebooks]
    for notebook, (file, title) in zip(notebooks, links, strict=True):
        if (out / file).exists() and html.SIGNATURE not in (out / file).read_bytes():
            raise InputError(
                f"{out / file} is not a page of this site and would be replaced. Choose another --out."
            )
        files.write(out / file, html.page(notebook.path.read_text("utf-8"), title, links=links))
    return out / links[0][0]
