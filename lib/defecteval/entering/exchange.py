"""Tasks as files for any program, and its scores back as predictions."""

import os
import shutil
import warnings
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from defecteval import files
from defecteval.data import Predictions, Release, Run
from defecteval.errors import InputError, few
from defecteval.escaping import to_csv
from defecteval.experiment.plan import Part, Plan
from defecteval.interface import BaseTechnique
from defecteval.metrics import Scored
from defecteval.metrics.scored import KINDS
from defecteval.reading.formats import read_table
from defecteval.reading.numbers import Numbers
from defecteval.splits import Splits
from defecteval.terminal import notice, progress

Folder = str | os.PathLike[str]
SCORES = ".scores.csv"
# What `read_scores` needs to judge the scores. No task's folder holds any of it.
TRUTH, EVALUATIONS, SKIPPED = (f".{name}.parquet" for name in ("truth", "evaluations", "skipped"))
NO_METRICS = ("id", "project", "release", "module", "date", "defects", "known")


def export(splits: Splits, folder: Folder) -> None:
    """Write each distinct training set as a task: `train.csv` with its labels, and `test.csv` without.

    The label is in `defects`, as it was known at the moment of training. `metrics.txt` names the metrics, and
    `tasks.csv` lists the tasks. Any program may then add `<model>.scores.csv` to each task, for `read_scores`.

    Parameters
    ----------
    splits : Splits
        From `defecteval.splits`, or a benchmark's.
    folder : str or path
        A new or empty folder.
    """
    folder = Path(folder)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(
            f"{folder} is no empty folder. Choose a new one, so that no old scores meet new tasks."
        )
    if not len(splits):
        raise InputError("There are no splits to export. Their `skipped` says why.")
    plan = Plan(splits)
    metrics = splits[0].train[0].metrics
    sizes = {release.name: len(release) for release in plan.releases.values()}
    if clash := [name for name in metrics if name in NO_METRICS]:
        raise InputError(f"A metric cannot be called {few(clash)} in a task's files. Rename it.")
    first_id = dict(zip(sizes, np.cumsum([1, *sizes.values()]), strict=False))

    def ids(part: Part) -> np.ndarray:
        release = plan.releases[part.checksum]
        return np.asarray(part.pick(first_id[release.name] + np.arange(len(release))))

    @cache
    def text(part: Part, labels: tuple[str, ...]) -> tuple[bytes, bytes]:
        """The header and the rows. Tasks overlap, so each part is turned into text once."""
        table = _rows(part.cut_from(plan.releases), ids(part), labels)
        return to_csv(table[:0]).encode(), to_csv(table, header=False).encode()

    tasks = [f"task-{number:0{len(str(len(plan.fits)))}}" for number in range(1, len(plan.fits) + 1)]
    contents = {}
    for task, fit in zip(tasks, plan.fits, strict=True):
        labels = ("defects",) if fit.moment is None else ("defects", "known")
        for name, parts, own in (("train.csv", fit.train, labels), ("test.csv", fit.tests, ())):
            contents[folder / task / name] = [text(parts[0], own)[0], *(text(part, own)[1] for part in parts)]
    n_bytes = sum(len(piece) for pieces in contents.values() for piece in pieces)
    if n_bytes > shutil.disk_usage(next(each for each in folder.absolute().parents if each.exists())).free:
        raise InputError(f"The tasks need {n_bytes / 1e6:,.0f} MB, more than is free. Choose fewer splits.")
    notice(f"Writing {len(tasks):,} tasks, {n_bytes / 1e6:,.1f} MB in all, to {folder}.")
    with progress(len(contents), "Writing", "file") as bar:
        for path, pieces in contents.items():
            files.write(path, b"".join(pieces))
            bar.update()

    couples = [(task, part) for task, fit in zip(tasks, plan.fits, strict=True) for part in fit.tests]
    evaluations = plan.evaluations.assign(couple=plan.couple, task=[couples[at][0] for at in plan.couple])
    moments = {task: fit.moment for task, fit in zip(tasks, plan.fits, strict=True)}
    listed = evaluations.drop_duplicates("task")[["task", "training_set", "train_modules", "train_defective"]]
    files.write(folder / "tasks.csv", to_csv(listed.assign(moment=listed.task.map(moments))))
    files.write(folder / "metrics.txt", "".join(f"{name}\n" for name in metrics))
    files.write(folder / EVALUATIONS, evaluations.to_parquet())
    files.write(folder / SKIPPED, splits.skipped.astype("string").to_parquet())
    truth = (
        _truth(plan, part, ids(part)).assign(task=task, couple=at) for at, (task, part) in enumerate(couples)
    )
    # This comes last, since it marks a whole export.
    files.write(folder / TRUTH, pd.concat(truth, ignore_index=True).to_parquet())


def _rows(release: Release, ids: np.ndarray, labels: tuple[str, ...]) -> pd.DataFrame:
    about = {
        "project": release.project,
        "release": release.name,
        "module": release.modules,
        "date": release.dates,
    }
    table = pd.DataFrame({"id": ids, **about}).join(pd.DataFrame(release.X, columns=release.metrics))
    if "defects" in labels:
        table["defects"] = pd.to_numeric(release.defects, downcast="integer")
    if "known" in labels:  # the date of a later fix would give its label away
        table["known"] = pd.Series(release.known).where(release.y)
    return table


def _truth(plan: Plan, part: Part, ids: np.ndarray) -> pd.DataFrame:
    release = plan.releases[part.checksum]
    size = np.nan if release.size is None else part.pick(release.size)
    columns = {
        "module": part.pick(release.ids).astype(str),
        "defects": part.pick(release.defects),
        "size": size,
    }
    return pd.DataFrame({"id": ids, **columns, "date": pd.Timestamp(release.date)})


def read_scores(folder: Folder, kind: str | Mapping[str, str] = "probabilities") -> Predictions:
    """The scores that other programs have added to exported tasks, as if `predict` had fitted their models.

    Each task needs a file `<model>.scores.csv` with the `id` and `score` of each row of its `test.csv`, in any order.
    For several seeds add a column `seed`.

    Parameters
    ----------
    folder : str or path
        From `export`.
    kind : str or dict, default="probabilities"
        What the scores are, or that by model: "probabilities", "counts" of defects, "margins" or a "ranking".

    Returns
    -------
    Predictions
        For `measure`, or a benchmark's `enter`.
    """
    folder = Path(folder)
    if not (folder / TRUTH).is_file():
        raise InputError(
            f"{folder} lacks the hidden file {TRUTH}. Give the whole folder that `export` wrote."
        )
    truth, evaluations = pd.read_parquet(folder / TRUTH), pd.read_parquet(folder / EVALUATIONS)
    models = sorted({path.name.removesuffix(SCORES) for path in folder.glob(f"*/[!.]*{SCORES}")})
    if not models:
        raise InputError(f"No task in {folder} has scores. Add <model>{SCORES} to each, with id and score.")
    tasks, tables, runs = dict(list(truth.groupby("task"))), [], list[Run]()
    for model in models:
        if (own_kind := kind if isinstance(kind, str) else kind.get(model, "probabilities")) not in KINDS:
            raise InputError(f"kind must be one of {', '.join(KINDS)}; got {own_kind!r}.")
        if absent := [task for task in tasks if not (folder / task / f"{model}{SCORES}").is_file()]:
            raise InputError(f"{model}{SCORES} is missing from {few(absent)}.")
        scores = pd.concat(_scores(folder / task / f"{model}{SCORES}", own) for task, own in tasks.items())
        if scores.isna().any(axis=None):
            raise InputError(
                f"The seeds of {model} differ in {few(truth.task[scores.isna().any(axis=1)].unique())}."
            )
        if own_kind == "probabilities" and not ((scores >= 0) & (scores <= 1)).all(axis=None):
            raise InputError(
                f"{model} gives no probabilities. Set kind= (--kind): margins for logits, counts or ranking."
            )
        for seed, own in scores.items():
            tables.append(
                evaluations.assign(couple=evaluations.couple + len(runs), technique=model, seed=seed)
            )
            runs += (new := [_run(rows, own_kind) for _, rows in truth.assign(score=own).groupby("couple")])
            if (auc := np.mean([run.scored.curve.auc for run in new])) < 0.4:
                warnings.warn(
                    f"{model} has an AUC of {auc:.2f}. Does it score the clean class?", stacklevel=2
                )
    table = pd.concat(tables, ignore_index=True)
    labels = table[["technique", "seed", *evaluations.columns.drop(["couple", "task"])]]
    return Predictions(labels, runs, table.couple.to_numpy(), pd.read_parquet(folder / SKIPPED))


def _scores(path: Path, truth: pd.DataFrame) -> pd.DataFrame:
    """A column per seed, with a row for each of the task's rows in `truth`."""
    table = replace(read_table(path), source=str(path))  # each task has a file of this name
    names = ["id", "score", *(["seed"] if table.called("seed") else [])]
    columns = Numbers(table).read_all([table.named(name) for name in names])
    given = pd.DataFrame({"seed": 0} | dict(zip(names, columns, strict=True)))
    for name in names:
        if given[name].isna().any():
            raise table.error(given[name].isna().argmax(), table.named(name), "the value is missing.")
    module = dict(zip(truth.id, truth.module, strict=True))
    for seed, ids in given.groupby("seed").id:
        problems = {
            "repeats": ids[ids.duplicated()],
            "has ids that test.csv lacks:": ids[~ids.isin(truth.id)],
            "has no score for": truth.id[~truth.id.isin(ids)],
        }
        for problem, odd in problems.items():
            if len(odd):
                rows = few(
                    (f"{each:.0f} ({module[each]})" if each in module else f"{each:.15g}" for each in odd), 5
                )
                raise InputError(f"{path}{f', seed {seed:g},' * ('seed' in names)} {problem} {rows}.")
    wide = given.pivot(index="id", columns="seed", values="score").rename(columns=int)
    return wide.loc[truth.id].set_axis(truth.index)


def _run(rows: pd.DataFrame, kind: str) -> Run:
    usual, score = BaseTechnique(), rows.score.to_numpy()
    usual.kind, size = kind, None if rows["size"].isna().all() else rows["size"].to_numpy()
    scored = Scored(rows.defects.to_numpy(), score, size, usual.threshold_for(score), kind)
    return Run(scored, rows.module.to_numpy(), None if pd.isna(date := rows.date.iloc[0]) else date)
