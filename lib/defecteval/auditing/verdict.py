"""An audit's answers to four questions, in plain words."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from defecteval.auditing.numbers import RIVALS, Numbers
from defecteval.auditing.threshold_choice import RELEASE
from defecteval.auditing.trend import trend
from defecteval.errors import few
from defecteval.stats import SETTLED, sampling_variance

PROBABILITIES = ("probability", "percent", "logit")
MARGIN = 0.02  # of AUC a year
FEW_ROWS = 10
WHAT_SCORES = "to know whether the scores are logits, percentages or a ready-made risk ranking (--scores)"
VIEWS = {"auc": "In order (AUC)", "mcc_top_20": "With the top 20% flagged (MCC)", "popt": "By effort (Popt)"}
_RELATION = {
    "better": "beats",
    "worse": "loses to",
    "equivalent": "is as good as",
    "unclear": "is too close to call against",
    "too few projects to tell": "is, on so few projects or releases, too close to call against",
}
_SCALES = {"probability": "a probability of {:g}", "logit": "a logit of {:g}", "percent": "a score of {:g}%"}


class Answer(NamedTuple):
    question: str
    short: str
    reasons: str = ""


def answers(audit: Numbers) -> dict[str, Answer]:
    if np.isnan(audit.means.auc[audit.ranked[0]]):
        return {
            "best": Answer(
                "Which model is best?",
                "AUC is undefined.",
                "No release holds both classes; --pool measures them together.",
            )
        }
    return {
        "best": Answer("Which model is best?", *_best(audit)),
        "size": Answer("Does it beat ranking by size?", *_size(audit)),
        "threshold": Answer("At which threshold should it be used?", *_threshold(audit)),
        "time": Answer("Does it hold over time?", *_time(audit)),
    }


def opening(audit: Numbers) -> str:
    file, n_models, n = audit.file, len(audit.kinds), audit.releases.groupby("model").size().max()
    how = f"the mean of {n:,} {unit(audit)}s, each measured alone" if n > 1 else f"one {unit(audit)}"
    size = f" and the size in {file.columns['size']!r}" if "size" in file.columns else ""
    sentences = [
        f"{file.source}: {n_models} model{'s' * (n_models > 1)}; {'all releases pooled' if audit.pool else how}.",
        f"The truth is in {file.columns['label']!r}{size}.",
    ]
    for role in ("seed", "fold"):
        if role in file.evaluations and len(found := file.evaluations[role].unique()) > 1:
            sentences.append(f"There are {len(found):,} {role}s in {file.columns[role]!r}: {few(found, 5)}.")
    return " ".join(sentences)


def unit(audit: Numbers) -> str:
    return "file" if "line" in audit.file.columns else "release"


def lead_is_established(audit: Numbers) -> bool | None:
    """Whether the model with the highest AUC is better than every other; None if they cannot all be compared."""
    tests = audit.comparisons
    return bool((tests.verdict == "worse").all()) if 0 < len(tests) == len(audit.kinds) - 1 else None


def _best(audit: Numbers) -> tuple[str, str]:
    best = audit.ranked[0]
    row, chance = audit.summary.loc[best], audit.against_chance.set_index("model").loc[best]
    interval = "" if np.isnan(row.auc_low) else f" (95% interval {row.auc_low:.3f} to {row.auc_high:.3f})"
    reasons = [
        f"{best} has an AUC of {row.auc:.3f}{interval}, and {_RELATION[chance.verdict]} chance (0.5){_bound(chance)}."
    ]
    if unit(audit) == "file":
        reasons.append(
            f"Within a file, the top 20% of its lines hold {row.recall_at_20:.0%} of the defective ones, "
            "finding 20% of "
            f"those takes reading {row.effort_to_20:.0%} of the lines, and {row.ifa:.1f} clean lines come "
            "before the first."
        )
    established = lead_is_established(audit)
    if established is not None:
        tests = audit.comparisons.sort_values("auc_difference", ascending=False, kind="stable")
        open_ = tests[tests.verdict != "worse"]
        next_ = (tests if established else open_).iloc[0]
        reasons.append(
            f"It {_RELATION['better' if established else next_.verdict]} {next_.model}, which has "
            f"{audit.means.auc[next_.model]:.3f}{_p(next_.p)}{_bound(next_)}."
        )
        reasons += [f"Nor is it clearly ahead of {few(open_.model[1:], 3)}."] * (len(open_) > 1)
    if chance.verdict != "better":
        short = f"There is no evidence that {'any of them' if len(audit.kinds) > 1 else best} beats chance."
    elif len(audit.kinds) == 1:
        short = f"{best} is the only one, and it beats chance."
    else:
        short = f"{best}, {'and its lead is clear' if established else 'but its lead may be luck'}."
    if len(audit.kinds) > 1 and established is None:
        reasons.append(f"A comparison needs {needs(audit)['comparison']}.")
    return short, " ".join(reasons)


def _size(audit: Numbers) -> tuple[str, str]:
    best = audit.ranked[0]
    tests = audit.against_size[audit.against_size.model == best]
    if tests.empty:
        is_given = unit(audit) == "file" or "size" in audit.file.columns
        return (
            "This file cannot tell.",
            "All are alike in size." if is_given else f"This needs {needs(audit)['effort']}.",
        )
    reasons = [
        f"{VIEWS[row.measure]} {best} {_RELATION[row.verdict]} {_reading_order(row)}: "
        f"{audit.means[row.measure][best]:.3f} against {audit.means[row.measure][row.against]:.3f}{_bound(row)}."
        for row in tests.itertuples()
    ]
    reasons += [f"The view by effort needs {WHAT_SCORES}."] * (audit.kinds[best] == "unknown")
    short = _in_views(tests[tests.against == RIVALS["Size"]], "size")
    if len(with_churn := tests[tests.against == RIVALS["SizeChurn"]]):
        short += f" And size x churn? {_in_views(with_churn, 'that')}"
    return short, " ".join(reasons)


def _reading_order(test: Any) -> str:
    if test.against == RIVALS["SizeChurn"]:
        return "size x churn"
    return f"{'small' if test.measure == 'popt' else 'large'} modules first"


def _in_views(tests: pd.DataFrame, rival: str) -> str:
    wins, losses = ((tests.verdict == word).sum() for word in ("better", "worse"))
    if wins:
        return "Yes." if wins == len(tests) else f"Only in {wins} of {len(tests)} views."
    if losses:
        return f"No: {rival} is better in {losses} of {len(tests)} views."
    return "There is no evidence that it does."


def _bound(test: Any) -> str:
    """What an open verdict could have detected."""
    is_open = test.verdict not in SETTLED and not np.isnan(test.detectable)
    return f"; a gap under {test.detectable:.2g} may well be missed" if is_open else ""


def _threshold(audit: Numbers) -> tuple[str, str]:
    if not audit.thresholds:
        why = (
            "Lines are read in order, not cut."
            if unit(audit) == "file"
            else "Answers of only 0 and 1 leave none to choose."
        )
        return "There is no threshold to choose.", why
    model, choice = next(iter(audit.thresholds.items()))
    verdicts = choice.gains.set_index("against").verdict
    per_100 = {way: 100 * benefit for way, benefit in choice.benefit.items()}
    cut = f"{choice.flag} {_SCALES.get(audit.kinds[model], 'a score of {:g}').format(choice.threshold)}"
    advice = f"{cut}, which is {choice.flagged:.0%} of the modules"
    if audit.kinds[model] == "ranking":
        cut = advice = f"the riskiest {choice.flagged:.0%} of each {unit(audit)}"
    if (verdicts == "better").all():
        short = f"{'Flag' if model == audit.ranked[0] else f'With {model}, flag'} {advice}."
    else:
        plainer = "all" if per_100["all"] > 0 else "none"
        rival = verdicts.index[verdicts != "better"][0] if verdicts[plainer] == "better" else plainer
        short = f"There is no evidence that any threshold beats flagging {rival}."
    reasons = [f"{audit.ranked[0]} answers only 0 and 1, so this is about {model}."] * (
        model != audit.ranked[0]
    )
    reasons.append(
        f"If a missed defect costs as much as {1 / audit.ratio:.3g} false alarms (--miss), {model} does "
        f"best flagging {cut}. "
        f"Judged on {choice.judged_on} than those that chose it, such a threshold gains "
        f"{per_100['model']:z.1f} defective "
        f"modules per 100, net of false alarms; flagging all gains {per_100['all']:z.1f}, and flagging none 0."
    )
    if not np.isnan(share := audit.means.threshold_share[model]):
        reasons.append(
            f"Its probabilities have a Brier score of {audit.means.brier[model]:.3f}; lower is better."
        )
        reasons.append(
            f"It beats the random model at {share:.0%} of thresholds, and with shuffled labels it would at "
            f"{audit.share_by_chance(model):.0%}. That share is no guide to a threshold."
        )
    return short, " ".join(reasons)


def over_time(audit: Numbers, model: str) -> dict[str, Any] | None:
    """The spread of AUC over the dated releases, what the modules' sampling would give, and its change per year."""
    own = audit.releases[audit.releases.model == model].dropna(subset=["date", "auc"])
    if own.date.nunique() < 2:
        return None
    variance = sampling_variance(audit.runs_of(model)[0].dropna(subset="date"), "auc")
    # Projects differ whatever the date, so where a project has several releases only their differences count.
    freedom = len(own) - own.project.nunique()
    within = own.auc - own.groupby("project").auc.transform("mean")
    sd = ((within**2).sum() / freedom) ** 0.5 if freedom else own.auc.std()
    spread = {"releases": len(own), "sd": sd, "sd_by_sampling": variance.mean() ** 0.5}
    return spread | trend(own.auc, own.date, own.project)


def _time(audit: Numbers) -> tuple[str, str]:
    unknown = "The file cannot show whether the model was trained only on what was known before each test."
    if (found := over_time(audit, audit.ranked[0])) is None:
        return "This file cannot tell.", f"This needs {needs(audit)['time']}. {unknown}"
    reasons = [
        f"Over {found['releases']:,} dated {unit(audit)}s the AUC of {audit.ranked[0]} has an SD of {found['sd']:.3f}; "
        f"the sampling of the modules alone would give {found['sd_by_sampling']:.3f}."
    ]
    if np.isnan(found["p"]):
        short = "There are too few dates per project to tell."
    else:
        reasons.append(
            f"Within a project it changes by {found['per_year']:+z.3f} a year ({found['low']:+z.3f} to "
            f"{found['high']:+z.3f})."
        )
        if found["p"] < 0.05:
            short = "No: it gets worse." if found["per_year"] < 0 else "It gets better."
        elif found["sd"] > max(0.05, 1.5 * found["sd_by_sampling"]):
            short = "It has no clear trend, but it varies widely."
        else:
            short = (
                f"Yes, to within {MARGIN} a year."
                if found["low"] > -MARGIN
                else "There is no clear decline, but one cannot be ruled out."
            )
    return short, " ".join([*reasons, "Releases differ in more than their date.", unknown])


def _p(p: float) -> str:
    return "" if np.isnan(p) else " (p < 0.001)" if p < 0.001 else f" (p = {p:.2g})"


def needs(audit: Numbers) -> dict[str, str]:
    """What is missing for the sections "threshold", "effort", "comparison" and "time"."""
    kinds = set(audit.kinds.values())
    missing: dict[str, str] = {}
    if kinds == {"unknown"}:
        missing |= dict.fromkeys(("threshold", "effort"), WHAT_SCORES)
    elif kinds.isdisjoint(PROBABILITIES):
        missing["threshold"] = "probabilities or logits: a ranking, or an answer of 0 or 1, has no threshold"
    if not {"size", "line"} & set(audit.file.columns):
        missing["effort"] = "a size column, such as loc (--size)"
    if len(audit.kinds) < 2:
        missing["comparison"] = "a second score column"
    elif len(audit.comparisons) < len(audit.kinds) - 1:
        missing["comparison"] = (
            "a module column with the same ids, each once per release, for all models (--module)"
        )
    if audit.releases.dropna(subset="auc").groupby("model").date.nunique().get(audit.ranked[0], 0) < 2:
        missing["time"] = (
            "separate releases (leave out --pool)"
            if audit.pool
            else "a date column with at least two releases or periods (--date)"
        )
    return missing


def notes(audit: Numbers) -> list[str]:
    """What a reader must know so as not to be misled."""
    found = list(audit.file.notes)
    every = audit.results.assign(modules=[len(run.scored) for run in audit.runs])
    every = every[every.technique.isin(list(audit.kinds))]
    runs = every.drop_duplicates(audit.run_keys)
    units = "runs" if runs.duplicated(RELEASE).any() else f"{unit(audit)}s"
    if one_class := int(runs.auc.isna().sum()):
        found.append(
            f"{one_class} of {len(runs)} {units} hold one class only, and are left out of the means of AUC and MCC."
        )
    if len(runs) > 1 and (tiny := int((runs.modules < FEW_ROWS).sum())):
        found.append(
            f"{tiny} of {len(runs)} {units} have under {FEW_ROWS} rows, yet count as much as the others (--pool)."
        )
    kinds = pd.Series(audit.kinds)
    if (kinds == "answers").any():
        found.append(
            f"The scores of {few(kinds.index[kinds == 'answers'])} are only 0 and 1, so they get no threshold view."
        )
    if (kinds == "unknown").any() and unit(audit) != "file":
        found.append(
            f"For {few(kinds.index[kinds == 'unknown'])}, the measures at a threshold and by effort need {WHAT_SCORES}."
        )
    if audit.file.turned:
        found.append(f"Low scores count as risky for {few(audit.file.turned)}.")
    return found
