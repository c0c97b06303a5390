"""Simulated files and corpora of any size."""

from pathlib import Path

import numpy as np
import pandas as pd

import defecteval as de


def corpus(rows: int) -> de.Corpus:
    """32 releases with about so many modules in all."""
    return de.simulate(n_modules=rows // 32, seed=1)


def write_corpus(rows: int, path: Path) -> Path:
    tables = [
        r.frame().assign(bug=r.defects, project=r.project, version=r.version, date=r.date)
        for r in corpus(rows)
    ]
    pd.concat(tables).to_csv(path, index=False)
    return path


def write_predictions(rows: int, path: Path) -> Path:
    rng = np.random.default_rng(0)
    risk = rng.beta(1, 3, rows)
    columns = {
        "file": [f"src/m{n}.java" for n in range(rows)],
        "bug": rng.poisson(risk),
        "loc": rng.integers(1, 900, rows),
    }
    pd.DataFrame({**columns, "a": risk, "b": (risk + rng.random(rows)) / 2}).to_csv(path, index=False)
    return path
