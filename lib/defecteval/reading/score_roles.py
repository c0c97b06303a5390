"""What tells the rows of a file of scores apart: their model, release, seed, fold, module and line."""

import re
import shlex

import numpy as np
import pandas as pd

from defecteval.errors import InputError
from defecteval.reading import grouping, names
from defecteval.reading.labels import holds_shares
from defecteval.reading.reader import Reading
from defecteval.reading.table import Table

GROUPS = ["model", "test_project", "test_release", "training_set", "seed", "fold"]
ROLES = ["fold", "model", "version", "project"]  # the options that name them


def held_out_rows(table: Table, notes: list[str]) -> Table:
    """Scores of training rows flatter a model, so where a column tells them apart only the others are kept."""
    for column, cells in enumerate(table.columns):
        if len(cells[:: 1 + len(cells) // 1000].unique()) > 4:
            continue
        codes, texts = table.distinct(column)
        is_train = np.array(
            [bool(re.fullmatch(r"train(ing)?(set|data|\d*)", names.key(text))) for text in texts]
        )
        is_test = np.array(
            [bool(re.fullmatch(r"test(ing)?(set|data|\d*)", names.key(text))) for text in texts]
        )
        if is_train.any() and not is_train.all():
            rows = np.flatnonzero((is_test if is_test.any() else ~is_train)[codes])
            notes.append(
                f"Only the {len(rows):,} rows that {table.names[column]} marks as held out are audited."
            )
            return table.take(rows).without([table.names[column]])
    return table


def find_roles(reading: Reading, scores: list[int], given: dict[str, str | None]) -> dict[str, int]:
    table = reading.table

    def first(role: str, usual: list[str]) -> int | None:
        found = [*table.matching(usual), *table.matching(usual, numbered=True)]
        found = [
            c
            for c in found
            if c not in scores and not (reading.numbers.is_numeric(c) and holds_shares(reading.numbers, c))
        ]
        if role == "model":  # and not a column of Java methods
            found = [column for column in found if 2 * len(table.columns[column].unique()) <= len(table)]
        return table.named(name) if (name := given.get(role)) else next(iter(found), None)

    roles = {"test_project": reading.project, "test_release": reading.version, "date": reading.date}
    usual = {"model": names.MODEL, "seed": names.SEED, "fold": names.FOLD, "training_set": ["trainingset"]}
    roles |= {role: first(role, each) for role, each in usual.items()}
    roles["id"] = None if reading.module in roles.values() else reading.module
    # R's tidymodels calls its resamples "id".
    if roles["id"] is not None and re.match(
        r"(Fold|Repeat|Bootstrap|Resample)\d+$", str(table.text(roles["id"])[0])
    ):
        inner = table.find(None, ["id2"])
        roles |= {"id": None} | (
            {"fold": roles["id"]} if inner is None else {"seed": roles["id"], "fold": inner}
        )
    if roles["id"] is None:  # caret, tidymodels and mlr3 number the data's rows
        roles["id"] = first("id", ["row", "sample", "instance", "example", *names.MODULE[:-1]])
        roles["id"] = (
            None
            if list(roles.values()).count(roles["id"]) > 1 or roles["id"] == reading.label
            else roles["id"]
        )
    if (line := first("line", ["line"])) is not None:
        file = reading.module if reading.options.module else table.find(None, names.FILE)
        file = roles["id"] if file is None else file
        # A column called "line" may also give one line for each module, such as where it starts.
        if file is not None and pd.Series(table.codes(line)).groupby(table.codes(file)).nunique().mean() >= 3:
            roles |= {"id": file, "file": file, "line": line}
        elif given["line"]:
            raise InputError(
                f"{table.source} needs a column that names each line's file: module= (--module)."
            )
    return {role: column for role, column in roles.items() if column is not None}


def each_module_once(
    rows: pd.DataFrame,
    scores: list[np.ndarray],
    reading: Reading,
    id_name: str,
    unused: list[int],
    notes: list[str],
) -> pd.DataFrame:
    """The rows, less mere copies. Modules that are scored again, and unexplained groups of rows, stop the reader."""
    table, y, known = reading.table, rows.defects.to_numpy() > 0, group_numbers(rows, "date")
    module = known * (rows.id.max() + 1) + rows.id.to_numpy() if "id" in rows else np.arange(len(rows))
    if (repeated := grouping.share_repeated(module)) <= 0.2:
        for column in unused:
            _ask_about_groups(reading, column, known, scores[0])
        return rows
    has_one_truth = grouping.determines(module, y)
    if has_one_truth and grouping.share_repeated(module, *scores) == repeated:
        once = rows[~pd.Series(module).duplicated().to_numpy()].drop(
            columns=["file", "line"], errors="ignore"
        )
        notes.append(
            f"Truth and score are the same in all rows of each {id_name}, so the {len(once):,} count once."
        )
        return once
    if "line" in rows and not has_one_truth:
        return rows
    if apart := [column for column in unused if grouping.tells_apart(table.codes(column), module)]:
        raise reading.question(apart[0], "scores each module more than once, by", ROLES)
    if has_one_truth:
        raise InputError(
            f"{table.source} scores each module more than once. Name the column that tells these repeats apart with "
            "--fold, --model, --version or --project; for lines, name their own truth with --label."
        )
    raise InputError(
        f"{table.source} has ids that restart: one {id_name} has both truths. If they only number the rows, add "
        f"--ignore {shlex.quote(id_name)}."
    )


def group_numbers(rows: pd.DataFrame, *more: str) -> np.ndarray:
    """The same number for the rows of one model, release, seed and fold."""
    keys = [np.zeros(len(rows), np.int8), *(role for role in (*GROUPS, *more) if role in rows)]
    return np.asarray(rows.groupby(keys, observed=True, dropna=False).ngroup())


def _ask_about_groups(reading: Reading, column: int, known: np.ndarray, score: np.ndarray) -> None:
    table, y = reading.table, reading.defects > 0
    if (
        not 1
        < len(table.columns[column][:: 1 + len(table) // 100_000].unique())
        <= len(table) / grouping.LEAST_BLOCK
    ):
        return
    if grouping.determines(2 * known + y, codes := table.codes(column)):
        return
    first, *others = (part.to_numpy() for _, part in pd.Series(y).groupby(codes))
    if 0 < first.sum() < len(first) and all(np.array_equal(first, each) for each in others):
        raise reading.question(column, "repeats its truths for each value of", ROLES)
    if grouping.forms_blocks(codes) and not grouping.order_between(codes, score, known):
        raise reading.question(column, "is divided into blocks by", ROLES)
