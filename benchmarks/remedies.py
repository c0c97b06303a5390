"""`defecteval rank` against git's own commands, and DelayCorrected against its plain learner."""

import subprocess
import sys
import tempfile
from functools import partial

import numpy as np
from timing import COMMAND, best_of, cores, report

import defecteval as de
from defecteval.techniques.learner import trained


def fill(folder: str, n_files: int, n_commits: int) -> None:
    """A repository with two commits an hour."""
    rng, stream = np.random.default_rng(0), []
    for number in range(n_commits):
        stream.append(
            f"commit refs/heads/main\ncommitter n <n@example.org> {10**9 + 1800 * number} +0000\ndata 0\n"
        )
        for file in rng.integers(0, n_files, 3) if number else range(n_files):
            text = f"line of commit {number} in file {file}\n" * (1 + file % 200)
            stream.append(f"M 100644 inline src/{file % 50}/{file}.py\ndata {len(text)}\n{text}")
    subprocess.run(["git", "init", "-qb", "main", folder], check=True)
    subprocess.run(
        ["git", "-C", folder, "fast-import", "--quiet"], input="".join(stream).encode(), check=True
    )


def ranking() -> None:
    def seconds(*command: str) -> float:
        return best_of(partial(subprocess.run, command, check=True, capture_output=True))

    with tempfile.TemporaryDirectory() as folder:
        fill(folder, 5000, 20_000)
        since = f"--since={10**9 + 1800 * 20_000 - 182 * 86_400}"
        git = seconds("git", "-C", folder, "log", "--no-merges", "--no-renames", "--name-only", since)
        git += seconds("git", "-C", folder, "grep", "-c", "", "HEAD")
        start = seconds(sys.executable, "-c", "import pandas")
        report(
            "rank",
            "5,000 files, 20,000 commits",
            seconds(COMMAND, "rank", folder),
            "git and start-up",
            git + start,
        )


def correction() -> None:
    split = de.splits.time_aware(de.simulate_commits(n_projects=1, n_commits=30_000))[-1]
    train = de.data.Training.of(split.train, split.moment.to_datetime64())
    for name in ("Logistic", "Forest", "Boosting"):
        plain, ours = (
            best_of(partial(fit_and_score, technique, train))
            for technique in (de.technique(name), de.technique("DelayCorrected", learner=name))
        )
        report("DelayCorrected", f"{name}, {len(train):,} commits", ours, "plain", plain)


def fit_and_score(technique: de.BaseTechnique, train: de.data.Training) -> None:
    trained(technique, train).predict(train.unlabelled().take(slice(1000)))


def main() -> None:
    ranking()
    with cores(1):
        correction()
