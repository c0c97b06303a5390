"""C4.5 against Weka's J48 in a warm JVM, one core each: single fits, and the whole published experiment."""

import sys
import tempfile
from collections.abc import Callable
from contextlib import nullcontext

import numpy as np
import peers
from timing import ROOT, best_of, cores, report, run

import defecteval as de
from studies import time_aware

EXPERIMENT = """
import time
from studies import time_aware
time_aware.time_aware_experiment("jureczko", time_aware.PUBLISHED, "6M", 1)
print(time.process_time())
"""
SAMPLE = 300  # evaluations fitted by J48, to estimate the cost of all


def main() -> None:
    corpus = time_aware.releases("jureczko", time_aware.PUBLISHED)
    herbold = [de.data.Training.of(split.train) for split in de.splits.herbold_method(corpus)[::8]]
    cases = {
        "one release (poi-3.0)": [de.data.Training.of([corpus["poi-3.0"]])],
        "HerboldMethod sets, about 13,000 x 20": herbold,
        "JIRA, 73,395 x 65": [de.data.Training.of(de.load_corpus("jira").releases)],
        "simulated, about 130,000 x 8": [de.data.Training.of(de.simulate(n_modules=4100).releases)],
    }
    with cores(1), peers.weka() if peers.has_weka() else nullcontext() as j48:
        for train in herbold * 3 if j48 else []:
            j48(train.X, train.y, None, train.X[:1])
        for case, sets in cases.items():
            ours = np.mean(
                [best_of(lambda t=t: de.learners.C45Classifier().fit(t.X, t.y), 0.2) for t in sets]
            )
            theirs = j48 and np.mean([min(j48(t.X, t.y, None, t.X[:1])[0] for _ in range(2)) for t in sets])
            report("C4.5 fit", case, ours, "J48", theirs)

        with tempfile.TemporaryDirectory() as cache:
            cost = run(sys.executable, "-c", EXPERIMENT, cwd=ROOT / "notebooks", DEFECTEVAL_CACHE=cache)
        theirs = j48 and kit_seconds(corpus, j48)
        note = f"CPU time with start-up; peak {cost.peak_gb:.2f} GB"
        report(
            "published experiment", "90,345 evaluations, empty cache", float(cost.output), "J48", theirs, note
        )


def kit_seconds(corpus: de.Corpus, j48: Callable[..., tuple[float, np.ndarray]]) -> float:
    """One J48 fit per evaluation, estimated from a random sample."""
    splits = time_aware.splits(corpus, time_aware.PUBLISHED, "6M", 1)
    techniques = time_aware.techniques(time_aware.PUBLISHED).values()
    evaluations = [
        (each.steps[0], split, test) for each in techniques for split in splits for test in split.test
    ]
    seconds = []
    for at in np.random.default_rng(0).choice(len(evaluations), SAMPLE, replace=False):
        treatment, split, test = evaluations[at]
        prepared = treatment.prepare(de.data.Training.of(split.train))
        train, X = treatment.adapt(prepared, test.with_metrics(prepared.metrics).X)
        seconds.append(j48(train.X, train.y, train.weights, X[:1])[0])
    return float(np.mean(seconds) * len(evaluations))
