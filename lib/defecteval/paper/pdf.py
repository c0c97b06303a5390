"""The index, without its code, as a PDF: pandoc turns it into Typst, which needs no TeX."""

import base64
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat

from defecteval.errors import InputError, needs_extra
from defecteval.outputs import Outputs
from defecteval.paper import layout

SIGNATURE = "typeset-by-defecteval"


def build_pdf(paper: Path) -> Path:
    """Write figures/paper.pdf below `paper`, or for the installed copy paper.pdf. One notebook gives the same bytes."""
    with needs_extra("pdf"):
        import pypandoc
        import typst

    index = paper / "notebooks" / f"{layout.INDEX}.ipynb"
    if not index.exists():
        raise InputError(f"There is no {index}. Run `defecteval paper` first.")
    is_installed = paper.is_relative_to(Path(__file__).parents[1])
    folder, target = (Path.cwd(), "paper.pdf") if is_installed else (paper, "figures/paper.pdf")
    # The committed PDF of a fresh clone is known by its keywords alone.
    is_ours = (folder / target).is_file() and SIGNATURE.encode() in (folder / target).read_bytes()
    Outputs(folder, "pdf").require_free([] if is_ours else [target])
    with tempfile.TemporaryDirectory() as name:
        markdown = "\n\n".join(_blocks(nbformat.read(index, as_version=4), paper / "figures", Path(name)))
        # A citation leads to its entry in the article's own list.
        markdown = re.sub(
            r'<a id="([\w-]+)"></a>(\w+)', r"[\2]{#\1}", markdown.replace("../docs/references.md#", "#")
        )
        body = pypandoc.convert_text(
            markdown, "typst", "gfm+tex_math_dollars+attributes+bracketed_spans+smart", ["--wrap=none"]
        )
        source = Path(name, "paper.typ")
        template = (layout.TEMPLATES / "paper.typ").read_text("utf-8")
        source.write_text(f'#set document(keywords: "{SIGNATURE}")\n{template}{body}', "utf-8")
        Outputs(folder, "pdf").replace(
            {target: typst.compile(source, ignore_system_fonts=True)}, vouched=[target]
        )
    return folder / target


def _blocks(notebook: Any, figures: Path, folder: Path) -> Iterator[str]:
    for position, cell in enumerate(notebook.cells):
        if cell.cell_type == "markdown":
            yield cell.source
        for number, output in enumerate(cell.get("outputs", [])):
            data = output.get("data", {})
            if "image/png" in data:
                suffix, content = _picture(output, figures)
                (folder / (image := f"{position}-{number}{suffix}")).write_bytes(content)
                yield f"![]({image})"
            elif "text/markdown" in data:
                yield data["text/markdown"]
            elif "text/plain" in data:
                yield f"````\n{data['text/plain']}\n````"


def _picture(output: Any, figures: Path) -> tuple[str, bytes]:
    """The figure's saved PDF, which stays sharp in print, or else the bitmap that the notebook shows."""
    for path in (figures / name for name in output.metadata.get("files", [])):
        if path.suffix == ".pdf" and path.exists():
            return ".pdf", path.read_bytes()
    return ".png", base64.b64decode(output.data["image/png"])
