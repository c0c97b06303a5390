"""Write an audit as one page that needs no network, with its figures and tables as files beside it."""

import base64
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

import jinja2
import matplotlib.style
import pandas as pd

from defecteval import files
from defecteval.auditing import verdict
from defecteval.auditing.figures import Figures
from defecteval.auditing.numbers import AT_THRESHOLD, BY_EFFORT, SIZE_ONLY, Numbers
from defecteval.metrics import ranges_in_words
from defecteval.plots import SETTINGS, axis_label
from defecteval.report import tables
from defecteval.report.figures import rendered

MOST_SHOWN = 60  # rows of a table; its files have them all


def write_report(audit: Numbers, page: Path, folder: Path) -> None:
    contents: dict[str, bytes | str] = {}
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
            contents[f"{name}.csv"] = tables.to_csv(table)
            contents[f"{name}.tex"] = tables.to_latex(table, name, caption)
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
    for name, content in contents.items():
        files.write(folder / name, content)
    files.write(page, html)


def _tables(audit: Numbers) -> Iterator[tuple[str, pd.DataFrame, str]]:
    summary, words = (
        audit.summary.loc[audit.ranked],
        lambda name: name.replace("_", " ").replace("auc", "AUC"),
    )
    everything = audit.means.reindex([*audit.ranked, *SIZE_ONLY.values()])
    levels = summary[["auc", "auc_low", "auc_high"]].set_axis(["AUC", "low", "high"], axis=1)
    yield "auc", levels.join(audit.spread.add_prefix("SD between ")), "AUC with its 95% interval."

    tests = audit.comparisons.set_index("model").drop(columns=["against", "releases"]).rename(columns=words)
    yield (
        "comparisons",
        tests,
        (
            f"Each model minus {audit.ranked[0]}, with Holm's p. The last columns are shares of thresholds: "
            "a model wins "
            "where neither its recall nor its false alarm rate is worse, and one is better."
        ),
    )
    tests = audit.against_size.assign(view=audit.against_size.measure.map(axis_label)).set_index(
        ["view", "against", "model"]
    )
    yield (
        "against_size",
        tests[["difference", "low", "high", "p", "verdict"]],
        "Each model minus the best size baseline.",
    )

    chosen = {
        name: {
            "threshold": choice.threshold,
            "share flagged": choice.flagged,
            "net benefit per 100": 100 * choice.benefit["model"],
            **{f"against flagging {row.against}": row.verdict for row in choice.gains.itertuples()},
        }
        for name, choice in audit.thresholds.items()
    }
    yield (
        "net_benefit",
        pd.DataFrame.from_dict(chosen, orient="index").rename_axis("model"),
        "The best threshold, and what choosing one gains on other rows.",
    )

    ranges = {
        name: ranges_in_words(found)
        for name in audit.ranked
        if (found := audit.better_than_random(name)) is not None
    }
    shares = {
        "share of thresholds": summary.threshold_share,
        "by chance": summary.index.map(audit.share_by_chance),
        "thresholds": pd.Series(ranges, dtype=object),
    }
    yield (
        "better_than_random",
        pd.DataFrame(shares, summary.index),
        (
            "Where recall is at least 1 - t and the false alarm rate at most 1 - t, as Lavazza et al. ask; "
            "of several runs, in most."
        ),
    )
    yield (
        "at_threshold",
        everything[[*AT_THRESHOLD, "mcc_top_20"]].rename(columns=axis_label),
        (
            "With modules flagged above 0.5, or above the threshold given. A size baseline flags a fixed share."
        ),
    )
    yield (
        "effort",
        everything[BY_EFFORT].rename(columns=axis_label),
        (
            "With modules read in falling order of probability per line. IFA counts the clean ones before "
            "the first defect."
        ),
    )
    if len(audit.releases) > len(summary):
        table = audit.releases[["model", "project", "release", "date", "auc", "mcc", "popt", "ifa"]].replace(
            "", None
        )
        yield (
            "releases",
            table.rename(columns=axis_label),
            f"Each {verdict.unit(audit)}, averaged over any seeds and folds.",
        )
