"""How often the audit finds something in three models of pure noise, where size is useless too."""

import numpy as np
import pandas as pd

import defecteval as de
from defecteval.auditing import verdict


def false_claims(seed: int, projects: int) -> dict[str, bool]:
    rng, n = np.random.default_rng(seed), 200 * projects
    table = {
        "project": np.arange(n) % projects,
        "loc": np.ceil(rng.lognormal(4, 1, n)),
        "bug": rng.random(n) < 0.25,
    }
    audit = de.audit(pd.DataFrame(table | {name: rng.random(n) for name in "abc"}))
    return {
        "a lead": bool(verdict.lead_is_established(audit)),
        "beats chance": (audit.against_chance.verdict == "better").any(),
        "beats size": (audit.against_size.verdict == "better").any(),
        "a useful threshold": (audit.thresholds[audit.ranked[0]].gains.verdict == "better").all(),
    }
