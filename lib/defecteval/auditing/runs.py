"""Turn a file's scores into predictions: one run per model, release, seed and fold."""

import numpy as np
import pandas as pd

from defecteval.errors import InputError
from defecteval.experiment.predictions import Predictions, Run
from defecteval.metrics import Scored, from_logits, rankings
from defecteval.reading.predictions import ScoreFile
from defecteval.splits.buckets import Calendar

KEYS = ["test_project", "test_release", "training_set", "seed", "fold"]
LEAST_FOLD = 10  # smaller folds, as in leave-one-out, cannot be measured alone
RANKINGS = {"ManualDown": rankings.manual_down, "ManualUp": rankings.manual_up, "ONE": rankings.one}
# Under these names the baselines cannot be mistaken for a file's own models.
SIZE_ONLY = {name: f"{name} (size only)" for name in RANKINGS}
CHANCE = "Chance (no model)"
PROBABILITIES = ("probability", "percent", "logit")
SCORED_AS = {**dict.fromkeys(PROBABILITIES, "probabilities"), "answers": "counts"}


def as_predictions(
    file: ScoreFile, threshold: float | None, pool: bool, bucket: str
) -> tuple[Predictions, list[str]]:
    """The predictions, and notes on how the rows were divided."""
    any_threshold_fits = not {"ranking", "counts"}.isdisjoint(file.kinds.values())
    if threshold is not None and not 0 <= threshold <= 1 and not any_threshold_fits:
        raise InputError(f"threshold is a probability and must lie in [0, 1], got {threshold!r}.")
    tables, notes = dict(file.models), []
    dates = [rows.date.min() for rows in tables.values() if "date" in rows and rows.date.notna().any()]
    if dates and not {"test_release", "line"} & file.columns and not pool:
        calendar = Calendar(bucket, min(dates))
        tables = {
            name: rows.assign(test_release=calendar.names(rows.date.to_numpy()))
            for name, rows in tables.items()
        }
        notes.append(
            f"There is no release column, so each period of {bucket} counts as a release (--bucket, --pool)."
        )
    first = next(iter(tables.values()))
    by = [key for key in (["seed"] if pool else [*KEYS, "file"]) if key in first]
    if "fold" in by and "training_set" not in by:
        if any(rows.groupby(by, observed=True).size().median() < LEAST_FOLD for rows in tables.values()):
            by.remove("fold")
            notes.append("The folds are too small to measure alone, so each release's folds are pooled.")
        elif "id" in first and (folds := _disjoint_folds(first, by)) < first.fold.nunique():
            # Resamples that score the same modules again are other training sets, and no new evidence.
            tables = {
                name: rows.assign(training_set=rows.fold, fold=rows.fold.cat.codes % folds)
                for name, rows in tables.items()
            }
            by.append("training_set")

    labels, runs = [], []
    for name, rows in tables.items():
        columns = {column: rows[column].to_numpy() for column in rows.select_dtypes(exclude="category")}
        for values, at in (rows.groupby(by, observed=True).indices if by else {(): slice(None)}).items():
            key = dict(zip(by, values if isinstance(values, tuple) else [values], strict=True))
            if "file" in key:  # lines are ranked within their file, which so takes the place of a release
                key["test_release"] = f"{key.get('test_release', '')} {key.pop('file')}".strip()
            labels.append({"technique": name, "test_project": "", "test_release": "", **key})
            own_rows = {column: own[at] for column, own in columns.items()}
            runs.append(_run(own_rows, file.kinds[name], threshold))
    return Predictions(pd.DataFrame(labels), runs, np.arange(len(runs))), notes


def baselines_for(predictions: Predictions, model: str, by_size: bool) -> Predictions:
    """Chance, and the rankings by size, on the rows that a model scored."""
    own = predictions.evaluations[predictions.evaluations.technique == model]
    scorers = {SIZE_ONLY[name]: rank for name, rank in RANKINGS.items() if by_size}
    runs = []
    for run in (predictions.runs[at] for at in own.index):
        y, size = run.scored.y, run.scored.size
        runs.append(run._replace(scored=Scored(y, np.zeros(len(y)), size, None, "unknown")))
        runs += [
            run._replace(scored=Scored(y, rank(size), size, kind="ranking")) for rank in scorers.values()
        ]
    table = own.loc[own.index.repeat(1 + len(scorers))].assign(technique=[CHANCE, *scorers] * len(own))
    return Predictions(table.reset_index(drop=True), runs, np.arange(len(runs)))


def _disjoint_folds(rows: pd.DataFrame, by: list[str]) -> int:
    """How many folds it takes to score each module once."""
    again = rows.duplicated([*set(by) - {"fold"}, "line" if "line" in rows else "id"])
    return max(1, round(rows.fold.nunique() * (1 - again.mean())))


def _run(rows: dict[str, np.ndarray], kind: str, threshold: float | None) -> Run:
    own = rows["threshold"][0] if "threshold" in rows else None
    if kind == "ranking":  # it has no natural threshold, so it is cut only where its maker or the user says
        threshold = threshold if own is None else own
    elif threshold is None or kind == "unknown":
        threshold = None if kind == "unknown" else 0.5 if own is None else own
    score = rows["score"]
    if kind in ("logit", "percent"):
        score = from_logits(score) if kind == "logit" else score / 100
    size, kind = rows.get("size"), SCORED_AS.get(kind, kind)
    if "line" in rows:  # lines are alike in size, and are read in the order of their scores
        size, kind = np.ones(len(score)), "ranking"
    scored = Scored(rows["defects"], score, size, threshold, kind, order=rows.get("risk"))
    date = pd.Timestamp(np.fmax.reduce(rows["date"])) if "date" in rows else None
    return Run(scored, rows.get("module"), date)
