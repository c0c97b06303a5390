"""Turn a file's scores into predictions: one run per model, release, seed and fold."""

from dataclasses import replace

import numpy as np
import pandas as pd

from defecteval.data import Run
from defecteval.data.calendar import Calendar
from defecteval.errors import InputError, few
from defecteval.metrics import Scored
from defecteval.metrics.inputs import from_logits

KEYS = ["test_project", "test_release", "training_set", "seed", "fold"]
LEAST_FOLD = 10  # smaller folds, as in leave-one-out, cannot be measured alone
SCORED_AS = {**dict.fromkeys(("probability", "percent", "logit"), "probabilities"), "answers": "counts"}
Models = dict[str, pd.DataFrame]


def on_shared_rows(models: Models, notes: list[str]) -> tuple[Models, bool]:
    """Each model's rows that all the others scored too, with any seed and in any fold, and in one order; and whether
    there are ids to tell those by. Without, the models must have as many rows as each other."""
    rows = pd.concat(models.values())
    labels = [key for key in ("model", *KEYS, "file", "module") if key in rows]
    if not (paired := "module" in rows and not rows.duplicated(labels).any()):
        models = {name: own.drop(columns="module", errors="ignore") for name, own in models.items()}
        rows = rows.drop(columns="module", errors="ignore")
        sizes = rows.groupby(labels[: -1 if labels[-1] == "module" else None], observed=True).size()
        if (
            sizes.groupby([np.zeros(len(sizes)), *(k for k in sizes.index.names[1:] if k != "seed")])
            .nunique()
            .max()
            > 1
        ):
            raise InputError(
                "The models have different numbers of rows. Name each row's own id with --module (module=)."
            )
    keys = [key for key in (*KEYS[:3], "file", "module") if key in rows]
    row = rows.groupby(keys, observed=True).ngroup().to_numpy() if keys else np.zeros(len(rows), int)
    model = np.repeat(np.arange(len(models)), [len(own) for own in models.values()])
    is_scored = np.zeros((len(models), row.max() + 1), bool)
    is_scored[model, row] = True
    if not (is_shared := np.asarray(is_scored.all(axis=0))).any():
        raise InputError(
            f"No row is scored by all of {few(models)}, so they cannot be compared. Audit them apart."
        )
    if "module" in keys and (rows.defects > 0).groupby(row).nunique().max() > 1:
        raise InputError(
            "The file gives different truths for the same module. Check the ids (--module) and releases."
        )
    if not is_shared.all():
        lacking = [name for name, own in zip(models, is_scored, strict=True) if not own.all()]
        unit = "rows" if "module" in keys else "releases"
        notes.append(
            f"Only the {is_shared.sum():,} of {len(is_shared):,} {unit} that every model scored are used. "
            f"Some are missing for {few(lacking)}."
        )
    kept = [row[model == at] for at in range(len(models))]
    return {
        name: own.take(np.flatnonzero(is_shared[ids])[ids[is_shared[ids]].argsort(kind="stable")])
        for (name, own), ids in zip(models.items(), kept, strict=True)
    }, paired


def in_periods(models: Models, bucket: str, notes: list[str]) -> Models:
    calendar = Calendar(bucket, min(rows.date.min() for rows in models.values() if rows.date.notna().any()))
    notes.append(
        f"There is no release column, so each period of {bucket} counts as a release (--bucket, --pool)."
    )
    return {
        name: rows.assign(test_release=calendar.names(rows.date.to_numpy())) for name, rows in models.items()
    }


def as_runs(
    models: Models,
    kinds: dict[str, str],
    turned: list[str],
    threshold: float | None,
    pool: bool,
    notes: list[str],
) -> tuple[pd.DataFrame, list[Run]]:
    """Each run's labels, and the runs."""
    first = next(iter(models.values()))
    by = [key for key in (["seed"] if pool else [*KEYS, "file"]) if key in first]
    if "fold" in by and "training_set" not in by:
        if any(rows.groupby(by, observed=True).size().median() < LEAST_FOLD for rows in models.values()):
            by.remove("fold")
            notes.append("The folds are too small to measure alone, so each release's folds are pooled.")
        elif (folds := _disjoint_folds(first, by)) < first.fold.nunique():
            # Resamples that score the same modules again are other training sets, and no new evidence.
            models = {
                name: rows.assign(training_set=rows.fold, fold=rows.fold.cat.codes % folds)
                for name, rows in models.items()
            }
            by.append("training_set")
            if "id" not in first:
                notes.append(
                    "Folds that look alike count as repeats. A column of ids (--module) would settle it."
                )

    labels, runs = [], []
    for name, rows in models.items():
        columns = {column: rows[column].to_numpy() for column in rows.select_dtypes(exclude="category")}
        for values, at in (rows.groupby(by, observed=True).indices if by else {(): slice(None)}).items():
            key = dict(zip(by, values if isinstance(values, tuple) else [values], strict=True))
            if "file" in key:  # lines are ranked within their file, which so takes the place of a release
                key["test_release"] = f"{key.get('test_release', '')} {key.pop('file')}".strip()
            labels.append({"technique": name, "test_project": "", "test_release": "", **key})
            runs.append(
                _run(
                    {column: own[at] for column, own in columns.items()},
                    kinds[name],
                    name in turned,
                    threshold,
                )
            )
    return pd.DataFrame(labels), runs


def _disjoint_folds(rows: pd.DataFrame, by: list[str]) -> int:
    """How many folds it takes to score each module once."""
    if "id" in rows:
        again = rows.duplicated([*set(by) - {"fold"}, "line" if "line" in rows else "id"])
    else:
        again = _hold_the_same_modules(rows, by)
    return max(1, round(rows.fold.nunique() * (1 - again.mean())))


def _hold_the_same_modules(rows: pd.DataFrame, by: list[str]) -> pd.Series:
    """For each fold, whether it seems to repeat an earlier one, where there are no ids to tell by."""
    keys, others = [rows[key] for key in by], [key for key in by if key != "fold"]
    facts = pd.util.hash_pandas_object(rows.filter(["defects", "size"]), index=False)
    folds = facts.groupby(keys, observed=True).sum().rename("content").reset_index()
    again = folds.duplicated([*others, "content"])
    are_all_alike = again.equals(folds.assign(content=0).duplicated([*others, "content"]))
    if are_all_alike or ("size" in rows and rows["size"].nunique() > 1):
        return again
    # Some stratified folds have equal counts too. So the order must agree as well, and not be merely sorted.
    truths = (rows.defects > 0).groupby(keys, observed=True).agg(tuple).reset_index(drop=True)
    is_mixed = truths.map(lambda y: np.count_nonzero(np.diff(y)) > 3)
    return folds.assign(content=truths).duplicated([*others, "content"]) & is_mixed


def _run(rows: dict[str, np.ndarray], kind: str, is_turned: bool, threshold: float | None) -> Run:
    score, size = rows["score"], rows.get("size")
    if is_turned:
        score = {"probability": 1, "answers": 1, "percent": 100}.get(kind, 0) - score
        threshold = -threshold if threshold is not None and kind == "ranking" else threshold
    if kind in ("logit", "percent"):
        score = from_logits(score) if kind == "logit" else score / 100
    # A ranking has no natural threshold, so it is cut only where its maker or the user says.
    usual = {"ranking": threshold, "unknown": None}.get(kind, 0.5)
    own = rows["threshold"][0] if "threshold" in rows and kind != "unknown" else usual
    scored = Scored(rows["defects"], score, size, own, SCORED_AS.get(kind, kind), order=rows.get("risk"))
    scored = scored.cut_at(threshold)
    if "line" in rows:  # lines are alike in size, and are read in the order of their scores
        scored = replace(scored, size=np.ones(len(score)), kind="ranking")
    date = pd.Timestamp(np.fmax.reduce(rows["date"])) if "date" in rows else None
    # Without ids a row is known only by its place in the file, which no other model shares.
    return Run(scored, rows.get("module", rows["row"]), date, commits=rows.get("commits"))
