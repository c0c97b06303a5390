"""Weka and R as running peers. Debian packages: weka, default-jdk, r-cran-randomforest, r-cran-ranger."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

WEKA_JAR = Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar"))


def has_weka() -> bool:
    return WEKA_JAR.exists() and shutil.which("javac") is not None


@contextmanager
def weka() -> Iterator[Callable[..., tuple[float, np.ndarray]]]:
    """Yield `j48(X, y, weights, test)`, which gives the fit's seconds and the test scores from one JVM."""
    command = ["java", "-Xms1g", "-cp", WEKA_JAR, Path(__file__).with_name("J48Peer.java")]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with tempfile.TemporaryDirectory() as folder, subprocess.Popen(command, **pipes) as jvm:

        def save(name: str, X: np.ndarray, y: np.ndarray, weights: np.ndarray | None) -> str:
            rows = np.column_stack([X, y, np.ones(len(X)) if weights is None else weights])
            np.append(X.shape[1], rows).astype(">f8").tofile(Path(folder, name))
            return str(Path(folder, name))

        def j48(
            X: np.ndarray, y: np.ndarray, weights: np.ndarray | None, test: np.ndarray
        ) -> tuple[float, np.ndarray]:
            print(
                save("train", X, y, weights),
                save("test", test, np.zeros(len(test)), None),
                sep="\t",
                file=jvm.stdin,
                flush=True,
            )
            seconds, *scores = map(float, jvm.stdout.readline().split())
            return seconds, np.array(scores)

        yield j48


_FORESTS = """
suppressMessages({library(ranger); library(randomForest)})
d <- read.csv(file("stdin"), header = FALSE); x <- d[, -1]; y <- factor(d[, 1])
best <- function(grow) min(replicate(3, system.time(grow())[["elapsed"]]))
cat(best(function() ranger(x = x, y = y, num.trees = 4300, num.threads = 1, write.forest = FALSE)),
    best(function() randomForest(x, y, ntree = 4300, keep.forest = FALSE)))
"""


def r_forests(X: np.ndarray, y: np.ndarray) -> dict[str, float]:
    """Seconds for one forest of 4,300 trees with out-of-bag scores; empty without R and both packages."""
    if not shutil.which("Rscript"):
        return {}
    rows = "".join(f"{','.join(map(str, row))}\n" for row in np.column_stack([y, X]))
    answer = subprocess.run(["Rscript", "-e", _FORESTS], input=rows, capture_output=True, text=True)
    return dict(zip(["ranger", "randomForest"], map(float, answer.stdout.split()), strict=False))
