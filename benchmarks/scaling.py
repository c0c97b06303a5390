"""What ten times the rows costs in time and in allocated memory, on one core."""

import tempfile
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import measures
from simulations import workloads
from timing import afresh, best_of, cores, report

import defecteval as de


def features(rows: int, folder: Path) -> dict[str, Callable[[], object]]:
    corpus, modules = workloads.corpus(rows), measures.modules(5 * rows, tied=False)
    train, splits = de.data.Training.of(corpus.releases), de.splits.time_aware(corpus, "II")
    predictions = workloads.write_predictions(5 * rows, folder / f"p{rows}.csv")
    few = train.take(slice(rows // 20))
    techniques = {
        name: de.technique(name) for name in ("Watanabe08", "CamargoCruz09", "Nam15", "Ma12", "Logistic")
    }
    return {
        "load_corpus": partial(de.load_corpus, workloads.write_corpus(rows, folder / f"c{rows}.csv")),
        "C4.5 fit": partial(de.learners.C45Classifier().fit, train.X, train.y),
        "evaluate": partial(de.evaluate, splits, techniques, n_jobs=1, cache=False),
        "loo_forest": partial(de.learners.loo_forest, few.X[:, :3], few.y),
        "AUC and curve": partial(measures.curve_and_auc, modules[0] > 0, modules[1]),
        "effort measures": partial(measures.effort, *modules),
        "audit": lambda: de.audit(predictions).to_dict(),
        "loo_logistic (quadratic)": partial(de.learners.loo_logistic, few.X[:, :3], few.y),
        "Amasaki15 (quadratic)": afresh(partial(de.treatments.Amasaki15().prepare, train)),
    }


def peak_bytes(work: Callable[[], object]) -> int:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, cores(1):
        usual, large = (features(rows, Path(folder)) for rows in (15_000, 150_000))
        for name in usual:
            before, after = best_of(usual[name], 0.5), best_of(large[name], 0.5)
            memory = peak_bytes(large[name]) / peak_bytes(usual[name])
            report(
                name,
                "ten times the usual rows",
                after,
                note=f"time {after / before:.1f}x, memory {memory:.1f}x",
            )
