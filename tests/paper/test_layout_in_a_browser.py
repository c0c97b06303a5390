"""The site and the audit's page in headless Chromium, at a desktop's width and a phone's, and in print."""

import json
import os
import re
import shutil
import subprocess
from html import unescape

import pytest
from helpers import ROOT, cli

import defecteval as de

BROWSER = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = [
    pytest.mark.skipif(not BROWSER, reason="there is no Chromium"),
    pytest.mark.xdist_group("browser"),
]

# Each page is loaded into a frame of the width, since a headless window cannot be as narrow as a phone.
PROBE = """<body><pre id=found></pre><script>
const found = [], pages = PAGES;
function look(page, frame) {
  const root = frame.contentDocument, style = element => frame.contentWindow.getComputedStyle(element);
  if (root.documentElement.scrollWidth > WIDTH) found.push(`${page}: the page scrolls sideways`);
  for (const each of root.querySelectorAll("article *, body > div, body > figure")) {
    const isCut = each.scrollWidth > each.clientWidth + 2 && style(each).overflowX != "visible" && each.clientWidth > 9;
    if (isCut && !style(each).backgroundImage.includes("gradient")) found.push(`${page}: no cue on ${each.className}`);
  }
  for (const image of root.querySelectorAll("article img[width]"))
    if (image.clientWidth < 0.7 * image.getAttribute("width")) found.push(`${page}: a figure is too small`);
}
let left = pages.length;
for (const page of pages) {
  const frame = Object.assign(document.createElement("iframe"), {src: page, width: WIDTH, height: 800});
  frame.onload = () => {
    look(page, frame);
    if (!--left) document.getElementById("found").textContent = JSON.stringify(found);
  };
  document.body.append(frame);
}
</script>"""


def browse(page, folder, *options):
    quiet = [
        "--disable-gpu",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
    ]
    as_root = ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [
        BROWSER,
        "--headless",
        "--no-first-run",
        *quiet,
        *as_root,
        f"--user-data-dir={folder / 'profile'}",
    ]
    return subprocess.run(
        [*command, *options, page.as_uri()], capture_output=True, text=True, timeout=300
    ).stdout


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    cli("html", "--out", folder, cwd=ROOT)
    techniques = {f"{name}_with_a_long_name": de.technique(name) for name in ("Logistic", "NaiveBayes")}
    scores = de.predict(de.splits.next_version(de.simulate()), techniques, cache=False).scores()
    de.audit(scores, folder / "audit.html")
    return folder


@pytest.mark.parametrize("width", [1280, 390])
def test_nothing_is_cut_without_a_cue(width, site, tmp_path):
    pages = [path.name for path in site.glob("*.html") if path.stem not in ("probe", "search", "ask")]
    (site / "probe.html").write_text(PROBE.replace("PAGES", json.dumps(pages)).replace("WIDTH", str(width)))
    shown = browse(
        site / "probe.html", tmp_path, "--allow-file-access-from-files", "--hide-scrollbars", "--dump-dom"
    )
    assert json.loads(unescape(re.search(r'id="found">(.*?)</pre>', shown)[1])) == []


def test_a_search_finds_the_definition_first(site, tmp_path):
    (site / "ask.html").write_text("<script>location = 'search.html?q=Nam15'</script>")
    shown = browse(site / "ask.html", tmp_path, "--virtual-time-budget=10000", "--dump-dom")
    found = re.findall(r'<a href="([\w-]+)\.html[^"]*" data-score', shown)
    assert found[0] == "techniques" and found[-1] == "api"


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="there is no pdftotext")
@pytest.mark.parametrize("page", ["12_stability", "16_rankings", "50_measures_tour", "audit"])
def test_in_print_a_caption_is_on_the_sheet_of_its_table(page, site, tmp_path):
    html = (site / f"{page}.html").read_text("utf-8")
    marked = re.sub(r"(</i></p>\s*<table.*?<td[^>]*>)", r" CAPTIONEND\1FIRSTCELL ", html, flags=re.S)
    (site / f"print_{page}.htm").write_text(marked, "utf-8")
    browse(site / f"print_{page}.htm", tmp_path, f"--print-to-pdf={tmp_path / 'page.pdf'}")
    text = subprocess.run(["pdftotext", tmp_path / "page.pdf", "-"], capture_output=True, text=True).stdout
    sheets = ["".join(sheet.split()) for sheet in text.split("\f")]
    assert "FIRSTCELL" in text
    assert [sheet.count("CAPTIONEND") for sheet in sheets] == [sheet.count("FIRSTCELL") for sheet in sheets]
