"""Audit a file of predictions."""

import os
import textwrap
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from defecteval import outputs
from defecteval.auditing import verdict
from defecteval.auditing.numbers import BASELINES, Numbers
from defecteval.errors import InputError
from defecteval.reading import read_predictions


def audit(
    predictions: str | os.PathLike[str] | pd.DataFrame,
    report: str | os.PathLike[str] | None = None,
    *,
    miss: float = 3,
    false_alarm: float = 1,
    overwrite: bool = False,
    **options: Any,
) -> "Audit":
    """Say which model is best, whether it beats size, at which threshold to use it, and whether it holds over time.

    Parameters
    ----------
    predictions : str or path or DataFrame
        A file or DataFrame with the truth, and either a column of scores per model or a column that names the model
        beside one of scores.
    report : str or path, optional
        An HTML file to write; its figures and tables go to a folder of the same name.
    miss, false_alarm
        The costs of the two errors, by which a threshold is chosen.
    overwrite : bool, default=False
        Replace a report that exists. No other file is ever replaced.
    **options
        How to read the file: `score`, `model`, `line`, `scores`, `threshold`, `pool`, `bucket`, `label` and the other
        keywords of `defecteval.reading.read_predictions`.

    Returns
    -------
    Audit
        An audit, which prints as the four answers. `summary` and `comparisons` are tables, and `to_dict()` gives the
        numbers as plain values.
    """
    if not (0 < miss < np.inf and 0 < false_alarm < np.inf):
        raise InputError(f"miss and false_alarm must be above 0, got {miss!r} and {false_alarm!r}.")
    if report:
        inputs = [] if isinstance(predictions, pd.DataFrame) else [Path(predictions)]
        outputs.check_target(report_paths(Path(report))[0], overwrite, inputs)
    file = read_predictions(predictions, **options)
    result = Audit(file, pool=options.get("pool", False), ratio=false_alarm / miss)
    if report:
        from defecteval.auditing.page import write_report

        write_report(result, *report_paths(Path(report)), inputs)
    return result


def report_paths(report: Path) -> tuple[Path, Path]:
    """The page, and the folder of its figures and tables. A path that is no HTML file is a folder for both."""
    if report.suffix.lower() in (".html", ".htm"):
        return report, report.with_suffix("")
    return report / "audit.html", report / "audit"


class Audit(Numbers):
    """The numbers of an audit, able to show themselves as sentences and as JSON."""

    def to_dict(self) -> dict[str, Any]:
        """The numbers as plain values; undefined ones are None."""
        baselines = {
            name: dict(self.means.loc[own]) for name, own in BASELINES.items() if own in self.means.index
        }
        plain_names = {own: name for name, own in BASELINES.items()}
        found = {
            "best": self.ranked[0],
            "lead_established": verdict.lead_is_established(self),
            "answers": {name: answer._asdict() for name, answer in verdict.answers(self).items()},
            "models": {name: self._of_model(name) for name in self.kinds},
            "baselines": baselines,
            "comparisons": self.comparisons,
            "against_size": self.against_size.replace({"against": plain_names}),
            "against_chance": self.against_chance.drop(columns="against"),
            "needs": verdict.needs(self),
            "notes": verdict.notes(self),
        }
        return dict(_plain(found))

    def _of_model(self, name: str) -> dict[str, Any]:
        choice = self.thresholds.get(name)
        return {
            **self.summary.loc[name],
            "scores": self.kinds[name],
            "better_than_random": self.better_than_random(name),
            "threshold_share_by_chance": self.share_by_chance(name),
            "chosen_threshold": choice
            and {key: value for key, value in choice._asdict().items() if key != "curve"},
            "over_time": verdict.over_time(self, name),
            "auc_sd": dict(self.spread.loc[name]),
            "releases": self.releases[self.releases.model == name].drop(columns="model"),
        }

    def __repr__(self) -> str:
        blocks = [textwrap.fill(verdict.opening(self), 100)]
        for number, (question, short, reasons) in enumerate(verdict.answers(self).values(), 1):
            blocks.append(
                f"{number}. {question} {short}\n{textwrap.indent(textwrap.fill(reasons, 97), '   ')}"
            )
        if len(self.kinds) > 1:
            blocks.append(
                textwrap.fill(
                    "AUC: " + ", ".join(f"{name} {self.means.auc[name]:.3f}" for name in self.ranked), 100
                )
            )
        return "\n\n".join([*blocks, *verdict.notes(self)])

    def _repr_html_(self) -> str:
        return f'<pre class="tex2jax_ignore" style="white-space:pre-wrap">{escape(repr(self))}</pre>'


def _plain(value: Any) -> Any:
    match value:
        case pd.DataFrame():
            return _plain(value.to_dict("records"))
        case dict():
            return {key: _plain(each) for key, each in value.items()}
        case list():
            return [_plain(each) for each in value]
        case np.ndarray():
            return value.tolist()
        case pd.Timestamp():
            return f"{value:%Y-%m-%d}"
    return None if pd.isna(value) else value.item() if isinstance(value, np.generic) else value
