"""The docs' code runs, and their claims are the product's."""

import json
import re
import shlex
import shutil
import subprocess
import sys

import matplotlib.pyplot as plt
import pytest
from helpers import ROOT, cli

import defecteval as de
from defecteval.limits import LIMITS

PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/own-data.md",
        "docs/own-technique.md",
        "docs/own-predictions.md",
        "docs/own-commits.md",
    ],
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks, scope = (
        re.findall(r"```(python|sh)\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S),
        {"__name__": "__main__"},
    )
    assert {language for language, _ in blocks} == {"python", "sh"}
    for language, code in blocks:
        if language == "python":
            exec(code, scope)
        elif page != "README.md":
            for line in code.splitlines():
                cli(*shlex.split(line)[1:], cwd=tmp_path)
    plt.close("all")


@pytest.mark.parametrize(("language", "program"), [("py", sys.executable), ("r", "Rscript")])
def test_the_manual_s_scripts_score_exported_tasks(language, program, tmp_path, small):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    page, splits = (ROOT / "docs" / "benchmarks.md").read_text("utf-8"), de.splits.herbold_method(small)
    (tmp_path / "fit").write_text(re.search(rf"```{language}\n(.*?)```", page, re.S)[1])
    de.export(splits, tmp_path / "tasks")
    subprocess.run([program, "fit"], cwd=tmp_path, check=True)
    twin = de.learners.NaiveBayes() if language == "py" else de.learners.LogisticClassifier(C=None)
    expected = de.evaluate(splits, {"twin": twin}).auc.tolist()
    assert de.measure(de.read_scores(tmp_path / "tasks")).auc.tolist() == pytest.approx(expected, abs=2e-3)


def test_the_audit_s_answers_in_the_manual_are_those_it_gives(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs" / "own-predictions.md").read_text("utf-8")
    code, shown = (re.search(rf"```{kind}\n(.*?)```", page, re.S)[1] for kind in ("python", "text"))
    exec(code, {})
    assert re.findall(r"(?m)^\d\. .*", str(de.audit("predictions.csv"))) == shown.splitlines()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor and f'<a id="{anchor}">' not in target.read_text("utf-8"):
            assert anchor in [
                heading.lower().replace(" ", "-").replace('"', "")
                for heading in re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            ]


@pytest.mark.parametrize(
    "page", [*PAGES, *(ROOT / "notebooks").glob("[0-9]*.ipynb")], ids=lambda page: page.name
)
def test_each_citation_has_an_entry(page):
    text = page.read_text("utf-8")
    if page.suffix == ".ipynb":
        text = " ".join("".join(cell["source"]) for cell in json.loads(text)["cells"])
    entries = set(re.findall(r'<a id="([\w-]+)">', (ROOT / "docs" / "references.md").read_text("utf-8")))
    authors = r"[A-Z][\w-]+(?:(?:,| and) [A-Z][\w-]+)*(?: et al\.)?"
    for names, year in re.findall(rf"({authors})(?: \(|, )((?:19|20)\d\d)[);,]", " ".join(text.split())):
        keys = {f"{name}{year}" for name in re.findall(r"[\w-]+", names.lower().replace("š", "s"))}
        assert keys & entries or page.name == "references.md", f"{names} ({year})"
    assert set(re.findall(r"references\.md#([\w-]+)", text)) <= entries


def test_the_table_of_measures_is_the_librarys():
    page = (ROOT / "docs" / "measures.md").read_text("utf-8")
    for row in de.metrics.measure_table().itertuples():
        assert f"| `{row.name}` | {row.better} | {row.needs} | {row.meaning} |" in page


@pytest.mark.parametrize(
    "finding", sorted((ROOT / "figures").glob("[0-9]*/finding.txt")), ids=lambda path: path.parent.name
)
def test_the_readme_states_each_finding_as_computed(finding):
    answer = re.match(r".*?\.(?= [A-Z]|$)", finding.read_text("utf-8").strip())[0]
    assert f"{finding.parent.name}.ipynb) | {answer} |" in (ROOT / "README.md").read_text("utf-8")


def test_the_limits_are_stated():
    page = (ROOT / "docs" / "running.md").read_text("utf-8")
    assert all(f"| `DEFECTEVAL_MAX_{name}` | {limit:,} |" in page for name, limit in LIMITS.items())
