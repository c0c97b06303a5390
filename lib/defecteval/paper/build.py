"""The two ways to run the paper: to build it, and to verify its recorded results."""

import re
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from defecteval import files, run
from defecteval.errors import DataUnavailable, DefectevalError, InputError
from defecteval.paper import layout
from defecteval.paper.notebook import Notebook, refuse_unknown
from defecteval.paper.runner import Build
from defecteval.reading.download import HOW_TO_SUPPLY


def build(
    names: Sequence[str] = (),
    given: Mapping[str, str] | None = None,
    *,
    out: Path | None = None,
    force: bool = False,
    overwrite: bool = False,
    scheduler: str | None = None,
) -> None:
    """Run the named notebooks, or all; with parameters `given` and no names, all that take them."""
    home, given = run.paper_home(), given or {}
    every = [Notebook(path) for path in layout.notebooks_in(home / "notebooks")]
    chosen = [_find(name, every) for name in names]
    if not names:
        refuse_unknown(
            given, list(dict.fromkeys(name for notebook in every for name in notebook.defaults)), "The paper"
        )
        chosen = [notebook for notebook in every if given.keys() <= notebook.defaults.keys()]
    if not chosen:
        raise InputError(f"No notebook in {home / 'notebooks'} takes all of: {', '.join(given)}.")
    notebooks = {notebook: notebook.parameters(given) for notebook in chosen}

    is_the_paper = not given and all(notebook.path.parent == home / "notebooks" for notebook in chosen)
    if out is None:
        label = "_".join(
            [
                *(notebook.name for notebook in chosen if names),
                *(f"{k}-{Path(v).name}" for k, v in given.items()),
            ]
        )
        in_place = is_the_paper and Path.cwd().is_relative_to(home)
        out = home if in_place else Path("runs", re.sub(r"[^\w.-]+", "-", label)[:100] or "paper")
    elif out.resolve() == home and not is_the_paper:
        raise InputError(
            "A run with other parameters must not replace the paper's own outputs. Choose another --out."
        )
    Build(home, out.resolve(), notebooks, force, overwrite, _scheduler(scheduler)).run()


def verify(scheduler: str | None = None) -> None:
    """Recompute every record from the raw data with an empty cache, and fail if results/ disagrees."""
    from defecteval.experiment.records import difference

    home = run.paper_home()
    with tempfile.TemporaryDirectory() as scratch:
        out, cache = Path(scratch, "paper").resolve(), Path(scratch, "cache")
        notebooks = {Notebook(path): dict[str, str]() for path in layout.notebooks_in(home / "notebooks")}
        fresh = Build(
            home, out, notebooks, variables={"DEFECTEVAL_CACHE": str(cache), **_scheduler(scheduler)}
        )
        if missing := fresh.missing_corpora():
            raise DataUnavailable(
                f"Verifying needs the raw data, and {', '.join(missing)} cannot be reached. {HOW_TO_SUPPLY}"
            )
        if (downloads := files.cache_folder() / "data").is_dir():  # they are not work
            shutil.copytree(downloads, cache / "data")
        fresh.run()
        names = sorted(
            {path.relative_to(root) for root in (home, out) for path in root.glob("results/**/*.parquet")}
        )
        problems = {
            name: difference(home / name, out / name) if (out / name).exists() else "no notebook computes it"
            for name in names
        }
    if wrong := [f"{name}: {problem}" for name, problem in problems.items() if problem]:
        raise DefectevalError(
            "\n".join(["results/ disagrees with the raw data. `make paper` records anew.", *wrong])
        )
    print(f"All {len(names)} records in results/ agree with the raw data.")


def _scheduler(address: str | None) -> dict[str, str]:
    return {"DEFECTEVAL_SCHEDULER": address} if address else {}


def _find(name: str, every: Sequence[Notebook]) -> Notebook:
    """A notebook by its path, its name or a part of that, whatever number stands before the name."""
    if name.endswith(".ipynb") and Path(name).is_file():
        return Notebook(Path(name).resolve())
    stem = Path(name).name.removesuffix(".ipynb")
    bare = layout.split_number(stem)[1]
    matches = (
        [n for n in every if n.name == stem]
        or [n for n in every if layout.split_number(n.name)[1] == bare]
        or [n for n in every if bare in n.name]
    )
    if len(matches) != 1:
        raise InputError(
            f"{name!r} must name one notebook among {', '.join(n.name for n in matches or every)}."
        )
    return matches[0]
