"""The costlier techniques on 40 projects, 400 releases, 150,000 modules and 44 metrics, estimated from a sample."""

import sys
import time
from dataclasses import replace

import numpy as np

import defecteval as de

NAMES = ["Ma12", "Turhan09", "CamargoCruz09+Logistic", "Herbold13", "Nam13", "Bellwether"]
EVERY = 25  # one training set in so many is run, with all its tests


def large_corpus() -> de.Corpus:
    """Simulated releases over 17 years, each metric a noisy mix of the simulator's own."""
    rng, corpus = np.random.default_rng(0), de.simulate(n_projects=40, n_releases=10, n_modules=375)
    mix = rng.dirichlet([0.3] * len(corpus.metrics), 44).T * rng.uniform(0.3, 1, 44)

    def widened(release: de.Release) -> de.Release:
        logs = np.log1p(release.X) @ mix + 0.4 * rng.normal(size=(len(release), 44))
        return replace(release, X=np.floor(np.expm1(logs).clip(0)), metrics=tuple(f"m{n}" for n in range(44)))

    return corpus.map(widened)


def main(names: list[str] = NAMES) -> None:
    tests: dict[tuple[de.Release, ...], dict[de.Release, None]] = {}
    for split in de.splits.time_aware(large_corpus()):
        tests.setdefault(split.train, {}).update(dict.fromkeys(split.test))
    every = [de.splits.Split({"configuration": "all"}, train, tuple(own)) for train, own in tests.items()]
    n_tests, sample = sum(map(len, tests.values())), every[EVERY // 2 :: EVERY]
    print(f"{len(every)} training sets, {n_tests:,} tests")
    for name in names:
        techniques = {name: de.technique(name)}
        de.predict(sample[:1], techniques, on_training=False, cache=False, n_jobs=1)
        start = time.process_time()
        predictions = de.predict(sample[1:], techniques, on_training=False, cache=False, n_jobs=1)
        seconds = (time.process_time() - start) * n_tests / len(predictions.runs)
        total = sum(run.scored.score.sum() for run in predictions.runs)
        print(f"| {name} | {seconds:,.0f} s | {total:.6f} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or NAMES)
