"""The commands that run, check, publish and fork the notebooks."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from defecteval import files
from defecteval.cli.options import Overwrite, Scheduler
from defecteval.errors import InputError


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
    from defecteval.paper.build import build

    if bad := [text for text in parameter or [] if "=" not in text]:
        raise InputError(f"Write a parameter as -p NAME=VALUE, not {bad[0]!r}.")
    given = dict(text.split("=", 1) for text in parameter or [])
    build(notebooks or [], given, out=out, force=force, overwrite=overwrite, scheduler=scheduler)


def verify(scheduler: Scheduler = None) -> None:
    """Recompute from the raw data; fail if results/ disagrees."""
    from defecteval.paper import build

    build.verify(scheduler)


def html(
    paper: Annotated[
        Path | None, Argument(help="The --out folder of a run; by default the paper itself.")
    ] = None,
    out: Annotated[Path, Option(help="The folder of the site.")] = Path("site"),
) -> None:
    """Build a site of the executed notebooks and the manual, which opens offline."""
    from defecteval.paper.site.build import build_site
    from defecteval.run import paper_home

    print(f"Open {build_site(paper or paper_home(), out)}")


def pdf(
    paper: Annotated[
        Path | None, Argument(help="The --out folder of a run; by default the paper itself.")
    ] = None,
) -> None:
    """Render the index, without its code, as figures/paper.pdf."""
    from defecteval.paper.pdf import build_pdf
    from defecteval.run import paper_home

    print(f"Wrote {files.shown(build_pdf(paper or paper_home()))}")


def new(name: Annotated[str, Argument(help="The notebook's name.")]) -> None:
    """Start a notebook for a technique of your own."""
    from defecteval.paper.fork import new_notebook

    path = shlex.quote(files.shown(new_notebook(name)))
    print(f"Wrote {path}. Edit it in JupyterLab, or run it as it is: defecteval paper {path}")


def init(folder: Annotated[Path, Argument(help="Where to put it.")]) -> None:
    """Start a paper of your own: an article, one notebook and a Makefile."""
    from defecteval.paper.fork import new_paper

    new_paper(folder)
    print(f"Wrote a paper. Build it with: cd {shlex.quote(str(folder))} && defecteval paper")
