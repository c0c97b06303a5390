"""The site and the PDF, built from the committed notebooks."""

import json
import os
import re
import shutil
import subprocess
from html import unescape
from urllib.parse import unquote, urlsplit

import pytest
from helpers import ROOT, cli, write_notebook

pytestmark = pytest.mark.xdist_group("site")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    assert cli("html", "--out", folder, cwd=ROOT).stdout.startswith("Open"), "Sphinx has warnings"
    return folder


def pages(site):
    return {path.name: path.read_text("utf-8") for path in site.glob("*.html")}


def test_every_link_and_anchor_leads_somewhere_inside_the_site(site):
    for name, page in (texts := pages(site)).items():
        for address in map(
            unescape, re.findall(r'<(?:a|img|link|script)\b[^>]*\b(?:src|href)="([^"]*)"', page)
        ):
            parts = urlsplit(address)
            if f'external" href="{address}"' in page:  # a DOI, which the page does not load
                continue
            assert not parts.scheme and not parts.netloc, f"{name} refers to {address}"
            assert (site / unquote(parts.path or name)).is_file(), f"{name} refers to {address}"
            assert not parts.fragment or f'id="{parts.fragment}"' in texts[parts.path or name], (
                f"{name}: {address}"
            )


def test_every_saved_table_and_figure_can_be_downloaded(site):
    for notebook in (ROOT / "notebooks").glob("[0-9]*.ipynb"):
        page = pages(site)["index.html" if notebook.stem == "00_index" else f"{notebook.stem}.html"]
        saved = {path.name for path in (ROOT / "figures" / notebook.stem).glob("*")} - {
            "finding.txt",
            "scorecard.csv",
        }
        assert saved == set(re.findall(rf'href="figures/{notebook.stem}/([^"]*)"', page))


def test_the_site_has_formulas_the_manual_the_api_and_a_search(site):
    texts = pages(site)
    assert "<mfrac>" in texts["16_rankings.html"] and 'id="defecteval.stats.scott_knott"' in texts["api.html"]
    assert {f"{path.stem}.html" for path in (ROOT / "docs").glob("*.md")} < set(texts)
    assert '"placebo"' in (site / "searchindex.js").read_text("utf-8")


def test_a_page_of_the_users_is_never_replaced(tmp_path):
    write_notebook(tmp_path, "01_first", "")
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "index.html").write_text("mine")
    assert "was not written by this command" in cli("html", cwd=tmp_path, check=False).stderr
    assert [path.read_text() for path in (tmp_path / "site").iterdir()] == ["mine"]


MEASURE = """
<body><script>
async function measure(name, width, printed) {
  const frame = Object.assign(document.createElement("iframe"), {src: name, width, height: 800});
  await new Promise(loaded => { frame.onload = loaded; document.body.append(frame); });
  const page = frame.contentDocument;
  for (const sheet of printed ? page.styleSheets : [])
    for (const rule of sheet.cssRules) if (rule.media?.mediaText == "print") rule.media.mediaText = "all";
  const edge = page.documentElement.clientWidth + 1;
  const parts = printed ? [...page.querySelectorAll("article table, article img")] : [];
  const cut = parts.filter(each => each.getBoundingClientRect().right > edge).length;
  const scrollable = "article :is(pre, .text_html, .pst-scrollable-table-container)";
  const boxes = width > 1000 ? [...page.querySelectorAll(scrollable)] : [];
  const scrolls = boxes.filter(each => each.scrollWidth > each.clientWidth + 1).length;
  const found = {name, width, cut: cut + scrolls, sideways: page.documentElement.scrollWidth > edge};
  frame.remove();
  return found;
}
(async () => {
  const found = [];
  for (const name of PAGES)
    for (const width of [700, 390, 1280]) found.push(await measure(name, width, width == 700));
  document.body.textContent = JSON.stringify(found);
})();
</script></body>
"""


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_nothing_is_cut_on_paper_or_a_desktop_and_no_page_is_wider_than_a_phone(site, tmp_path):
    addresses = [path.as_uri() for path in site.glob("*.html")]
    (tmp_path / "measure.html").write_text(MEASURE.replace("PAGES", json.dumps(addresses)))
    options = [
        "headless",
        "allow-file-access-from-files",
        "virtual-time-budget=600000",
        "dump-dom",
        "no-first-run",
    ]
    options += [
        "disable-background-networking",
        "host-resolver-rules=MAP * ~NOTFOUND",
        f"user-data-dir={tmp_path}/user",
    ]
    options += ["no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = ["chromium", *(f"--{option}" for option in options), (tmp_path / "measure.html").as_uri()]
    page = subprocess.run(command, capture_output=True, text=True, timeout=300).stdout
    found = json.loads(re.search(r"<body>(.*)</body>", page, re.S)[1])
    assert len(found) == 3 * len(addresses)
    assert [each for each in found if each["cut"] or each["sideways"]] == []


def test_the_pdf_is_the_same_bytes_each_time_and_has_every_figure(tmp_path):
    (tmp_path / "notebooks").mkdir()
    index = shutil.copy(ROOT / "notebooks" / "00_index.ipynb", tmp_path / "notebooks")
    contents = [cli("pdf", tmp_path) and (tmp_path / "figures" / "paper.pdf").read_bytes() for _ in range(2)]
    assert contents[0] == contents[1]
    with open(index, encoding="utf-8") as notebook:
        n_figures = notebook.read().count('"image/png": "')
    assert len(re.findall(rb"/Subtype ?/Image", contents[0])) >= n_figures > 0


def test_the_pdf_draws_the_saved_figures_as_vectors(tmp_path):
    for folder in ("notebooks", "figures"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("paper.pdf"))
    cli("pdf", tmp_path)
    content = (tmp_path / "figures" / "paper.pdf").read_bytes()
    assert not re.search(rb"/Subtype ?/Image", content) and re.search(rb"/Subtype ?/Form", content)


def test_the_reference_has_names_that_two_packages_share_and_the_reader_s_options(site):
    page = (site / "api.html").read_text("utf-8")
    for name in ("measure", "metrics.measure", "reading.Options", "data.Rows.take"):
        assert f'id="defecteval.{name}"' in page
