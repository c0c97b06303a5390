import json
import re

import pytest
from helpers import ROOT, cli


@pytest.mark.parametrize(
    "name",
    [
        "12_stability",
        "16_rankings",
        "30_one_model",
        "32_comparing_models",
        "34_imbalance",
        "40_choosing_a_model",
    ],
)
def test_on_another_corpus_no_caption_credits_a_source_paper(name, tmp_path):
    cli("paper", name, "-p", "corpus=simulated", "--out", tmp_path, cwd=ROOT)
    shown = []
    for folder in (ROOT, tmp_path):
        cells = json.loads((folder / "notebooks" / f"{name}.ipynb").read_text("utf-8"))["cells"]
        shown.append(
            re.findall(r"(?:Figure|Table) \d+ of \w+ et al", str([cell.get("outputs") for cell in cells]))
        )
    assert shown[0] and not shown[1]
