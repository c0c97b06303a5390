import pandas as pd
from helpers import cli

MINE = """
import defecteval as de

class Large(de.BaseTechnique):
    kind = "ranking"

    def predict(self, test):
        return test.size

large = Large()
"""


def test_a_technique_from_a_file_enters_and_its_results_are_saved(public, tmp_path):
    public("jureczko")
    (tmp_path / "mine.py").write_text(MINE)
    cli("benchmark", "jureczko", "-t", "mine.py:large", "--out", "all.csv", cwd=tmp_path)
    auc = pd.read_csv(tmp_path / "all.csv").pivot(index="test_release", columns="technique", values="auc")
    assert (auc.large - auc.Size).abs().max() < 1e-12 and auc.large.notna().all()


def test_a_name_that_the_file_lacks_is_refused(tmp_path):
    (tmp_path / "mine.py").write_text(MINE)
    done = cli("benchmark", "jureczko", "-t", "mine.py:small", cwd=tmp_path, check=False)
    assert done.returncode and "defines no 'small'" in done.stderr
