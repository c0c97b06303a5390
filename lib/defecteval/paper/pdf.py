"""The index, without its code, as a PDF: pandoc turns it into Typst, which needs no TeX."""

import base64
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat

from defecteval import files
from defecteval.errors import InputError, needs_extra
from defecteval.paper import layout


def build_pdf(paper: Path) -> Path:
    """Write figures/paper.pdf below `paper`, the same bytes for the same notebook."""
    with needs_extra("pdf"):
        import pypandoc
        import typst

    index = paper / "notebooks" / f"{layout.INDEX}.ipynb"
    if not index.exists():
        raise InputError(f"There is no {index}. Run `defecteval paper` first.")
    with tempfile.TemporaryDirectory() as name:
        markdown = "\n\n".join(_blocks(nbformat.read(index, as_version=4), paper / "figures", Path(name)))
        body = pypandoc.convert_text(markdown, "typst", "gfm+tex_math_dollars+attributes+smart")
        source = Path(name, "paper.typ")
        source.write_text((layout.TEMPLATES / "paper.typ").read_text("utf-8") + body, "utf-8")
        files.write(
            target := paper / "figures" / "paper.pdf", typst.compile(source, ignore_system_fonts=True)
        )
    return target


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
