"""Leave-one-out against R's forests and a statsmodels refit loop, one core each."""

import warnings

import numpy as np
import peers
import statsmodels.api as sm
from timing import best_of, cores, report

import defecteval as de

FOLDS = 60  # refitted with statsmodels, to estimate the cost of all


def cases() -> dict[str, de.Release]:
    jureczko, nasa, jira = map(de.load_corpus, ("jureczko", "nasa", "jira"))
    chosen = [
        jureczko["e-learning"].with_metrics(["wmc", "cbo", "rfc"]),
        jureczko["poi-3.0"].with_metrics(["wmc", "cbo", "rfc"]),
        jureczko["xalan-2.6"].with_metrics(["loc", "cam", "amc"]),
        nasa["PC5"].with_metrics(["LOC_TOTAL", "CYCLOMATIC_COMPLEXITY", "NUM_OPERANDS"]),
        jureczko["ant-1.7"],
        jira["camel-2.11.0"].with_metrics(["CountLineCode", "CountClassCoupled", "SumCyclomatic"]),
    ]
    return {f"{release.name}, {len(release):,} x {len(release.metrics)}": release for release in chosen}


def refit_loop(release: de.Release) -> float:
    design = sm.add_constant(release.X)
    folds = np.linspace(0, len(release) - 1, FOLDS).astype(int)

    def some() -> None:
        for row in folds:
            sm.Logit(np.delete(release.y, row), np.delete(design, row, 0)).fit(disp=0).predict(design[row])

    with warnings.catch_warnings(action="ignore"):
        return best_of(some, 0.3) * len(release) / FOLDS


def main() -> None:
    with cores(1):
        for case, release in cases().items():
            ours = best_of(lambda r=release: de.learners.loo_forest(r.X, r.y), 0.3)
            for peer, theirs in (peers.r_forests(release.X, release.y) or {"R": None}).items():
                report("loo_forest", case, ours, peer, theirs)
        for case, release in cases().items():
            ours = best_of(lambda r=release: de.learners.loo_logistic(r.X, r.y), 0.3)
            report("loo_logistic", case, ours, "statsmodels", refit_loop(release))
