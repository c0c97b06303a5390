import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.spatial.distance import cdist
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

import defecteval as de
from defecteval.data import Training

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
    (home / "notebooks").mkdir(parents=True, exist_ok=True)
    (home / "paper.toml").touch()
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


def simulated(seed, projects=1, rows=300, size_matters=1.0):
    """`true` is each module's real probability, `weak` sees it through noise, and the rest are noise alone."""
    rng = np.random.default_rng(seed)
    n = projects * rows
    size, hidden = rng.normal(size=(2, n))
    risk = size_matters * size + 1.5 * hidden - 1.2
    table = {"project": np.repeat(np.arange(projects), rows), "loc": np.ceil(np.exp(4 + size))}
    table |= {
        "bug": rng.random(n) < expit(risk),
        "true": expit(risk),
        "weak": expit(risk + 3 * rng.normal(size=n)),
    }
    return pd.DataFrame(table | {f"noise{number}": rng.random(n) for number in range(3)})


def dated(folder, first, second, **options):
    (folder / "Dates.csv").write_text(
        f'File;Project;Version;Date\nacme-1.1.csv;Acme;1.1;"{first}"\nACME-1.10;acme;1.10;"{second}"\n'
    )
    return de.load_corpus(folder, **options)


THREE_TECHNIQUES = ["Ma12", "Logistic", "ManualDown"]


def named(names=THREE_TECHNIQUES):
    return {name: de.technique(name) for name in names}


AWKWARD_NAMES = ["<script>", "a_b & 50%", "$x^$", "=1+1", "_hidden"]


def refusal(read, *arguments, **options):
    with pytest.raises(de.InputError) as caught:
        read(*arguments, **options)
    assert len(str(caught.value)) < 600
    return str(caught.value)


def logistic():
    return make_pipeline(StandardScaler(), LogisticRegression(C=5e7, solver="newton-cholesky", tol=1e-10))


def run(technique, train, test):
    technique = de.technique(technique) if isinstance(technique, str) else technique
    technique.fit(train)
    scores = technique.predict(test)
    return scores, scores > technique.threshold_for(scores)


def z(X):
    return stats.zscore(X, ddof=1)


TOY = de.Corpus("toy", [release("i", "2008-06-01"), release("j", "2009-06-01"), release("k", "2010-06-01")])


def sides(splits):
    return [" ".join("".join(r.name for r in side) for side in (split.train, split.test)) for split in splits]


def tidy(measure="auc", **values):
    """One evaluation per split and release, two releases per project."""
    rows = [
        (name, "CC", 1, n, f"r{n:02}", f"p{n // 2:02}", value)
        for name, own in values.items()
        for n, value in enumerate(own)
    ]
    return pd.DataFrame(
        rows,
        columns=["technique", "configuration", "window", "split", "test_release", "test_project", measure],
    )


def last_tested(corpus):
    test = [release for release in corpus if release.project == corpus.projects[-1]]
    train = [release for release in corpus if release not in test]
    return de.splits.Splits(
        [de.splits.Split({"configuration": "one", "window": 0, "split": 1}, tuple(train), tuple(test))]
    )


TEST_ROWS = np.array([[2.0, 0, 5], [6, 0, 15]])


def training(*blocks):
    return Training.of([release(f"r{n}", X=X) for n, X in enumerate(blocks)])


def treated(treatment, train, test=TEST_ROWS):
    return treatment.adapt(treatment.prepare(train), test)


def nearest_by_brute_force(points):
    distances = cdist(points, points, "sqeuclidean")
    np.fill_diagonal(distances, np.inf)
    return (distances <= distances.min(axis=1, keepdims=True) * (1 + 1e-12)).any(axis=0)


FITS = []


class Spy(GaussianNB):
    def fit(self, X, y, sample_weight=None):
        FITS.append((X, sample_weight))
        return super().fit(X, y, sample_weight)


def predicted(splits, technique, **options):
    return de.predict(splits, {"t": technique}, on_training=False, n_jobs=1, **options)


def scaled(learner):
    return Pipeline([("scale", StandardScaler()), ("last", learner)])


def from_r(name, case):
    """The rows of a simulated case in tests/reference/r_NAME.csv."""
    table = pd.read_csv(ROOT / "tests" / "reference" / f"r_{name}.csv")
    return table[table.case == case].drop(columns="case").dropna(axis=1, how="all").reset_index(drop=True)


def r_case(case):
    """The metrics and labels that R was given, and its leave-one-out scores."""
    modules = from_r("modules", case)
    return modules.drop(columns="bug"), modules.bug, from_r("scores", case)
