"""The repository keeps its own rules."""

import ast
import importlib
import inspect
import json
import re
import subprocess
import tomllib

import pandas as pd
import pytest
import yaml
from helpers import ROOT
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from defecteval.experiment.records import provenance
from defecteval.paper.notebook import Notebook
from defecteval.paper.stamps import is_sealed
from defecteval.report.scorecard import verdict

LIBRARY = ROOT / "lib" / "defecteval"

# A layer imports only from those before it. Modules outside this list are plumbing, and import no layer.
LAYERS = [
    "metrics",
    "data",
    "reading",
    "splits",
    "interface",
    "treatments",
    "learners",
    "techniques",
    "stats",
    "experiment",
    "entering",
    "plots",
    "report",
    "auditing",
    "paper",
    "cli",
    "__main__",
]


def requirements(without=()):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    return [
        Requirement(line)
        for lines in (
            project["dependencies"],
            *(own for name, own in project["optional-dependencies"].items() if name not in without),
        )
        for line in lines
    ]


def test_environment_yml_is_in_step_with_pyproject():
    environment = yaml.safe_load((ROOT / "environment.yml").read_text())
    on_pypi = {"matplotlib-base": "matplotlib", "pypandoc": "pypandoc-binary", "typst-py": "typst"}
    conda = {
        re.sub(r"^[\w-]+", lambda name: on_pypi.get(name[0], name[0]), line)
        for line in environment["dependencies"]
    }
    assert conda - {"python>=3.11", "pip", "make", "editables"} == set(
        map(str, requirements(without=["boosters"]))
    )
    assert environment["channels"] == ["conda-forge", "nodefaults"]


def test_the_lock_file_pins_every_requirement_and_names_no_host():
    lines = (ROOT / "requirements.lock").read_text().splitlines()
    assert all(re.fullmatch(r"[\w.-]+==[\w.]+", line) for line in lines)
    pins = {canonicalize_name(line.split("==")[0]): line.split("==")[1] for line in lines}
    assert all(pins[canonicalize_name(each.name)] in each.specifier for each in requirements())


@pytest.mark.parametrize(
    "path", sorted(LIBRARY.rglob("*.py")), ids=lambda path: path.relative_to(LIBRARY).as_posix()
)
def test_imports_flow_one_way(path):
    layer, imported = path.relative_to(LIBRARY).parts[0].removesuffix(".py"), set()
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            imported |= {tuple(f"{prefix}{alias.name}".split(".")[:2]) for alias in node.names}
    layers = {name[-1] for name in imported if name[0] == "defecteval"} & set(LAYERS)
    assert layers <= set(LAYERS[: LAYERS.index(layer) + 1] if layer in LAYERS else [])
    assert layer in ("compiling", "treatments", "learners") or "numba" not in {name[0] for name in imported}


@pytest.mark.parametrize("layer", ["report", "auditing", "cli"])
def test_the_upper_layers_use_only_public_names_of_the_study_library(layer):
    study = LAYERS[: LAYERS.index("report")]
    for path in (LIBRARY / layer).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and [*node.module.split("."), ""][1] in study:
                package = importlib.import_module(node.module)
                assert node.module.count(".") == 1, f"{path.name} imports from {node.module}"
                assert not any(inspect.ismodule(getattr(package, alias.name)) for alias in node.names)


def test_the_papers_notebooks_are_sealed():
    paths = (ROOT / "notebooks").glob("[0-9]*.ipynb")
    assert [path.name for path in paths if not is_sealed(Notebook(path))] == [], (
        "See CONTRIBUTING.md: make seal"
    )


@pytest.mark.parametrize(
    "path", sorted((ROOT / "notebooks").glob("[0-9]*.ipynb")), ids=lambda path: path.stem
)
def test_committed_notebooks_have_run_and_hold_nothing_local(path):
    text = path.read_text("utf-8")
    code = [cell for cell in json.loads(text)["cells"] if cell["cell_type"] == "code"]
    assert all(cell["execution_count"] for cell in code)
    assert code[0]["metadata"]["tags"] == ["parameters"]
    assert not re.search(
        r'"papermill"|"stderr"|"output_type": "error"|site-packages|(?<![.\w])nan\b',
        re.sub(r'"image/png": "[^"]*"', "", text),
    )


@pytest.mark.parametrize(
    "path", sorted((ROOT / "notebooks").glob("[0-9]*.ipynb"))[1:], ids=lambda path: path.stem
)
def test_a_notebook_begins_with_its_answer_and_has_the_usual_parts(path):
    cells = json.loads(path.read_text("utf-8"))["cells"]
    answer, figure, _ = (output["data"] for output in cells[2]["outputs"])
    finding = (ROOT / "figures" / path.stem / "finding.txt").read_text("utf-8").strip()
    assert "".join(answer["text/plain"]) == finding and len(finding.split()) <= 75
    assert "image/png" in figure or "<table" in "".join(figure["text/html"])
    prose = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")
    assert re.search(r"## Why it matters.*## A toy case.*## What could be wrong.*## Fork it", prose, re.S)


def test_results_are_small_traceable_and_free_of_raw_data():
    paths = list((ROOT / "results").rglob("*.parquet"))
    assert 0 < sum(path.stat().st_size for path in paths) < 15e6
    for path in paths:
        assert provenance(path)["parameters"]
        assert not {"module", "name", "wmc", "loc", "CountLineCode", "LOC_TOTAL"} & set(
            pd.read_parquet(path).columns
        )


def test_the_scorecard_has_every_printed_number_with_a_verdict_and_any_reason():
    card = pd.read_csv(ROOT / "figures" / "scorecard.csv")
    printed = {
        path.stem: len(pd.read_csv(path))
        for path in (ROOT / "notebooks" / "studies" / "printed").glob("*.csv")
    }
    assert card.source.value_counts().to_dict() == printed
    assert card.verdict.tolist() == list(map(verdict, card.published, card.ours, card.tolerance, card.kind))
    assert set(card.kind) == {"result", "data count", "repeat", "chosen example"}
    assert set(card.verdict[card.kind == "chosen example"]) == {"not comparable"}
    assert card[card.verdict == "differs"].note.notna().all()


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is no git checkout")
def test_git_ignores_no_part_of_the_library():
    sources = [path for path in LIBRARY.rglob("*.*") if "__pycache__" not in path.parts]
    ignored = subprocess.run(
        ["git", "check-ignore", "--no-index", *sources], cwd=ROOT, capture_output=True, text=True
    )
    assert ignored.stdout == ""
