"""The field of techniques on a benchmark's design, which several notebooks judge."""

import re
from itertools import combinations
from pathlib import Path

import pandas as pd

import defecteval as de
from defecteval.entering.benchmark import LEARNERS, MEASURES, TREATMENTS

VIEWS = {
    "auc": "In order (AUC)",
    "mcc_top_20": "Top 20% flagged (MCC)",
    "popt": "By effort, counting bugs (Popt)",
    "popt_binary": "By effort, counting files (Popt)",
}
FORMULAS = ["Size", "SizeChurn", "ONE"]


def on_the_past(corpus: str, bucket: str, gap: int, seed: int) -> pd.DataFrame:
    benchmark = de.entering.Benchmark(corpus, bucket, gap)
    results = de.evaluate(
        benchmark.splits, benchmark.field_for(benchmark.corpus), measures=MEASURES, seed=seed
    )
    return results.drop(columns="chosen", errors="ignore")


def results(corpus: str, bucket: str, gap: int, seed: int) -> pd.DataFrame:
    name = "field_" + re.sub(r"\W", "_", Path(corpus).name)
    return de.recorded(name, on_the_past, corpus=corpus, bucket=bucket, gap=gap, seed=seed)


def against(results: pd.DataFrame, formula: str, view: str) -> pd.DataFrame:
    """Each technique but the other formulas, minus this one."""
    rivals = results[~results.technique.isin(set(FORMULAS) - {formula})]
    return de.stats.compare(rivals, view, against=formula).set_index("technique")


def tally(tests: pd.DataFrame) -> pd.Series:
    """The verdicts counted, with what the open ones leave possible."""
    counts = tests.verdict.value_counts().reindex(["better", "equivalent", "worse"], fill_value=0)
    is_open = ~tests.verdict.isin(counts.index)
    bounds = {"largest lead": tests.difference.max(), "detectable": tests.detectable[is_open].median()}
    return pd.Series({**counts, "open": is_open.sum(), **bounds}, dtype=object)


def effect_of_a_swap(
    means: pd.DataFrame | pd.Series, learners: tuple[str, ...] = LEARNERS
) -> tuple[float, float]:
    """For each row of means: the mean absolute change from another learner, and from another treatment."""

    def change(swaps: list[tuple[str, str]]) -> float:
        return sum(abs(means[old] - means[new]) for old, new in swaps) / len(swaps)

    of_learner = [(f"{t}+{a}", f"{t}+{b}") for t in TREATMENTS for a, b in combinations(learners, 2)]
    of_treatment = [(f"{a}+{x}", f"{b}+{x}") for x in learners for a, b in combinations(TREATMENTS, 2)]
    return change(of_learner), change(of_treatment)
