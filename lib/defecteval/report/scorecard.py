"""Set our numbers beside a paper's printed ones."""

import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from defecteval import files
from defecteval.errors import InputError
from defecteval.report import page
from defecteval.run import SCORECARD, SCORECARD_COLUMNS

VERDICTS = ["reproduced", "close", "differs", "not comparable"]


def verdict(published: float, ours: float, tolerance: float, kind: str = "result") -> str:
    if kind == "chosen example":  # it was picked to resemble the printed one, so agreement shows nothing
        return "not comparable"
    gap = round(abs(published - ours), 10)
    return "reproduced" if gap <= tolerance else "close" if gap <= 2 * tolerance else "differs"


class Scorecard:
    """Sets our numbers beside those that a paper printed, and says whether each is reproduced.

    Parameters
    ----------
    printed : Path
        The `Path` of a CSV file of `part, row, column, published, tolerance, kind, note`, named after its paper. The
        kind is "result", "data count", "repeat" (of another table) or "chosen example". A note is the known reason for
        a difference.
    applies : bool, default=True
        Where this is false, as on other data, nothing is compared.
    """

    def __init__(self, printed: Path, *, applies: bool = True) -> None:
        self.source, self.applies = printed.stem, applies
        self.printed = pd.read_csv(printed, dtype={"row": str, "column": str, "note": str}).fillna(
            {"column": "", "note": ""}
        )
        self.printed["kind"] = self.printed.get("kind", "result")
        self._rows: dict[str, pd.DataFrame] = {}

    def caption(self, text: str, finding: str = "") -> str:
        """A caption that begins like "Figure 4 of Lavazza et al.", with a `finding` that is true of the paper's data.

        Where the paper does not apply, the credit and the finding are left out.
        """
        if self.applies:
            return f"{text} {finding}".strip()
        return re.sub(r"^\w+ \S+ of \w+ et al\.(,[^.]*\.)? *", "", text)

    def beside(self, part: str, ours: pd.DataFrame) -> dict[str, pd.DataFrame]:
        """Score our version of the printed table `part`, such as "Table 5", given with the same row and column names.

        It returns `{"printed": table}`, with the paper's table in the same shape, or `{}` if none applies.
        """
        if not self.applies:
            return {}
        rows = self._score(
            part, {(_label(r), _label(c)): ours.loc[r, c] for r in ours.index for c in ours.columns}
        )
        printed = rows.set_index(["row", "column"]).published
        values = [[printed.get((_label(r), _label(c)), np.nan) for c in ours.columns] for r in ours.index]
        table = pd.DataFrame(values, ours.index, ours.columns)
        return {"printed": table.astype({c: "Int64" for c in ours.columns if ours[c].dtype.kind in "iub"})}

    def show(self, part: str, ours: Mapping[str, float], name: str) -> None:
        """Score the single numbers of a `part`, given as {claim: value}, and show them in a table called `name`."""
        if self.applies:
            rows = self._score(part, {(row, ""): value for row, value in ours.items()})
            shown = rows.set_index("row").rename_axis("claim")[["published", "ours", "verdict", "note"]]
            shown = shown.assign(
                **{
                    side: shown[side].map("{:,.4f}".format).str.rstrip("0").str.rstrip(".")
                    for side in ("published", "ours")
                }
            )
            shown = shown.rename(columns={"published": "printed"})
            page.table(
                shown if shown.note.any() else shown.drop(columns="note"),
                name,
                f"{part}: the printed numbers beside ours.",
            )

    def tally(self, *parts: str) -> None:
        """Say how the printed numbers of these parts fared, and why some differ."""
        if self.applies:
            rows = pd.concat([self._rows[part] for part in parts])
            n = rows.verdict.value_counts().reindex(VERDICTS, fill_value=0)
            counts = f"{n.reproduced} reproduced, {n.close} close and {n.differs} different"
            page.say(
                f"Of the {len(rows)} printed numbers here, we count {counts}. {' '.join(rows.note.unique())}"
            )

    def _score(self, part: str, ours: Mapping[tuple[str, str], float]) -> pd.DataFrame:
        rows = self.printed[self.printed.part == part].copy()
        keys = list(zip(rows.row, rows.column, strict=True))
        if absent := [key for key in keys if key not in ours] or ([] if keys else [(part, "")]):
            raise InputError(
                f"{part} of {self.source} does not match our numbers: {absent[0]} is on one side only."
            )
        rows["ours"] = [float(ours[key]) for key in keys]
        rows["verdict"] = list(map(verdict, rows.published, rows.ours, rows.tolerance, rows.kind))
        rows["note"] = rows.note.where(rows.verdict != "reproduced", "")
        rows["source"], rows["item"] = (
            self.source,
            [f"{part}: {', '.join(filter(None, key))}" for key in keys],
        )
        self._rows[part] = rows
        everything = pd.concat(self._rows.values())[SCORECARD_COLUMNS].round({"ours": 6})
        files.write(
            page.output_path(SCORECARD),
            everything.to_csv(index=False, lineterminator="\n", float_format="%.10g"),
        )
        return rows


def _label(name: object) -> str:
    return " ".join(map(str, name)) if isinstance(name, tuple) else str(name)
