"""Which columns of a file are models. Their values decide: two in the same order are one, and the truth is none."""

import re
from itertools import combinations

import numpy as np
import pandas as pd

from defecteval.errors import InputError, few
from defecteval.reading import names
from defecteval.reading.grouping import order_between
from defecteval.reading.labels import class_named, holds_shares, read_defects
from defecteval.reading.reader import TIME, Reading

SCORE_WORDS = {*names.SCORE, "p", "probs", "probabilities", "margin", "confidence", "distribution"}
_CLASS_WORDS = {*names.PREDICTION_WORDS, "label", "class", "response"}
SAMPLE = 5000  # rows that are looked at


class ScoreColumns:
    """`scores` has each model's values by its column, `logits` those that are known to be logits, and `used`
    every column that went into them. `groups` numbers each row's release, seed and fold."""

    def __init__(self, reading: Reading, free: list[int], chosen: list[int], groups: np.ndarray) -> None:
        self.reading, self.names = reading, reading.table.names
        self.rows = slice(None, None, 1 + len(groups) // SAMPLE)
        self.groups, self.y = groups[self.rows], reading.defects[self.rows] > 0
        self.flags = {c: flags for c in free if c not in chosen and (flags := self._flags(c)) is not None}
        self.logits: set[int] = set()
        self.notes: list[str] = []
        columns = chosen or self._candidates(free)
        self.scores = dict(zip(columns, reading.numbers.read_all(columns), strict=True))
        self.used = set(self.scores)
        for column, flags in self.flags.items():
            self._join_confidence(column, flags)
        for first, second in combinations([] if chosen else columns, 2):
            if {first, second} <= self.scores.keys():
                self._join(first, second)

    def _is_named(self, column: int) -> bool:
        return bool(names.words(self.names[column]) & SCORE_WORDS)

    def _candidates(self, free: list[int]) -> list[int]:
        """The numeric columns with no other role, less the metrics and what follows from the truth."""
        reading, table = self.reading, self.reading.table
        labels = [c for c in table.matching(names.LABEL) if not holds_shares(reading.numbers, c)]
        free = [c for c in free if c not in {*labels, *table.matching([*names.SIZE, *names.CHURN])}]
        if unread := [c for c in free if reading.why_unused(c) == "text" and self._hides_a_score(c)]:
            cell = table.text(unread[0]).drop_null()[0].as_py()
            listed = ",".join(self.names[column] for column in unread)
            raise InputError(
                f"{table.source}: {listed} looks like a score, but {cell[:40]!r} is not one number. Leave "
                f"only the score of a defect in each cell, without brackets or words; or add --ignore {listed}."
            )
        # A score may drift with time, and is no date for that.
        found = [c for c in free if reading.why_unused(c) in (None, TIME if self._is_named(c) else None)]
        found = [c for c in found if not np.isnan(reading.numbers.read(c)).all()]
        has_plain_score = bool(set(table.matching(names.SCORE)) & set(found))

        def is_metric(column: int) -> bool:
            values = reading.numbers.read(column)
            is_share = np.nanmin(values) >= 0 and np.nanmax(values) <= 1
            return not (self._is_named(column) or is_share) and bool(
                has_plain_score or (values % 1 == 0).all()
            )

        if derived := [
            c for c in found if self._follows_the_truth(c) and (len(found) > 1 or not self._is_named(c))
        ]:
            self.notes.append(
                f"No model, since the truth gives their values: {few(self.names[c] for c in derived)}."
            )
        found = [column for column in found if column not in derived]
        kept = [column for column in found if not is_metric(column)] or found
        if len(found) - len(kept) >= 3:  # a data set with its predictions added, so shares are metrics too
            kept = list(filter(self._is_named, kept)) or kept
        # A setting that never changes is no model, but among models that flag, one may flag all or none.
        varying = [c for c in kept if np.ptp(reading.numbers.read(c)) or self._is_named(c)]
        all_flag = all(c in self.flags for c in varying)
        kept = [c for c in kept if c in varying or (all_flag and c in self.flags)] or kept
        if not kept:
            raise InputError(
                f"{table.source} has no score column among {few(self.names)}. Name it with --score (score=)."
            )
        return kept

    def _hides_a_score(self, column: int) -> bool:
        cells = pd.Series(self.reading.table.text(column).drop_null()[:200].to_pylist(), dtype="string")
        fraction = r"\d[.,]\d" if self._is_named(column) else r"(?<![\w.-])0\.\d{2,}(?![.\w])"
        return bool(cells.nunique() > 2 and cells.str.contains(re.compile(fraction)).mean() > 0.5)

    def _follows_the_truth(self, column: int) -> bool:
        """As class weights and densities of defects do: one value for a release's clean rows, and never for others."""
        values = pd.Series(self.reading.numbers.read(column)[self.rows])
        clean = values.where(~self.y).groupby(self.groups)
        is_marked = clean.nunique().max() == 1 and not (values == clean.transform("first"))[self.y].any()
        return bool(is_marked and min(self.y.sum(), (~self.y).sum()) >= 3 and clean.count().max() >= 3)

    def _flags(self, column: int) -> np.ndarray | None:
        """The column as predicted classes, if it holds any."""
        if len(self.reading.table.columns[column][:1000].unique()) > 2:
            return None
        try:
            values = read_defects(self.reading.numbers, column, self.reading.options.defective)
        except InputError:
            return None
        return values > 0 if values.max() <= 1 else None

    def _join_confidence(self, column: int, flags: np.ndarray) -> None:
        """A predicted class, and the confidence in that class: never below a half, and as high for either class."""
        graded = [
            c for c in self.scores if c not in self.flags and names.words(self.names[column]) & _CLASS_WORDS
        ]
        # Of several models, its own is the one named most like it, and then the nearest.
        graded.sort(
            key=lambda c: (len(names.words(self.names[column]) - names.words(self.names[c])), abs(c - column))
        )
        for other in graded:
            score = self.scores[other]
            whole, top_clean = 100 if score.max() > 1 else 1, score[~flags].max(initial=-np.inf)
            is_cut = flags.any() and top_clean <= score[flags].min()
            if not is_cut and whole / 2 <= score.min() and whole / 2 < top_clean and score.max() <= whole:
                self.scores[other] = np.where(flags, score, whole - score)
                self.notes.append(f"{self.names[other]} was read as the confidence in {self.names[column]}.")
            elif not is_cut and flags.any() and not flags.all():
                continue
            self.scores.pop(column, None)
            self.used.add(column)
            return

    def _join(self, first: int, second: int) -> None:
        """Drop one of two columns that describe one model."""
        a, b = (self.scores[column][self.rows] for column in (first, second))
        classes = [
            class_named(self.names[column], self.reading.options.defective) for column in (first, second)
        ]
        if not (np.ptp(a) and np.ptp(b)) or np.isnan(a + b).any():
            return
        if a.min() >= 0 and any(np.allclose(a + b, whole, atol=0.011 * whole) for whole in (1, 100)):
            del self.scores[self._clean_one(first, second, classes)]
        elif (
            min(a.min(), b.min()) < 0
            and set(classes) == {0, 1}
            and not any(n.endswith("2") for n in self.names)
        ):
            self._join_logits(*((first, second) if classes[0] == 0 else (second, first)))
        elif {first, second} <= self.flags.keys() or len(a) < 10:
            return
        elif order_between(a, b, self.groups):
            kept, dropped = sorted((first, second), key=self._merit, reverse=True)
            del self.scores[dropped]
            if dropped not in self.flags:
                self.notes.append(
                    f"{self.names[dropped]} has the order of {self.names[kept]}, so the two are one model."
                )
        elif (
            min(self.y.sum(), (~self.y).sum()) >= 5
            and all(
                order_between(a[rows], b[rows], self.groups[rows]) and np.ptp(a[rows]) and np.ptp(b[rows])
                for rows in (self.y, ~self.y)
            )
        ):  # a score and its error or loss are each other's, so the score is the one so named, or else the first
            kept, dropped = sorted((first, second), key=lambda c: (c in self.flags, not self._is_named(c)))
            del self.scores[dropped]
            self.notes.append(
                f"{self.names[dropped]} follows from {self.names[kept]} and the truth, so it is no model."
            )

    def _merit(self, column: int) -> tuple[float, bool]:
        """Of two in the same order, the one with fewer ties; but a probability says more than any other score."""
        values = self.scores[column][self.rows]
        is_probability = 0 <= values.min() <= values.max() <= 1 and column not in self.flags
        is_of_defects = class_named(self.names[column], self.reading.options.defective) != 0
        return len(np.unique(values)) * (1.2 if is_probability else 1), is_of_defects

    def _clean_one(self, first: int, second: int, classes: list[float | None]) -> int:
        """Of the probabilities of the two classes, that of no defect: by their names, or by a predicted class."""
        if classes[0] != classes[1]:
            return first if classes[0] == 0 or classes[1] == 1 else second
        for column, flags in self.flags.items():
            if names.words(self.names[column]) & _CLASS_WORDS and 0 < flags.sum() < len(flags):
                return (
                    first if self.scores[first][flags].mean() < self.scores[first][~flags].mean() else second
                )
        raise self._refusal(first, second, "are the probabilities of the two classes. Name that of a defect")

    def _join_logits(self, clean: int, defective: int) -> None:
        if not names.words(self.names[clean]) & {"logit", "logits"}:
            problem = (
                "may be two models, or the logits of one. Call them logit_0 and logit_1, or name the models"
            )
            raise self._refusal(clean, defective, problem)
        self.scores[defective] = self.scores[defective] - self.scores.pop(clean)
        self.logits.add(defective)
        self.notes.append(f"The logit of a defect is {self.names[defective]} minus {self.names[clean]}.")

    def _refusal(self, first: int, second: int, problem: str) -> InputError:
        both = f"{self.names[first]!r} and {self.names[second]!r}"
        return InputError(f"{self.reading.table.source}: {both} {problem} with --score (score=).")
