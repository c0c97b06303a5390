"""Notebooks and Markdown as the site shows them: code folded, links between pages, and a link to each saved file."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote, unquote

import nbformat

from defecteval.paper import layout

FORMATS = {".csv": "CSV", ".tex": "LaTeX", ".pdf": "PDF", ".png": "PNG"}


@dataclass
class Links:
    pages: Collection[str]
    source: Path

    def within_site(self, markdown: str) -> str:
        """All pages share one folder. A link to something that the site lacks becomes its words."""
        return re.sub(r"(!?)\[([^\]\n]*)\]\((?![a-z]+:|#)([^)#\s]+)(#[^)\s]*)?\)", self._link, markdown)

    def _link(self, match: re.Match[str]) -> str:
        image, words, target, anchor = match.groups("")
        path = PurePosixPath(unquote(target).removeprefix("../"))
        if path.name == "references.md" and anchor:  # plain anchors, which Sphinx does not know
            return f'<a href="references.html{anchor}">{words}</a>'
        if path.suffix in (".md", ".ipynb") and path.stem in self.pages:
            return f"[{words}]({'index.ipynb' if path.stem == layout.INDEX else quote(path.name)}{anchor})"
        if path.parts[0] == "figures" and (self.source / path).is_file():
            return f"![{words}]({path})" if image else f'<a href="{quote(str(path))}">{words}</a>'
        return "" if image else words


def from_notebook(path: Path, links: Links, *, menu: str = "") -> str:
    """The notebook's JSON. One with the `menu` is the article, which is shown without its code."""
    notebook = nbformat.read(path, as_version=4)
    notebook.cells = _with_silent_cells_joined(notebook.cells)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = links.within_site(cell.source)
        elif cell.cell_type == "code":
            if "parameters" in cell.metadata.get("tags", []):
                cell.metadata["mystnb"] = {"code_prompt_show": "Show the parameters"}
            cell.metadata["tags"] = ["remove-input" if menu else "hide-input"]
            cell.outputs = [shown for output in cell.outputs for shown in _shown(output, links)]
    if menu:
        notebook.cells.append(
            nbformat.from_dict({"cell_type": "markdown", "id": "menu", "metadata": {}, "source": menu})
        )
    return str(nbformat.writes(notebook))


def _with_silent_cells_joined(cells: list[Any]) -> list[Any]:
    """Code that shows nothing is folded with the code after it, or a page would have stacks of folds."""
    joined: list[Any] = []
    for cell in cells:
        if joined and cell.cell_type == "code" and _is_silent(joined[-1]) and not cell.metadata.get("tags"):
            cell.source = f"{joined.pop().source}\n\n{cell.source}"
        joined.append(cell)
    return joined


def _is_silent(cell: Any) -> bool:
    return cell.cell_type == "code" and not cell.outputs and not cell.metadata.get("tags")


def _shown(output: Any, links: Links) -> list[Any]:
    data, saved = output.get("data", {}), output.get("metadata", {}).get("files", [])
    if "text/markdown" in data:
        data["text/markdown"] = links.within_site(data["text/markdown"])
    addresses = {
        Path(name).suffix: f"figures/{quote(name)}"
        for name in saved
        if (links.source / "figures" / name).exists()
    }
    if ".png" in addresses:  # a link, so that a figure can be enlarged
        width, words = output.metadata["image/png"]["width"], escape(data["text/plain"])
        output = _html(
            f'<a href="{addresses[".png"]}"><img src="{addresses[".png"]}" width="{width}" alt="{words}"></a>'
        )
    downloads = " ".join(
        f'<a href="{address}">{FORMATS[suffix]}</a>' for suffix, address in addresses.items()
    )
    return [output, _html(f'<p class="downloads">{downloads}</p>')] if downloads else [output]


def _html(html: str) -> Any:
    return nbformat.v4.new_output("display_data", {"text/html": html})


def menu(parts: Mapping[str, Sequence[tuple[str, str]]], *, hidden: bool) -> str:
    """Sphinx's tables of contents, from each part's (title, page); an empty title stands for the page's own."""
    blocks = []
    for caption, entries in parts.items():
        options = [f":caption: {caption}", ":maxdepth: 1", *[":hidden:"] * hidden]
        lines = [f"{title} <{page}>" if title else page for title, page in entries]
        blocks += ["\n".join(["```{toctree}", *options, "", *lines, "```"])] * bool(entries)
    return "\n\n".join(blocks)
