"""Start a notebook for a new question, or a paper of one's own."""

import json
import re
from importlib import metadata
from pathlib import Path

from defecteval import files, run
from defecteval.errors import InputError, few
from defecteval.paper.layout import INDEX, TEMPLATES, split_number


def new_notebook(name: str) -> Path:
    """Copy the template into the paper's notebooks/ or, outside a checkout, into the working folder."""
    stem = "_".join(name.removesuffix(".ipynb").split())
    if not re.fullmatch(r"\w[\w.-]*", stem) or stem.startswith("Untitled"):
        raise InputError(f"{name!r} cannot be a notebook's name. Use letters, digits, spaces, - and _.")
    home = run.paper_home()
    path = (home / "notebooks" if Path.cwd().is_relative_to(home) else Path.cwd()) / f"{stem}.ipynb"
    if path.exists():
        raise InputError(f"{path} already exists. Choose another name.")
    files.write(path, _study(stem))
    return path


def new_paper(folder: Path) -> None:
    """Write a small paper into a folder, which may be a repository with other files in it."""
    own = TEMPLATES / "own"
    contents = {
        **{name: (own / name).read_text("utf-8") for name in (run.ROOT, "Makefile")},
        "requirements.txt": f"{_this_install()}\n",
        f"notebooks/{INDEX}.ipynb": (own / "index.ipynb").read_text("utf-8"),
        "notebooks/10_my_idea.ipynb": _study("10_my_idea"),
    }
    if taken := [name for name in contents if (folder / name).exists()]:
        raise InputError(
            f"{folder} already has {few(taken)}. Choose another folder, such as {folder / 'paper'}."
        )
    for name, template in {"README.md": "README.md", ".gitignore": "gitignore"}.items():
        if not (folder / name).exists():  # a new repository comes with these two
            contents[name] = (own / template).read_text("utf-8")
    for name, content in contents.items():
        files.write(folder / name, content)


def _study(stem: str) -> str:
    title = json.dumps(split_number(stem)[1].replace("_", " "), ensure_ascii=False)[1:-1]
    return (TEMPLATES / "new_study.ipynb").read_text("utf-8").replace("NEW STUDY", title)


def _this_install() -> str:
    """A requirement for this very code, from where pip notes that it came."""
    package, name = metadata.distribution("defecteval"), "defecteval[lab,pdf,site]"
    if not (origin := json.loads(package.read_text("direct_url.json") or "{}")):
        return f"{name}=={package.version}"
    if vcs := origin.get("vcs_info"):
        return f"{name} @ {vcs['vcs']}+{origin['url']}@{vcs['commit_id']}"
    return f"{name} @ {origin['url']}"
