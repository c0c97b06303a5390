import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd

import defecteval as de

ROOT = Path(__file__).parents[1]
COMMAND = [sys.executable, "-m", "defecteval"]


def release(name, date=None, project=None, X=None, defects=None, **more):
    """By default ten modules, five of them defective, of the project that the name begins with."""
    X = np.arange(20.0).reshape(10, 2) if X is None else np.asarray(X, dtype=float)
    defects = np.arange(len(X)) % 2.0 if defects is None else np.asarray(defects, dtype=float)
    metrics = tuple(f"m{column}" for column in range(X.shape[1]))
    return de.Release(
        name, project or name.split("-")[0], metrics, X, defects, date=date and pd.Timestamp(date), **more
    )


def tied_scores(seed):
    """Labels of both classes, and two models' scores with ties and exact zeros and ones."""
    rng = np.random.default_rng(seed)
    n, grain = rng.integers(4, 40), rng.choice([2, 4, 10, 50])
    y = np.append([True, False], rng.random(n - 2) < rng.uniform(0.2, 0.8))
    a = np.round((rng.random(n) + rng.choice([0, 0.3, 1.5]) * (y - 0.5)).clip(0, 1) * grain) / grain
    step = rng.integers(rng.integers(-1, 1), 2, n) * np.where(y, 1, -1)
    return y, a, (np.round(a * grain - step) / grain).clip(0, 1)


def cli(*arguments, cwd=None, check=True):
    done = subprocess.run([*COMMAND, *map(str, arguments)], cwd=cwd, capture_output=True, text=True)
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


def write_notebook(home, name, parameters, *cells):
    """A notebook in the paper at `home`, which this makes a paper if it is none yet."""
    (home / "notebooks" / "studies").mkdir(parents=True, exist_ok=True)
    first = nbformat.v4.new_code_cell(parameters, metadata={"tags": ["parameters"]})
    notebook = nbformat.v4.new_notebook(cells=[first, *map(nbformat.v4.new_code_cell, cells)])
    nbformat.write(notebook, home / "notebooks" / f"{name}.ipynb")


def snapshot(folder):
    """The content of every file that would be committed."""
    paths = (path for part in ("notebooks", "figures", "results") for path in (folder / part).rglob("*"))
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in paths
        if path.is_file() and "__pycache__" not in path.parts
    }
