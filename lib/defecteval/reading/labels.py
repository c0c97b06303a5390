"""Find the label column and turn it into counts of defects."""

import re

import numpy as np

from defecteval.errors import InputError, few
from defecteval.reading import names
from defecteval.reading.numbers import UNKNOWN, Numbers, parse
from defecteval.reading.table import Table

DEFECTIVE = "true t yes y buggy bug defective defect faulty fault positive pos defectprone faultprone wahr vrai".split()  # noqa: SIM905
CLEAN = """false f no n clean nonbuggy notbuggy nobug bugfree nondefective notdefective nodefect defectfree nonfaulty
    notfaulty faultfree negative neg ok correct falsch faux""".split()  # noqa: SIM905
_MEANING = {**dict.fromkeys(DEFECTIVE, 1.0), **dict.fromkeys(CLEAN, 0.0)}
_SAY_WHICH = "Say which value means defective with defective= (--defective)."


def read_labels(numbers: Numbers, label: str | None, defective: str | None) -> tuple[int, np.ndarray]:
    """The label column and each row's number of defects."""
    table = numbers.table
    if label is not None:
        return table.named(label), read_defects(numbers, table.named(label), defective)
    found = [column for column in table.matching(names.LABEL) if not _holds_names(table, column)]
    found = (
        [column for column in found if not holds_shares(numbers, column)]
        or [column for column, name in enumerate(table.names) if names.is_about_the_truth(name)]
        or found
    )
    if not found:
        raise InputError(
            f"{table.source} has no label column among {few(table.names)}. Name it with label= (--label)."
        )
    defects = read_defects(numbers, found[0], defective)
    for rival in set(found[1:]) - set(table.matching(names.HEURISTIC_LABELS)):
        try:
            agrees = np.array_equal(read_defects(numbers, rival, defective) > 0, defects > 0)
        except InputError:
            continue
        if not agrees:
            raise InputError(
                f"{table.source}: {table.names[found[0]]!r} and {table.names[rival]!r} both look like the label, "
                "but disagree. Choose one with label= (--label)."
            )
    return found[0], defects


def class_named(name: str, defective: str | None) -> float | None:
    """The class that a column's name speaks of, as do .pred_FALSE and prob.1: 1, 0 or None."""
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+(?:\.\d+)?", name)
    endings = [names.key("".join(words[at:])) for at in range(len(words))]
    if defective is not None and names.key(str(defective)) in endings:
        return 0 if {"not", "non"} & names.words(name) - names.words(str(defective)) else 1
    if {"not", "non"} & names.words(name):
        return 0
    telling = (
        text
        for text in (*endings, *map(str.lower, words[::-1]))
        if len(text) > 1 or text.isdigit() or text == endings[-1]
    )
    found = (_MEANING.get(text, parse(text, ".")) for text in telling)
    return next((value for value in found if value in (0, 1)), None)


def holds_shares(numbers: Numbers, column: int) -> bool:
    """A column called "buggy" may hold that class's probability, as R's caret writes it."""
    sample = [
        parse(text.replace(",", "."), ".")
        for text in numbers.table.text(column)[:500].drop_null().unique().to_pylist()
    ]
    return any(value is not None and 0 < value < 1 for value in sample)


def _holds_names(table: Table, column: int) -> bool:
    """A column called "class" may hold the label, or the names of Java classes."""
    if names.key(table.names[column]) != "class":
        return False
    texts = [text for text in table.distinct(column)[1] if text]
    unread = sum(names.key(text) not in _MEANING and parse(text, ".") is None for text in texts)
    return unread > 2 or unread == len(table)


def read_defects(numbers: Numbers, column: int, defective: str | None) -> np.ndarray:
    table = numbers.table
    codes, texts = table.distinct(column)

    def refuse(code: int | np.integer, problem: str) -> InputError:
        return table.error((codes == code).argmax(), column, problem)

    if "" in texts and len(texts) == 2:  # a mark for the defective rows, and nothing for the others
        mark = max(texts)
        if mark.casefold() == str(defective).casefold() or (
            defective is None and _MEANING.get(names.key(mark))
        ):
            return (codes == texts.index(mark)).astype(np.float64)
    for code, text in enumerate(texts):
        if text.lower() in UNKNOWN:
            advice = f" If empty cells mean clean, add --defective {max(texts)}." * (
                len(texts) == 2 and not text
            )
            raise refuse(code, f"the label is missing. Fill it in or remove the row.{advice}")
    listed = few(sorted(texts), 6)
    if defective is not None:

        def meaning(text: str) -> float | str:
            number = parse(text, ".")
            return text.casefold() if number is None else number

        chosen = np.array([meaning(text) == meaning(str(defective)) for text in texts])
        if len({meaning(text) for text in texts} - {meaning(str(defective))}) > 1:
            raise refuse(chosen.argmin(), f"expected {defective!r} and one other value, found {listed}.")
        return chosen.astype(np.float64)[codes]

    # scipy's ARFF reader leaves b'Y', Weka writes 2:true, and Hugging Face LABEL_1.
    texts = [re.sub(r"(?i)^label_(?=[01]$)|^\d+:(?=[01]$)", "", text) for text in texts]
    spelled = [_MEANING.get(names.key(re.sub(r"^(b'|\d+:)", "", text))) for text in texts]
    counted = [parse(text, ",") if "," in text else parse(text, ".") for text in texts]
    values = np.array(
        [count if word is None else word for word, count in zip(spelled, counted, strict=True)],
        dtype=np.float64,
    )
    if np.isnan(values).any():
        code = int(np.isnan(values).argmax())
        raise refuse(
            code,
            f"{texts[code][:60]!r} is neither defective nor clean (the values are {listed}). {_SAY_WHICH}",
        )
    if set(values) == {1, 2} and names.key(table.names[column]) not in names.COUNTS:
        raise refuse(0, f"the values 1 and 2 may be counts or codes. {_SAY_WHICH}")
    if set(values) <= {-1, 1}:
        values = values.clip(0)
    if (bad := (values < 0) | ~np.isfinite(values) | (values != np.floor(values))).any():
        raise refuse(
            bad.argmax(),
            f"{texts[bad.argmax()]!r} is not a count of defects. Correct it, or name another label= (--label).",
        )
    return values[codes]
