"""Each notebook runs on a user's own data, and then says nothing that holds only for the paper's."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, cli

import defecteval as de
from defecteval.paper.notebook import Notebook

NOTEBOOKS = [Notebook(path) for path in sorted((ROOT / "notebooks").glob("[1-9]*.ipynb"))]
OF_THE_PAPER = r"(?:Figure|Table)s? \d+ of \w+ et al|JIRA|Jureczko|NASA|Apache|\b(?:poi|ant|jedit|log4j)-\d"
OWN = {
    "corpus": "mine.csv",
    "first_corpus": "other.csv",
    "second_corpus": "other.csv",
    "commits": "changes.csv",
}
QUICK = {
    "n_corpora": 2,
    "shuffles": 3,
    "n_draws": 2,
    "n_twins": 2,
    "n_trees": 50,
    "repeats": 2,
    "bucket": "1Y",
    "process": "commits",
}
MORE = {
    "22_is_it_time": {"n_corpora": "2,2", "shuffles": "3,3"},
    "36_how_often": {"metrics": "wmc,cbo,rfc,loc"},
    "38_what_thresholds_measure": {"metrics": "wmc,cbo,rfc,loc"},
    "52_effort_aware": {"studied": "lcom,cam"},
    "56_counting_lines": {"n_projects": "1,2"},
    "80_confirmation": {"corpus": "long.csv"},
}


def table_of(release, **more):
    return pd.DataFrame(release.X, columns=release.metrics).assign(
        project=release.project, bug=release.defects.astype(int), **more
    )


def releases_with_history(**shape):
    rng = np.random.default_rng(0)
    return pd.concat(
        table_of(
            release,
            version=release.version,
            date=release.date,
            name=[f"{release.project}/{number}.py" for number in range(len(release))],
            commits=rng.poisson(1 + release.y),
        )
        for release in de.simulate(**shape)
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    commits = de.simulate_commits(n_projects=3, n_commits=900, years=6)
    tables = {
        "mine": releases_with_history(n_projects=7, n_releases=2, n_modules=60),
        "other": releases_with_history(n_projects=5, n_releases=2, n_modules=60, seed=1),
        "long": releases_with_history(n_projects=7, n_releases=8, n_modules=60),
        "changes": pd.concat(table_of(each, date=each.row_dates, known=each.known) for each in commits),
    }
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.csv", index=False)
    return folder


def shown(path):
    cells = json.loads(path.read_text("utf-8"))["cells"]
    outputs = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]
    return " ".join("".join(data.get("text/markdown", data.get("text/html", ""))) for data in outputs)


def test_the_papers_own_outputs_do_name_their_sources():
    assert "of Lavazza et al" in "".join(
        re.findall(OF_THE_PAPER, shown(ROOT / "notebooks" / "30_one_model.ipynb"))
    )


@pytest.mark.parametrize("notebook", NOTEBOOKS, ids=lambda notebook: notebook.name)
def test_on_own_data_a_notebook_credits_no_source_and_names_no_corpus_of_the_paper(
    notebook, folder, tmp_path
):
    given = {name: value for name, value in (OWN | QUICK).items() if name in notebook.defaults}
    options = [f"-p{name}={value}" for name, value in (given | MORE.get(notebook.name, {})).items()]
    cli("paper", notebook.name, *options, "--out", tmp_path, cwd=folder)
    text = shown(tmp_path / "notebooks" / notebook.path.name)
    assert text and re.findall(f".{{0,60}}(?:{OF_THE_PAPER}).{{0,60}}", text) == []
