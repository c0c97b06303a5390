"""Write an audit as one page that needs no network, with its figures and tables as files beside it."""

import base64
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

import jinja2
import matplotlib.style
import pandas as pd

from defecteval import outputs
from defecteval.auditing import verdict
from defecteval.auditing.figures import Figures
from defecteval.auditing.numbers import AT_THRESHOLD, BASELINES, BY_EFFORT, Numbers
from defecteval.metrics import ranges_in_words
from defecteval.plots import SETTINGS, axis_label
from defecteval.report import tables
from defecteval.report.figures import rendered

MOST_SHOWN = 60  # rows of a table; its files have them all


def write_report(audit: Numbers, page: Path, folder: Path, inputs: list[Path]) -> None:
    contents: dict[str, bytes] = {}
    figures, shown = defaultdict(list), []
    with matplotlib.style.context(["default", SETTINGS]):  # whatever the user's own settings
        for section, name, figure, caption in Figures(audit):
            contents[f"{name}.png"], contents[f"{name}.pdf"] = png, _ = rendered(figure)
            picture = base64.b64encode(png).decode()
            figures[section].append(
                {"name": name, "caption": caption, "png": picture, "inches": figure.get_figwidth()}
            )
    for name, table, caption in _tables(audit):
        if len(table := table.dropna(how="all").dropna(axis=1, how="all")):
            contents[f"{name}.csv"] = tables.to_csv(table).encode()
            contents[f"{name}.tex"] = tables.to_latex(table, name, caption).encode()
            more = f" The first {MOST_SHOWN} of {len(table):,} rows." * (len(table) > MOST_SHOWN)
            shown.append({"name": name, "html": tables.to_html(table[:MOST_SHOWN], caption + more)})
    template = jinja2.Template(Path(__file__).with_suffix(".html").read_text("utf-8"), autoescape=True)
    html = template.render(
        source=audit.file.source,
        opening=verdict.opening(audit),
        answers=verdict.answers(audit),
        notes=verdict.notes(audit),
        figures=figures,
        tables=shown,
        folder=quote(folder.name),
    )
    for name in contents:
        outputs.check_target(folder / name, True, inputs)
    named = {f"{folder.name}/{name}": content for name, content in contents.items()} | {
        page.name: html.encode()
    }
    outputs.Outputs(page.parent, page.name).replace(named, overwrite=True, vouched=[page.name])


def _tables(audit: Numbers) -> Iterator[tuple[str, pd.DataFrame, str]]:
    """Each table's name, content and caption. The best model comes first, so that no cut loses it."""
    summary = audit.summary.loc[audit.ranked]
    everything = audit.means.reindex([*audit.ranked, *BASELINES.values()])
    levels = summary[["auc", "auc_low", "auc_high"]].set_axis(["AUC", "low", "high"], axis=1)
    levels = levels.join(audit.spread.add_prefix("SD between ")).assign(**{"Brier score": summary.brier})
    yield "auc", levels, "AUC with its 95% interval. Brier's score, lower is better, judges probabilities."

    tests = audit.comparisons.sort_values("auc_difference", ascending=False, kind="stable").set_index("model")
    caption = (
        f"Each model minus {audit.ranked[0]}, with Holm's p. The last columns are shares of thresholds: a model wins "
        "where neither its recall nor its false alarm rate is worse, and one is better."
    )
    headings = {"auc_difference": "AUC difference", "trades_off": "trades off"}
    yield "comparisons", tests.drop(columns=["against", "releases"]).rename(columns=headings), caption

    tests = _best_first(audit.against_size.assign(view=audit.against_size.measure.map(axis_label)), audit)
    tests = tests.set_index(["model", "view", "against"])[
        ["difference", "low", "high", "p", "verdict", "detectable"]
    ]
    caption = "Each model minus the baseline. A true difference below the detectable one may well be missed."
    yield "against_size", tests, caption

    chosen = {
        name: {"threshold": choice.threshold, "share flagged": choice.flagged}
        | {"net benefit per 100": 100 * choice.benefit["model"]}
        | {f"against flagging {row.against}": row.verdict for row in choice.gains.itertuples()}
        for name, choice in audit.thresholds.items()
    }
    caption = (
        "The best threshold, on the scale of the file's scores, and what choosing one gains on other rows."
    )
    yield "net_benefit", pd.DataFrame.from_dict(chosen, orient="index").rename_axis("model"), caption

    ranges = {name: found for name in audit.ranked if (found := audit.better_than_random(name)) is not None}
    shares = summary.threshold_share.to_frame("share of thresholds")
    shares["by chance"] = summary.index.map(audit.share_by_chance)
    shares["thresholds"] = pd.Series(
        {name: ranges_in_words(each) for name, each in ranges.items()}, dtype=object
    )
    caption = "Where recall is at least 1 - t and the false alarm rate at most 1 - t, as Lavazza et al. ask"
    yield "better_than_random", shares, f"{caption}; of several runs, in most."

    caption = (
        "With modules flagged above 0.5, or above the threshold given. A size baseline flags a fixed share."
    )
    yield "at_threshold", everything[[*AT_THRESHOLD, "mcc_top_20"]].rename(columns=axis_label), caption

    caption = "With modules read in falling order of probability per line. IFA counts the clean ones before the first"
    yield "effort", everything[BY_EFFORT].rename(columns=axis_label), f"{caption} defect."

    if len(audit.releases) > len(summary):
        table = _best_first(audit.releases, audit)[
            ["model", "project", "release", "date", "auc", "mcc", "popt", "ifa"]
        ]
        caption = f"Each {verdict.unit(audit)}, averaged over any seeds and folds."
        yield "releases", table.replace("", None).rename(columns=axis_label), caption


def _best_first(table: pd.DataFrame, audit: Numbers) -> pd.DataFrame:
    return table.sort_values(
        "model", key=lambda names: names.map(audit.ranked.index), kind="stable", ignore_index=True
    )
