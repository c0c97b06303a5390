"""Gather the pages in one folder, and let Sphinx build them."""

import io
import shutil
import tempfile
from pathlib import Path

from defecteval import files, run
from defecteval.errors import DefectevalError, InputError, needs_extra
from defecteval.outputs import Outputs, check_target, contents_of
from defecteval.paper import layout
from defecteval.paper.notebook import Notebook
from defecteval.paper.site import api, pages

HERE = Path(__file__).parent
MANUAL = {
    "Look it up": [
        "glossary",
        "techniques",
        "measures",
        "methods",
        "data",
        "protocol",
        "differences",
        "references",
    ],
    "Your own work": [
        "team-lead",
        "running",
        "own-data",
        "own-commits",
        "own-technique",
        "own-predictions",
        "benchmarks",
        "own-paper",
        "api",
    ],
    "The software": ["performance", "architecture"],
}


def build_site(paper: Path, out: Path) -> Path:
    """Write a page per notebook of `paper` and per page of the manual, and return the first."""
    with needs_extra("site"):
        import myst_nb  # noqa: F401
        from sphinx.application import Sphinx
        from sphinx.util.console import nocolor
        from sphinx.util.docutils import docutils_namespace

    if not layout.notebooks_in(paper / "notebooks"):
        raise InputError(f"There are no notebooks in {paper / 'notebooks'}.")
    Outputs(out, "site").require_free(["index.html"])
    check_target(out / "index.html", overwrite=True)
    with tempfile.TemporaryDirectory() as name, docutils_namespace():
        source, built, warnings = Path(name, "source"), Path(name, "site"), io.StringIO()
        _gather(paper, source)
        nocolor()
        index = paper / "notebooks" / f"{layout.INDEX}.ipynb"
        is_ours = (run.paper_home() / "docs" / "glossary.md").exists() or not index.exists()
        title = {} if is_ours else {"html_title": Notebook(index).title}
        Sphinx(source, HERE, built, Path(name, "trees"), "html", title, status=None, warning=warnings).build()
        if not (built / "index.html").exists():
            raise DefectevalError(f"Sphinx could not build the site. {warnings.getvalue()}")
        print(warnings.getvalue().replace(f"{source}/", ""), end="")
        shutil.copytree(source / "figures", built / "figures")
        Outputs(out, "site").replace(contents_of(built))
    return out / "index.html"


def _gather(paper: Path, source: Path) -> None:
    home = run.paper_home()
    (source / "figures").mkdir(parents=True)
    if (paper / "figures").is_dir():
        shutil.copytree(paper / "figures", source / "figures", dirs_exist_ok=True)
    parts = layout.parts(paper, home)
    manual = {path.stem: path.read_text("utf-8") for path in (home / "docs").glob("*.md")} | {
        "api": api.page()
    }
    known = {*manual, *(path.stem for path in layout.notebooks_in(paper / "notebooks"))}
    links = pages.Links(known, source)

    menu = {"Start here": [("The article", "self")]}
    for title, paths in parts.items():
        menu[title] = [(Notebook(path).numbered_title, path.stem) for path in paths]
        for path in paths:
            files.write(source / path.name, pages.from_notebook(path, links))
    for name, text in manual.items():
        files.write(source / f"{name}.md", links.within_site(text))
    menu |= {title: [("", name) for name in names if name in manual] for title, names in MANUAL.items()}

    if (index := paper / "notebooks" / f"{layout.INDEX}.ipynb").exists():
        files.write(
            source / "index.ipynb", pages.from_notebook(index, links, menu=pages.menu(menu, hidden=True))
        )
    else:
        files.write(source / "index.md", f"# Contents\n\n{pages.menu(menu, hidden=False)}")
