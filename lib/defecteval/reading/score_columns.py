"""Which columns of a file are models. Two columns that describe one model are one model."""

import re
from itertools import combinations

import numpy as np

from defecteval.errors import InputError, few
from defecteval.reading import names
from defecteval.reading.labels import holds_shares, meaning_of, read_defects
from defecteval.reading.reader import Reading

_SCORE_WORDS = {*names.SCORE, "p", "margin", "confidence"}
_CLASS_WORDS = {*names.PREDICTION_WORDS, "label", "class", "response"}


class ScoreColumns:
    """`scores` has each model's values by its column, `logits` those that are known to be logits, and `used`
    every column that went into them."""

    def __init__(self, reading: Reading, free: list[int], chosen: list[int]) -> None:
        self.reading, self.names = reading, reading.table.names
        self.scores = {column: reading.numbers.read(column) for column in chosen or self._numeric(free)}
        self.logits: set[int] = set()
        self.notes: list[str] = []
        self.used = set(self.scores)
        if not chosen:
            for first, second in combinations(list(self.scores), 2):
                if {first, second} <= self.scores.keys():
                    self._join_classes(first, second)
        for column, values in self.scores.items():
            is_share = values.min() >= 0 and values.max() <= 1
            if is_share and (words := names.words(self.names[column])) & _SCORE_WORDS and "clean" in words:
                self.scores[column] = 1 - values
                self.notes.append(
                    f"{self.names[column]} is the probability of no defect, and was turned round."
                )
        for column in free:
            if column not in chosen and (flags := self._flags(column)) is not None:
                self._join_answers(column, flags)

    def _numeric(self, free: list[int]) -> list[int]:
        """The numeric columns with no other role, less those that are metrics."""
        reading, table = self.reading, self.reading.table
        labels = [c for c in table.matching(names.LABEL) if not holds_shares(reading.numbers, c)]
        others = {*labels, *table.matching([*names.SIZE, *names.CHURN])}
        found = [
            c
            for c in free
            if c not in others and not reading.why_unused(c) and table.columns[c].null_count < len(table)
        ]
        found = [column for column in found if not np.isnan(reading.numbers.read(column)).all()]
        if not found:
            raise InputError(
                f"{table.source} has no score column among {few(self.names)}. Name it with score= (--score)."
            )
        has_plain_score = bool(set(table.matching(names.SCORE)) & set(found))

        def is_metric(column: int) -> bool:
            if names.words(self.names[column]) & _SCORE_WORDS:
                return False
            values = reading.numbers.read(column)
            return bool(
                (np.nanmin(values) < 0 or np.nanmax(values) > 1)
                and (has_plain_score or (values % 1 == 0).all())
            )

        kept = [column for column in found if not is_metric(column)] or found
        named = [column for column in kept if names.words(self.names[column]) & _SCORE_WORDS]
        # A data set with its predictions added, so shares are metrics too.
        if named and len(found) - len(kept) >= 3:
            kept = named
        return [column for column in kept if not self._is_no_model(column, kept)] or kept

    def _is_no_model(self, column: int, others: list[int]) -> bool:
        """A setting that never changes, a density of defects, or another column's error."""
        values, y = self.reading.numbers.read(column)[:5000], self.reading.defects[:5000] > 0
        is_named = bool(names.words(self.names[column]) & _SCORE_WORDS)
        if (self.reading.numbers.read(column) == values[0]).all():
            return not is_named and values[0] not in (0, 1)  # a model may flag all or none
        if names.is_about_defects(self.names[column]) and not is_named and not values[~y].any():
            return True
        # An error and its score are each other's error, so the score is the one that comes first.
        errors = (np.abs(y - self.reading.numbers.read(other)[:5000]) for other in others if other < column)
        return any(np.allclose(np.abs(values), each**power, atol=1e-3) for each in errors for power in (1, 2))

    def _join_classes(self, first: int, second: int) -> None:
        """A probability or a logit for each class."""
        a, b = self.scores[first], self.scores[second]
        is_shares = a.min() >= 0 and any(
            np.allclose(a[:5000] + b[:5000], whole, atol=0.011 * whole) for whole in (1, 100)
        )
        own_words = [
            _tokens(self.names[one], without=self.names[other])
            for one, other in ((first, second), (second, first))
        ]
        classes = [meaning_of(words, self.reading.options.defective) for words in own_words]
        if is_shares and classes[0] == classes[1]:
            raise self._refusal(
                first, second, "are the probabilities of the two classes. Name that of a defect"
            )
        is_unbounded = min(a.min(), b.min()) < 0 and set(classes) == {0, 1}
        if not is_shares and (not is_unbounded or any(name.endswith("2") for name in self.names)):
            return
        clean, defective = (first, second) if classes[0] == 0 or classes[1] == 1 else (second, first)
        if not is_shares:
            if not names.words(self.names[first]) & {"logit", "logits"}:
                raise self._refusal(
                    first,
                    second,
                    "may be two models, or the logits of one. Call them logit_0 and logit_1, or name the models",
                )
            self.scores[defective] = self.scores[defective] - self.scores[clean]
            self.logits.add(defective)
            self.notes.append(f"The logit of a defect is {self.names[defective]} minus {self.names[clean]}.")
        del self.scores[clean]

    def _flags(self, column: int) -> np.ndarray | None:
        """The column as predicted classes, if it holds any."""
        if len(self.reading.table.columns[column][:1000].unique()) > 2:
            return None
        try:
            values = read_defects(self.reading.numbers, column, self.reading.options.defective)
        except InputError:
            return None
        return values > 0 if values.max() <= 1 else None

    def _join_answers(self, column: int, flags: np.ndarray) -> None:
        """A predicted class is no model beside the score that it was cut from, or the confidence in it."""
        graded = [
            c for c, values in self.scores.items() if c != column and not np.isin(values[:5000], (0, 1)).all()
        ]
        is_named = bool(names.words(self.names[column]) & _CLASS_WORDS)
        # Of several models, its own is the one named most like it, and then the nearest.
        for other in sorted(
            graded, key=lambda c: (len(_tokens(self.names[column], without=self.names[c])), abs(c - column))
        ):
            score = self.scores[other]
            whole = 100 if score.max() > 1 else 1
            top_clean, least_flagged = score[~flags].max(initial=-np.inf), score[flags].min(initial=np.inf)
            is_cut = top_clean <= least_flagged
            if (
                is_named
                and whole / 2 <= score.min()
                and top_clean > whole / 2
                and score.max() <= whole
                and not (is_cut and flags.any())
            ):
                self.scores[other] = np.where(flags, score, whole - score)
                self.notes.append(
                    f"{self.names[other]} is the confidence in {self.names[column]}, and was turned into "
                    "the probability of a defect."
                )
            elif not (is_cut and (is_named or 0 < flags.sum() < len(flags))):
                continue
            self.scores.pop(column, None)
            self.used.add(column)
            return

    def _refusal(self, first: int, second: int, problem: str) -> InputError:
        return InputError(
            f"{self.reading.table.source}: {self.names[first]!r} and {self.names[second]!r} {problem} with "
            "score= (--score)."
        )


def _tokens(name: str, without: str) -> list[str]:
    """The words and numbers of `name` that the other name lacks."""
    own, other = (re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+(?:\.\d+)?", each) for each in (name, without))
    return [token for token in own if token.lower() not in map(str.lower, other)]
