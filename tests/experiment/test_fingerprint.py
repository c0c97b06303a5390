import os
import subprocess
import sys
import time

import numpy as np
from helpers import named

import defecteval as de
from defecteval.learners import C45Classifier

MINE = """
import defecteval as de
from settings import KEEP
READ = int(open("keep.txt").read())

class Mine(de.treatments.Treatment):
    def prepare(self, train):
        from helper import column
        print("fitted")
        return train.keep_metrics([KEEP, READ, column()])
"""

SCRIPT = """
import defecteval as de, importlib, mine, settings
splits = de.splits.Splits(de.splits.next_version(de.simulate(n_projects=1))[:1])
def run(key=None):
    print(de.evaluate(splits, {"t": de.Technique(mine.Mine(), de.learners.LogLogistic(), cache_key=key)}).auc[0])
run()
for name, text in {"settings.py": "KEEP = 1 ", "helper.py": "def column(): return 3 ", "keep.txt": "5"}.items():
    open(name, "w").write(text)
    for module in ("settings", "helper", "mine"):
        importlib.reload(importlib.import_module(module))
    run()
run("v1"), run("v1"), run("v2")
"""


def test_code_of_ones_own_is_cached_only_under_ones_own_key(tmp_path):
    sources = {
        "mine.py": MINE,
        "settings.py": "KEEP = 0",
        "helper.py": "def column(): return 2",
        "keep.txt": "4",
    }
    for name, source in sources.items():
        (tmp_path / name).write_text(source)
        os.utime(tmp_path / name, (time.time() - 99,) * 2)
    lines = subprocess.check_output([sys.executable, "-B", "-c", SCRIPT], cwd=tmp_path, text=True).split()
    assert lines[:8:2] == ["fitted"] * 4 and len(set(lines[1:8:2])) == 4
    assert lines[8:] == ["fitted", lines[7], lines[7], "fitted", lines[7]]


def test_only_released_code_has_a_fingerprint(monkeypatch):
    from imblearn.over_sampling import SMOTE
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer

    from defecteval.experiment.fingerprint import fingerprint
    from defecteval.techniques.named import NAMED

    def key(*steps):
        return fingerprint(de.Technique(SMOTE(), make_pipeline(*steps, C45Classifier()))).key

    assert all(fingerprint(make()).key for make in NAMED.values())
    assert None is not key(FunctionTransformer(np.log1p)) != key(FunctionTransformer(np.sqrt))
    assert key(FunctionTransformer(named)) is key(FunctionTransformer(lambda X: X)) is None
    monkeypatch.setattr(C45Classifier, "predict", lambda self, X: X)
    assert key() is None
