"""Read a file of predictions: the truth, and one or more models' scores in wide or long form."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from defecteval.data import Predictions, Run
from defecteval.errors import InputError, few
from defecteval.metrics.scored import KINDS
from defecteval.reading import names, runs, score_roles
from defecteval.reading.formats import Source
from defecteval.reading.labels import class_named
from defecteval.reading.options import open_file
from defecteval.reading.reader import Reading
from defecteval.reading.score_columns import SCORE_WORDS, ScoreColumns
from defecteval.reading.table import Table

DECLARED = ("probability", "percent", "logit", "ranking")
CLEARLY = 3.3  # standard errors below chance; noise gets there for one model in two thousand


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
    turned : list of str
        The models whose low scores are the risky ones.
    paired : bool
        Whether the models are known to score the same modules.
    notes : list of str
        How the file was read.
    """

    source: str
    kinds: dict[str, str]
    columns: dict[str, str]
    turned: list[str]
    paired: bool
    notes: list[str]


def read_predictions(
    source: Source,
    *,
    score: Sequence[str] = (),
    model: str | None = None,
    line: str | None = None,
    fold: str | None = None,
    scores: str | None = None,
    risky: str | None = None,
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
    score, model, line, fold
        The columns of scores, of models, of line numbers and of folds or repeats, if the reader does not find them.
    scores : str, optional
        Says that the scores are "logit", "percent" or a "ranking".
    risky : str, optional
        Which end of the scores is the risky one: "high", "low", or for single models "rank=low,other=high". Without it,
        scores that are clearly worse than chance are refused.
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
    notes: list[str] = []
    table, settings = open_file(source, options)
    table = score_roles.held_out_rows(table, notes)
    # The scores of `evaluate` say what kind they are.
    is_ours = any(set(table.distinct(column)[1]) <= set(KINDS) for column in table.matching(["kind"]))
    if is_ours and table.matching(["size"]):
        settings = replace(settings, label="defects", size="size")
    reading = Reading(table, settings)
    chosen = [reading.table.named(name) for name in ([score] if isinstance(score, str) else score)]
    if reading.label in chosen:
        raise InputError(f"{reading.name(reading.label)!r} is the truth, so it cannot also be a score.")
    roles = score_roles.find_roles(reading, chosen, {"model": model, "line": line, "fold": fold})
    roles |= {
        role: column for role in ("kind", "threshold") if is_ours for column in reading.table.called(role)
    }
    churn = [
        c
        for c in reading.table.matching(["commits", "comm"])
        if reading.numbers.are_whole(c) and c not in chosen
    ]
    roles |= {"commits": churn[0]} if churn and reading.size else {}
    models, logits = _models(reading, roles, chosen, notes)
    kinds = _kinds(models, scores) | dict.fromkeys([] if scores else logits, "logit")
    ends = dict.fromkeys(models if is_ours else (), "high") | _risky_ends(risky, list(models))
    turned = [name for name, end in ends.items() if end == "low"]

    first = next(iter(models.values()))
    if (
        "date" in first
        and not {"test_release", "line"} & set(first)
        and first.date.notna().any()
        and not pool
    ):
        models = runs.in_periods(models, bucket, notes)
    models, paired = (
        runs.on_shared_rows(models, notes) if "model" in roles and len(models) > 1 else (models, True)
    )
    labels, each = runs.as_runs(models, kinds, turned, threshold, pool, notes)
    _refuse_reversed(reading, labels, each, [name for name in models if name not in ends])
    columns = {role: reading.table.names[column] for role, column in roles.items() if role in first}
    columns |= {"label": reading.table.names[reading.label]} | (
        {"size": str(reading.size_name)} if "size" in first else {}
    )
    found: dict[str, Any] = {
        "kinds": kinds,
        "columns": columns,
        "turned": turned,
        "paired": paired,
        "notes": notes,
    }
    return ScoreFile(labels, each, np.arange(len(each)), source=table.source, **found)


def _models(
    reading: Reading, roles: dict[str, int], chosen: list[int], notes: list[str]
) -> tuple[runs.Models, list[str]]:
    """Each model's rows, with `defects`, `score` and a column per role; and the models whose scores are logits."""
    table = reading.table
    rows = pd.DataFrame(
        {role: _values(reading, role, column) for role, column in roles.items()}
        | {"defects": reading.defects}
    )
    if reading.size and "line" not in rows:
        rows["size"] = _complete(reading, reading.size[0], reading.sizes())
    free = [
        column
        for column in range(len(table.names))
        if column not in {reading.label, *reading.size, *roles.values()}
    ]
    risk = [
        c
        for c in table.matching(["risk"])
        if "model" in rows and c not in chosen and reading.numbers.is_numeric(c)
    ]
    if risk and (chosen or table.find(None, names.SCORE) != risk[0]):
        rows["risk"] = _complete(reading, risk[0])
        free.remove(risk[0])

    found = ScoreColumns(reading, free, chosen, score_roles.group_numbers(rows))
    columns = _the_one_score(table, found, chosen) if "model" in rows else list(found.scores)
    if twice := [name for name in (table.names[c] for c in columns) if table.names.count(name) > 1]:
        raise InputError(f"{table.source} has two columns called {twice[0]!r}. Rename one.")
    scores = {table.names[c] or "score": _complete(reading, c, found.scores[c]) for c in columns}
    unused = [
        c for c in free if c not in columns and c not in found.used - found.scores.keys() and table.names[c]
    ]
    notes += found.notes
    rows = score_roles.each_module_once(
        rows, list(scores.values()), reading, reading.name(roles.get("id")) or "", unused, notes
    )
    rows = rows.assign(row=rows.index)
    if unused:
        listed = few(table.names[column] for column in unused)
        notes.append(
            f"Not used: {listed}. Give a column its role with --score, --model, --project, --version or --fold."
        )
    if "model" not in rows:
        logits = [table.names[column] for column in found.logits]
        return {name: rows.assign(score=own[rows.index]) for name, own in scores.items()}, logits
    rows["score"] = next(iter(scores.values()))[rows.index]
    if "id" in rows:
        rows["module"] = rows.get("line", rows.id)
    models = dict(list(rows.groupby("model", observed=True, sort=False)))
    return models, list(models) if found.logits else []


def _the_one_score(table: Table, found: ScoreColumns, chosen: list[int]) -> list[int]:
    columns = [column for column in found.scores if column not in found.flags] or list(found.scores)
    usual = [column for column in table.matching(names.SCORE) if column in columns and not chosen]
    if len(columns := usual[:1] or columns) > 1:
        listed = few(table.names[column] for column in columns)
        raise InputError(
            f"{table.source} has a model column, so name its one score among {listed} with score= (--score)."
        )
    return columns


def _risky_ends(risky: str | None, models: list[str]) -> dict[str, str]:
    if risky in (None, "high", "low"):
        return dict.fromkeys(models, risky) if risky else {}
    ends = {name: end for name, _, end in (part.strip().rpartition("=") for part in str(risky).split(","))}
    if not (set(ends) <= set(models) and set(ends.values()) <= {"high", "low"}):
        raise InputError(
            f"risky must be high, low, or a list such as NAME=low for some of {few(models)}; got {risky!r}."
        )
    return ends


def _refuse_reversed(reading: Reading, labels: pd.DataFrame, each: list[Run], models: list[str]) -> None:
    """Neither a name nor the truth may turn scores round, so where they look reversed the user must say."""
    odd = []
    once = labels.drop_duplicates([key for key in labels if key not in ("seed", "training_set")])
    for name in models:
        curves = [each[at].scored.curve for at in once.index[once.technique == name]]
        if curves := [curve for curve in curves if curve.has_both_classes]:
            auc = np.mean([curve.auc for curve in curves])
            variances = [(c.n_defective + c.n_clean + 1) / (12 * c.n_defective * c.n_clean) for c in curves]
            names_a_class = bool(names.words(name) & SCORE_WORDS or not name[-1:].isdigit())  # unlike model_0
            is_doubtful = "rank" in names.words(name) or (
                names_a_class and class_named(name, reading.options.defective) == 0
            )
            errors = (0.5 - auc) / np.sqrt(sum(variances)) * len(curves)
            odd += [name] * bool((errors > CLEARLY and auc < 0.45) or (is_doubtful and errors > 1))
    if odd:
        is_all = len(odd) == labels.technique.nunique()
        low, high = (
            end if is_all else shlex.quote(",".join(f"{name}={end}" for name in odd))
            for end in ("low", "high")
        )
        raise InputError(
            f"{reading.table.source}: the order of {few(odd)} looks reversed: it is worse than chance. "
            f"Which end is risky? If low scores are, as with ranks from 1 or the probability of the clean class, "
            f"add --risky {low} (risky=). If high ones are, add --risky {high}."
        )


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
        case "threshold" | "commits":
            return _complete(reading, column)
        case "date":
            return reading.dates
        case "id" | "line":
            return reading.table.codes(column)
        case "file":  # unlike a project's, a file's name may differ from another's by its letter case alone
            return pd.Categorical.from_codes(*reading.table.distinct(column))
    return reading.table.groups(column, required=role != "test_release")


def _complete(reading: Reading, column: int, values: np.ndarray | None = None) -> np.ndarray:
    values = reading.numbers.read(column) if values is None else values
    if np.isnan(values).any():
        raise reading.table.error(
            np.isnan(values).argmax(), column, "the value is missing. Fill it in or remove the row."
        )
    return values
