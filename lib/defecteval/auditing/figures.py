"""The figure that shows each of an audit's answers, with its caption."""

import textwrap
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from defecteval import plots
from defecteval.auditing import verdict
from defecteval.auditing.numbers import RIVALS, Numbers
from defecteval.auditing.threshold_choice import RELEASE
from defecteval.plots import GREY, PAGE

MOST_ROWS, MOST_LINES = 20, 4


class Figures:
    def __init__(self, audit: Numbers) -> None:
        self.audit, self.best = audit, audit.ranked[0]
        # Whichever models the verdict names come first, so that they are always drawn.
        text = " ".join(answer.reasons for answer in verdict.answers(audit).values())
        self.models = sorted(
            audit.ranked,
            key=lambda name: (name != self.best, f" {name}," not in text and f" {name} " not in text),
        )
        by_size = {own: plots.colours([name])[name] for name, own in RIVALS.items()}
        self.colours = plots.colours(audit.ranked) | by_size

    def __iter__(self) -> Iterator[tuple[str, str, Figure, str]]:
        """Each figure's section, file name, drawing and caption."""
        audit = self.audit
        if np.isnan(audit.means.auc[self.best]):
            return
        yield "best", "auc", *self._levels()
        for name, rival in (("against_size", RIVALS["Size"]), ("against_size_churn", RIVALS["SizeChurn"])):
            if len(tests := audit.against_size[audit.against_size.against == rival]):
                yield "size", name, *self._against_size(tests)
        if audit.thresholds:
            yield "threshold", "net_benefit", *self._net_benefit()
        if graded := [name for name in self.models if not np.isnan(audit.means.brier[name])]:
            yield "threshold", "calibration", *self._calibration(graded[:MOST_LINES])
        if verdict.over_time(audit, self.best):
            yield "time", "over_time", *self._over_time()
        yield "details", "curves", *self._curves()

    def _levels(self) -> tuple[Figure, str]:
        audit, rows = self.audit, self._rows()
        rows += [name for name in RIVALS.values() if name in audit.means.index]
        intervals = audit.auc_intervals(*rows).loc[rows]
        figure, axes = _new(2 if len(audit.comparisons) else 1, _height(rows), sharey=True)
        self._intervals(axes[0], intervals.assign(value=audit.means.auc), 0.5).set_xlabel("AUC")
        caption = "AUC with its 95% interval. The dashed line is chance."
        if len(audit.comparisons):
            gaps = (
                audit.comparisons.set_index("model").rename(columns={"auc_difference": "value"}).reindex(rows)
            )
            self._intervals(axes[1], gaps, 0).set_xlabel("AUC minus that of the best model")
            caption += " On the right, the paired differences on which the verdict rests."
        return figure, caption + self._drawn(MOST_ROWS)

    def _against_size(self, tests: pd.DataFrame) -> tuple[Figure, str]:
        views, rows, rival = tests.groupby("measure", sort=False), self._rows(), tests.against.iloc[0]
        figure, axes = _new(len(views), _height(rows) + 0.25, sharey=True)
        for ax, (name, own) in zip(axes, views, strict=True):
            gaps = own.set_index("model").rename(columns={"difference": "value"}).reindex(rows)
            title = verdict.VIEWS[name].replace(" (", "\n(")
            self._intervals(ax, gaps, 0).set(title=title, xlabel=f"minus {rival.split()[0]}")
        how = (
            "Size reads large modules first, and by effort small ones."
            if rival == RIVALS["Size"]
            else "SizeChurn is the root of the size, times the recent commits plus one."
        )
        caption = (
            f"Each model minus the baseline, with 95% intervals. Right of the line the model is ahead. {how}"
        )
        return figure, caption + self._drawn(MOST_ROWS)

    def _calibration(self, models: list[str]) -> tuple[Figure, str]:
        figure, (ax,) = _new(1, 3.3, width=4.2)
        for name in models:
            runs = [self.audit.runs[at].scored for at in np.flatnonzero(self.audit.results.technique == name)]
            y, score = (np.concatenate([getattr(run, side) for run in runs]) for side in ("y", "score"))
            label = f"{textwrap.fill(name, 24, max_lines=2)} ({self.audit.means.brier[name]:.3f})"
            plots.calibration(y, {label: score}, palette={label: self.colours[name]}, ax=ax)
        return figure, (
            "Can the probabilities be taken at their word? Each point is a tenth of all rows, and on the diagonal "
            "they are right. In brackets is Brier's score, where lower is better."
        ) + self._drawn(len(models))

    def _net_benefit(self) -> tuple[Figure, str]:
        audit = self.audit
        first, choice = next(iter(audit.thresholds.items()))
        # Scores on other scales cannot share the axis.
        on_scale = [
            name
            for name in self.models
            if name in audit.thresholds and audit.runs_of(name)[1][0].kind == "probabilities"
        ]
        figure, (ax,) = _new(1, 2.4)
        for name in (drawn := on_scale[:MOST_LINES] if first in on_scale else [first]):
            ax.plot(
                100 * audit.thresholds[name].curve,
                color=self.colours[name],
                lw=1.8 if name == first else 0.9,
                label=_label(name),
            )
        rows = audit.runs_of(first)[0]
        prevalence = (
            ((rows.tp + rows.fn) / (rows.tp + rows.fn + rows.tn + rows.fp))
            .groupby([rows.test_project, rows.test_release])
            .mean()
            .mean()
        )
        flag_all, top = 100 * (prevalence - audit.ratio * (1 - prevalence)), 100 * choice.curve.max()
        ax.axhline(flag_all, color=GREY, ls="--", lw=0.8, label="Flag all")
        ax.axhline(0, color=GREY, ls=":", lw=0.8, label="Flag none")
        ax.plot(choice.curve.round(12).idxmax(), top, "o", color=self.colours[first])
        scale = "Share of modules not flagged" if audit.kinds[first] == "ranking" else "Threshold"
        ax.set(
            xlabel=f"{scale}, as a probability of a defect" if first in on_scale else scale,
            ylabel="Net benefit per 100 modules",
        )
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
        return figure, (
            "Defective modules found, less the false alarms weighted by their cost. The dot is the best threshold in "
            "hindsight, so it flatters; the text judges it on other rows."
        ) + self._drawn(len(drawn))

    def _over_time(self) -> tuple[Figure, str]:
        dated = self.audit.releases.dropna(subset=["date", "auc"]).sort_values("date")
        yearly = dated.date.nunique() > 12 and dated.date.dt.year.nunique() > 2
        figure, (ax,) = _new(1, 2.4)
        for name in self.models[:MOST_LINES]:
            own = dated[dated.model == name]
            ax.plot(own.date, own.auc, "o", markersize=2.5, alpha=0.5, color=self.colours[name])
            period = own.date.groupby(own.date.dt.year).transform("mean") if yearly else own.date
            ax.plot(
                own.groupby(period).auc.mean(),
                lw=1.8 if name == self.best else 0.9,
                color=self.colours[name],
                label=_label(name),
            )
        ax.set(xlabel="Date", ylabel="AUC")
        plots.date_axis(ax)
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
        return (
            figure,
            f"Each dot is a {verdict.unit(self.audit)}."
            + " The lines join yearly means." * yearly
            + self._drawn(MOST_LINES),
        )

    def _curves(self) -> tuple[Figure, str]:
        audit = self.audit
        rows, own = audit.runs_of(self.best)
        largest = rows.iloc[np.argmax([len(run) for run in own])]
        keys = audit.run_keys
        alike = audit.results[(audit.results[keys] == largest[keys]).all(axis=1) & audit.results.auc.notna()]
        found = {name: audit.runs[at].scored for at, name in alike.technique.items()}
        runs = {name: found[name] for name in (*self.models[:MOST_LINES], *RIVALS.values()) if name in found}
        by_effort = {
            name: run.alberg for name, run in runs.items() if run.size is not None and run.kind != "unknown"
        }
        figure, axes = _new(1 + bool(by_effort), 3.3, width=PAGE if by_effort else 4.2)
        for name, run in runs.items():
            look = {"color": self.colours[name], "ls": "-" if name in audit.kinds else ":", "lw": 1}
            axes[0].plot(run.curve.steps.pf, run.curve.steps.recall, label=_label(name), **look)
            if name in by_effort:
                axes[1].plot(by_effort[name].code, by_effort[name].found, **look)
        labels = [("False alarm rate", "Recall"), ("Share of code read", "Share of defects found")]
        for ax, (x, y) in zip(axes, labels, strict=False):
            ax.plot([0, 1], [0, 1], color=GREY, ls="--", lw=0.6)
            ax.set(xlabel=x, ylabel=y)
        figure.legend(loc="outside lower center", ncols=4 if by_effort else 2)
        where = f" of the largest {verdict.unit(audit)}, {largest.test_release}" * bool(largest.test_release)
        if (rows[RELEASE] == largest[RELEASE]).all(axis=1).sum() > 1:
            run = ", ".join(f"{key.replace('_', ' ')} {largest[key]}" for key in keys[2:])
            where += f", in one of its runs ({run})"
        caption = (
            f"The ROC curves{' and the Alberg diagram' * bool(by_effort)}{where}. The diagonal is chance."
        )
        return figure, caption + self._drawn(sum(name in audit.kinds for name in runs))

    def _drawn(self, n: int) -> str:
        return f" It draws {n} of the {len(self.models)} models; the tables have all." * (
            n < len(self.models)
        )

    def _rows(self) -> list[str]:
        return [name for name in self.audit.ranked if name in self.models[:MOST_ROWS]]

    def _intervals(self, ax: Any, table: pd.DataFrame, reference: float) -> Any:
        plots.intervals(
            table.rename_axis("technique").reset_index(),
            "value",
            reference=reference,
            palette=self.colours,
            ax=ax,
        )
        ax.set_yticklabels([_label(name) for name in table.index])
        ax.locator_params(axis="x", nbins=4)
        return ax


def _new(columns: int, height: float, width: float = PAGE, **options: Any) -> tuple[Figure, Any]:
    figure = Figure(figsize=(width, height), layout="constrained")
    return figure, figure.subplots(1, columns, squeeze=False, **options)[0]


def _label(name: str) -> str:
    return plots.plot_label(textwrap.fill(name, 24, max_lines=3, placeholder="..."))


def _height(rows: list[str]) -> float:
    return 0.75 + len(rows) * (0.08 + 0.12 * max(len(_label(name).splitlines()) for name in rows))
