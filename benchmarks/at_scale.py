"""The costlier techniques on 40 projects, 400 releases, 150,000 modules and 44 metrics, in CPU time on one core."""

import time
from dataclasses import replace

import numpy as np
from plain_rivals import PLAIN, loop_seconds
from timing import cores, report

import defecteval as de

NAMES = ["Ma12", "Turhan09", "CamargoCruz09+Logistic", "Herbold13", "Nam13", "Bellwether"]


def large_corpus() -> de.Corpus:
    """Simulated releases over 17 years, each metric a noisy mix of the simulator's own."""
    rng, corpus = np.random.default_rng(0), de.simulate(n_projects=40, n_releases=10, n_modules=375)
    mix = rng.dirichlet([0.3] * len(corpus.metrics), 44).T * rng.uniform(0.3, 1, 44)

    def widened(release: de.Release) -> de.Release:
        logs = np.log1p(release.X) @ mix + 0.4 * rng.normal(size=(len(release), 44))
        return replace(release, X=np.floor(np.expm1(logs).clip(0)), metrics=tuple(f"m{n}" for n in range(44)))

    return corpus.map(widened)


def main() -> None:
    splits = de.splits.time_aware(large_corpus())
    tests = {(split.train, test) for split in splits for test in split.test}
    for name in NAMES:
        techniques = {name: de.technique(name)}
        with cores(1):
            de.predict(splits[:1], techniques, on_training=False, cache=False, n_jobs=1)
            started = time.process_time()
            de.predict(splits, techniques, on_training=False, cache=False, n_jobs=1)
            ours = time.process_time() - started
        theirs = loop_seconds([PLAIN[name]], splits)
        if name == "Bellwether":
            # It does not depend on the test release, so even a plain loop would choose it once.
            theirs *= len({train for train, _ in tests}) / len(tests)
        report(name, f"{len(tests):,} time-aware tests", ours, "scikit-learn loop", theirs)
