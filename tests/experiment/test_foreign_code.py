"""Other people's code runs in the caller's thread or in processes, and gives the same results in both."""

import os
import threading

import numpy as np
import pytest
import sklearn
from sklearn.linear_model import LogisticRegression

import defecteval as de
from defecteval.experiment import jobs, plan


@pytest.fixture
def splits(small, monkeypatch):
    monkeypatch.setattr(plan, "BATCH_ROWS", 1)
    return de.splits.herbold_method(small)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("worth", [-1, 1e9], ids=["processes", "caller"])
def test_workers_change_nothing_and_have_the_callers_settings(worth, splits, monkeypatch):
    monkeypatch.setattr(jobs, "WORTH_PROCESSES", worth)

    class Local(de.BaseTechnique):  # a class inside a function travels by value
        def predict(self, test):
            in_main = threading.current_thread() is threading.main_thread()
            self.chosen_ = {
                "in_main": in_main,
                "output": sklearn.get_config()["transform_output"],
                "pid": os.getpid(),
            }
            return np.random.rand(len(test))

    techniques = {f"L1 {C}": LogisticRegression(C=C, l1_ratio=1, solver="liblinear") for C in (1, 10)}
    with sklearn.config_context(transform_output="pandas"):
        one, two = (de.predict(splits, techniques | {"own": Local()}, n_jobs=n, cache=False) for n in (1, 2))
    assert one.scores().equals(two.scores())
    seen = two.chosen()
    assert set(seen.output) == {"pandas"} and (os.getpid() in set(seen.pid)) == (worth > 0)
    assert seen.in_main.all() or threading.current_thread() is not threading.main_thread()


def test_after_stop_the_next_run_works(splits):
    class Loops(de.BaseTechnique):
        def predict(self, test):
            assert threading.current_thread() is caller  # or Stop would not reach it
            raise KeyboardInterrupt

    caller = threading.current_thread()
    with pytest.raises(KeyboardInterrupt):
        de.evaluate(splits, {"loops": Loops()}, n_jobs=2)
    assert len(de.evaluate(splits, {"t": LogisticRegression(solver="liblinear")}, n_jobs=2)) == len(splits)


def test_a_crashed_worker_is_named_with_its_exit_code(splits, monkeypatch):
    monkeypatch.setattr(jobs, "WORTH_PROCESSES", -1)

    class Dies(de.BaseTechnique):
        def predict(self, test):
            os._exit(7)

    with pytest.raises(de.DefectevalError, match=r"died \(.*7.*\) while it ran Fragile\."):
        de.evaluate(splits, {"Sound": de.technique("C45"), "Fragile": Dies()}, n_jobs=2)


@pytest.mark.parametrize(
    ("score", "threshold", "cause"),
    [(np.nan, None, r"\d+ of \d+ are NaN"), (0.5, np.nan, "threshold_ is NaN")],
)
def test_a_nan_is_named_with_its_technique(score, threshold, cause, splits):
    class Holed(de.BaseTechnique):
        threshold_ = threshold

        def predict(self, test):
            return np.full(len(test), score)

    with pytest.raises(de.DefectevalError, match=f"Mine failed.*{cause}"):
        de.evaluate(splits, {"Mine": Holed()})
    with pytest.raises(de.InputError, match="threshold"):
        de.evaluate(splits, {"t": de.technique("C45")}, threshold=np.nan)
