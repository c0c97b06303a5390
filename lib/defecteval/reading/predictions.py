"""Read a file of predictions: the truth, and one or more models' scores in wide or long form."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from defecteval.data import Predictions
from defecteval.errors import InputError, few
from defecteval.metrics.scored import KINDS
from defecteval.reading import names, runs
from defecteval.reading.formats import Source
from defecteval.reading.labels import holds_shares
from defecteval.reading.options import open_file
from defecteval.reading.reader import Reading
from defecteval.reading.score_columns import ScoreColumns
from defecteval.reading.table import Table

DECLARED = ("probability", "percent", "logit", "ranking")


@dataclass(repr=False, kw_only=True)
class ScoreFile(Predictions):
    """Predictions, with what the reader found in their file.

    Attributes
    ----------
    evaluations, runs, run_of, skipped
        As in `de.data.Predictions`.
    source : str
        The file's name.
    kinds : dict
        What each model's scores were in the file: "probability", "percent", "logit", "margins", "counts", "ranking",
        "answers" of 0 and 1, or "unknown".
    columns : dict
        The name of the column in each role that the file has, such as "label", "size", "seed" or "line".
    paired : bool
        Whether the models are known to score the same modules.
    notes : list of str
        How the file was read.
    """

    source: str
    kinds: dict[str, str]
    columns: dict[str, str]
    paired: bool
    notes: list[str]


def read_predictions(
    source: Source,
    *,
    score: Sequence[str] = (),
    model: str | None = None,
    line: str | None = None,
    scores: str | None = None,
    threshold: float | None = None,
    pool: bool = False,
    bucket: str = "6M",
    **options: Any,
) -> ScoreFile:
    """Read the scores that any tool has given, for `measure`. Only the rows that all models scored are kept.

    Parameters
    ----------
    source : str, path or DataFrame
        A file or DataFrame with the truth, and either a column of scores per model or a column that names the model
        beside one of scores.
    score, model, line
        The columns of scores, of models and of line numbers, if the reader does not find them.
    scores : str, optional
        Says that the scores are "logit", "percent" or a "ranking".
    threshold : float, optional
        A module is flagged above this probability. By default it is 0.5, or the threshold that `evaluate` stored with
        the scores. A ranking from another tool has no default, and takes one on its own scale.
    pool : bool, default=False
        Measure all releases together instead of each alone.
    bucket : str, default="6M"
        The period that stands for a release, where there are dates but no releases.
    **options
        How to read the file, such as `label=`; see `defecteval.reading.Options`.
    """
    source_name, models, kinds, columns, notes = _read(source, options, score, model, line, scores)
    first = next(iter(models.values()))
    if (
        "date" in first
        and not {"test_release", "line"} & set(first)
        and first.date.notna().any()
        and not pool
    ):
        models = runs.in_periods(models, bucket, notes)
    keys = [key for key in (*runs.KEYS, "file", "module") if key in first]
    paired = "model" not in columns or (
        "module" in first and not any(m.duplicated(keys).any() for m in models.values())
    )
    if "model" in columns and len(models) > 1:
        models = {
            name: rows if paired else rows.drop(columns="module", errors="ignore")
            for name, rows in models.items()
        }
        models = runs.on_shared_rows(models, notes)
    labels, each = runs.as_runs(models, kinds, threshold, pool, notes)
    found: dict[str, Any] = {"kinds": kinds, "columns": columns, "paired": paired, "notes": notes}
    return ScoreFile(labels, each, np.arange(len(each)), source=source_name, **found)


def _read(
    source: Source,
    given: dict[str, Any],
    score: Sequence[str],
    model: str | None,
    line: str | None,
    declared: str | None,
) -> tuple[str, runs.Models, dict[str, str], dict[str, str], list[str]]:
    table, options = open_file(source, given)
    table, notes = _test_rows(table)
    kind = table.find(None, ["kind"])
    is_ours = kind is not None and set(table.distinct(kind)[1]) <= set(KINDS)  # as `evaluate` writes them
    if is_ours and table.matching(["size"]):
        options = replace(options, label="defects", size="size")
    reading = Reading(table, options)
    table = reading.table
    chosen = [table.named(name) for name in ([score] if isinstance(score, str) else score)]
    if reading.label in chosen:
        raise InputError(f"{reading.name(reading.label)!r} is the truth, so it cannot also be a score.")
    roles = _roles(reading, chosen, model, line)
    if is_ours:
        roles |= {role: table.named(role) for role in ("kind", "threshold") if table.matching([role])}
    shared = pd.DataFrame({role: _values(reading, role, column) for role, column in roles.items()})
    shared["defects"] = reading.defects
    _refuse_repeated_modules(table.source, shared)
    shared["row"] = np.arange(len(table))
    if reading.size and "line" not in shared:
        shared["size"] = _complete(reading, reading.size[0], reading.sizes())

    taken = {reading.label, *reading.size, *roles.values()}
    free = [column for column in range(len(table.names)) if column not in taken]
    risk = [
        c
        for c in table.matching(["risk"])
        if "model" in shared and c not in chosen and reading.numbers.is_numeric(c)
    ]
    if risk and (chosen or table.find(None, names.SCORE) != risk[0]):
        shared["risk"] = _complete(reading, risk[0])
        free.remove(risk[0])
    found = ScoreColumns(reading, free, chosen)
    columns = list(found.scores)
    if "model" in shared:
        columns = [c for c in columns if not np.isin(found.scores[c], (0, 1)).all()] or columns
        usual = [column for column in table.matching(names.SCORE) if column in columns and not chosen]
        if len(columns := usual[:1] or columns) > 1:
            listed = few(table.names[column] for column in columns)
            raise InputError(
                f"{table.source} has a model column, so name its one score among {listed} with score= (--score)."
            )
    if twice := [name for name in (table.names[c] for c in columns) if table.names.count(name) > 1]:
        raise InputError(f"{table.source} has two columns called {twice[0]!r}. Rename one.")
    scores = {table.names[column]: _complete(reading, column, found.scores[column]) for column in columns}

    if "model" in shared:
        (shared["score"],) = scores.values()
        if "id" in shared:
            shared["module"] = shared.get("line", shared.id)
        models = dict(list(shared.groupby("model", observed=True, sort=False)))
    else:
        models = {name: shared.assign(score=own) for name, own in scores.items()}
    kinds = _kinds(models, declared)
    if not declared:
        kinds |= {
            name: "logit"
            for c in found.logits
            for name in (models if "model" in shared else [table.names[c]])
        }
    notes, used = notes + found.notes, found.used - found.scores.keys() | set(columns)
    for column in (column for column in free if column not in used):
        _refuse_stacked(reading, column, shared)
    if unused := [table.names[column] for column in free if column not in used and table.names[column]]:
        notes.append(
            f"Not used: {few(unused)}. Give a column its role with --score, --model, --project or --version."
        )
    named = {role: table.names[column] for role, column in (roles | {"label": reading.label}).items()}
    named |= {"size": str(reading.size_name)} if "size" in shared else {}
    return table.source, models, kinds, named, notes


def _test_rows(table: Table) -> tuple[Table, list[str]]:
    """Scores of training rows flatter a model, so where a column tells them apart only the test rows are kept."""
    for column in table.matching(
        ["split", "set", "subset", "partition", "phase", "stage", "dataset", "type"]
    ):
        codes, texts = table.distinct(column)
        is_test, is_train = ([text.lower().startswith(word) for text in texts] for word in ("test", "train"))
        if any(is_train) and 1 < len(texts) <= 3:
            rows = np.flatnonzero(np.array(is_test if any(is_test) else np.logical_not(is_train))[codes])
            note = f"Only the {len(rows):,} rows that {table.names[column]} marks as held out are audited."
            return table.take(rows).without([table.names[column]]), [note]
    return table, []


def _roles(reading: Reading, chosen: list[int], model: str | None, line: str | None) -> dict[str, int]:
    table = reading.table
    roles = {
        "test_project": reading.project,
        "test_release": reading.version,
        "date": reading.date,
        "id": reading.module,
        "seed": table.find(None, names.SEED),
        "fold": table.find(None, names.FOLD),
        "training_set": table.find(None, ["trainingset"]),
        "model": table.named(model) if model else _model_column(reading, chosen),
    }
    first_id = "" if roles["id"] is None else table.text(roles["id"])[0].as_py() or ""
    # R's tidymodels calls its resamples "id".
    if re.fullmatch(r"(Fold|Repeat|Bootstrap|Resample)\d+", first_id):
        inner = table.find(None, ["id2"])
        roles |= {"fold": roles["id"]} if inner is None else {"seed": roles["id"], "fold": inner}
        roles["id"] = None
    if roles["id"] is None:  # caret and tidymodels number the data's rows
        roles["id"] = table.find(None, ["rowindex", "row"])
    if roles["id"] == roles["model"]:
        roles["id"] = None
    if (lines := table.find(line, names.LINE)) is not None:
        file = reading.module if reading.options.module else table.find(None, names.FILE)
        file = roles["id"] if file is None else file
        if (
            file is not None
            and 3 * len(table.columns[file].unique()) <= len(table)
            and _lines_share_files(reading, file, lines)
        ):
            roles |= {"id": file, "file": file, "line": lines}
        elif line:
            raise InputError(
                f"{table.source} needs a column that names each line's file: module= (--module)."
            )
    return {role: column for role, column in roles.items() if column is not None}


def _lines_share_files(reading: Reading, file: int, line: int) -> bool:
    """A column called "line" may also give one line for each module, such as where it starts."""
    codes = pd.DataFrame(
        {role: reading.table.codes(column) for role, column in (("file", file), ("line", line))}
    )
    return bool(codes.groupby("file").line.nunique().mean() >= 3)


def _kinds(models: dict[str, pd.DataFrame], declared: str | None) -> dict[str, str]:
    """`declared` is about the models whose scores leave [0, 1], or about all if none does."""
    if declared not in (None, *DECLARED):
        raise InputError(f"scores must be one of {', '.join(DECLARED)}; got {declared!r}.")
    if not declared and all("kind" in rows for rows in models.values()):
        return {
            name: rows.kind.iloc[0].replace("probabilities", "probability") for name, rows in models.items()
        }
    outside = [name for name, rows in models.items() if rows.score.min() < 0 or rows.score.max() > 1]
    if outside and declared == "probability":
        raise InputError(
            f"The scores of {outside[0]!r} leave [0, 1], so they are no probabilities. Choose percent, "
            "logit or ranking."
        )
    if declared == "percent" and not all(models[name].score.between(0, 100).all() for name in outside):
        raise InputError("Percentages must lie between 0 and 100. Choose logit or ranking.")
    meant = outside or (list(models) if declared not in (None, "probability") else [])
    inside = {
        name: "probability" if ((rows.score > 0) & (rows.score < 1)).any() else "answers"
        for name, rows in models.items()
    }
    return inside | dict.fromkeys(meant, declared or "unknown")


def _values(reading: Reading, role: str, column: int) -> Any:
    match role:
        case "threshold":
            return _complete(reading, column)
        case "date":
            return reading.dates
        case "id" | "line":
            return reading.table.codes(column)
        case "file":  # unlike a project's, a file's name may differ from another's by its letter case alone
            return pd.Categorical.from_codes(*reading.table.distinct(column))
    return reading.table.groups(column, required=role != "test_release")


def _model_column(reading: Reading, chosen: list[int]) -> int | None:
    """Not a column of scores that happens to be called "model", nor one of Java methods."""
    table = reading.table
    for column in table.matching(names.MODEL):
        is_scores = column in chosen or (
            reading.numbers.is_numeric(column) and holds_shares(reading.numbers, column)
        )
        if not is_scores and 2 * len(table.columns[column].unique()) <= len(table):
            return column
    return None


def _refuse_repeated_modules(source: str, shared: pd.DataFrame) -> None:
    if (
        "id" in shared
        and shared.id.max() < len(shared) / 2
        and shared.drop(columns="defects").duplicated(keep=False).mean() > 0.9
    ):
        raise InputError(
            f"{source} scores each module more than once. Name the column that tells the rows apart with "
            "model= (--model), project= (--project), version= (--version) or line= (--line), or call it seed or fold."
        )


def _refuse_stacked(reading: Reading, column: int, shared: pd.DataFrame) -> None:
    """Settings or repetitions stacked under a heading that we do not know: each has the same truths again."""
    if "model" in shared or not 1 < len(reading.table.columns[column][:100_000].unique()) <= len(shared) / 20:
        return
    truths = [part.to_numpy() for _, part in shared.defects.groupby(reading.table.codes(column))]
    if truths[0].any() and not truths[0].all() and all(np.array_equal(truths[0], each) for each in truths):
        raise InputError(
            f"{reading.table.source} scores the same modules again for each value of {reading.name(column)!r}. "
            "If those are models, name it with model= (--model); if they are repetitions, call it seed."
        )


def _complete(reading: Reading, column: int, values: np.ndarray | None = None) -> np.ndarray:
    values = reading.numbers.read(column) if values is None else values
    if np.isnan(values).any():
        raise reading.table.error(
            np.isnan(values).argmax(), column, "the value is missing. Fill it in or remove the row."
        )
    return values
