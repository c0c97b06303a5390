"""The commands that take the user's own files."""

import json
import warnings
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import defecteval as de
from defecteval import files, outputs
from defecteval.cli.options import (
    SCHEMES,
    Bucket,
    Configuration,
    Gap,
    Json,
    Overwrite,
    Projects,
    Scheduler,
    listed,
    split,
    with_reader_options,
)
from defecteval.errors import InputError


@with_reader_options
def describe(
    path: Annotated[str, Argument(help="A release file, or a corpus's folder or name.")],
    as_json: Json = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Show what is understood of a file or a corpus."""
    if not Path(path).is_file() and (Path(path).is_dir() or not Path(path).suffix):
        corpus = de.load_corpus(path, **reading)
        releases = json.loads(corpus.table().to_json(orient="records", date_format="iso"))
        print(
            json.dumps({"metrics": corpus.metrics, "releases": releases}, indent=2)
            if as_json
            else _in_full(corpus)
        )
        return
    found = de.describe(path, **reading)
    readable = {
        "metrics": ", ".join(found["metrics"]),
        "missing": ", ".join(f"{name} ({count})" for name, count in found["missing"].items()),
        "left_out": "; ".join(f"{name or '(unnamed)'}: {reason}" for name, reason in found["left_out"]),
    }
    lines = [
        f"{name.replace('_', ' '):<12}{'none' if value in (None, '') else value}"
        for name, value in (found | readable).items()
    ]
    print(json.dumps(found, indent=2) if as_json else "\n".join(lines))
    if not as_json:
        try:
            with warnings.catch_warnings(action="ignore"):
                corpus = de.load_corpus(path, **reading)
        except InputError as error:
            print(f"\nAs a corpus it cannot be used yet. {error}")
        else:
            if len(corpus) > 1 or found["date"]:
                print(f"\n{_in_full(corpus)}")


def _in_full(corpus: Any) -> str:
    from defecteval.report.tables import to_text

    return f"{corpus.headline()}\nmetrics: {', '.join(corpus.metrics)}\n{to_text(corpus.table())}"


@with_reader_options
def evaluate(
    corpus: Annotated[
        str, Argument(help="jureczko, jira, apache, nasa, commits, simulated, or the path of your own.")
    ],
    technique: Annotated[
        list[str] | None,
        Option(
            "--technique",
            "-t",
            help="Such as Ma12,Turhan09+Logistic,ManualDown; by default the paper's five.",
        ),
    ] = None,
    measure: Annotated[
        list[str] | None, Option("--measure", "-m", help="Such as auc,popt; by default f1, auc, mcc and g.")
    ] = None,
    splits: Annotated[str, Option(help=f"One of {', '.join(SCHEMES)}.")] = "time-aware",
    configuration: Configuration = None,
    bucket: Bucket = "6M",
    gap: Gap = None,
    projects: Projects = None,
    labels: Annotated[
        str, Option(help="Train on the labels as known at the time, or in hindsight.")
    ] = "known",
    min_per_class: Annotated[int, Option(help="The least modules of each class on either side.")] = 5,
    threshold: Annotated[
        float | None, Option(help="A module is flagged above this probability.  [default: 0.5]")
    ] = None,
    seed: Annotated[int, Option(min=0)] = 0,
    seeds: Annotated[int, Option(min=1, help="How many seeds to run, counting up from --seed.")] = 1,
    out: Annotated[Path, Option(help="The tidy table: .csv, .csv.gz, .tsv, .parquet or .xlsx.")] = Path(
        "evaluation.csv"
    ),
    keep_scores: Annotated[
        Path | None, Option(help="Also write each module's score here, for `audit`.")
    ] = None,
    overwrite: Overwrite = False,
    scheduler: Scheduler = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Run named techniques over a corpus, and write the tidy table."""
    from defecteval.cli.saving import format_of, save
    from defecteval.errors import few
    from defecteval.report.tables import to_text

    if keep_scores and keep_scores.resolve() == out.resolve():
        raise InputError("--out and --keep-scores must be different files.")
    targets = [path for path in (out, keep_scores) if path]
    for path in targets:
        format_of(path)
        outputs.check_target(path, overwrite, [Path(corpus)])
    spelling = {name.casefold(): name for name in de.techniques.NAMES}
    techniques = {
        "+".join(spelling.get(part.strip().casefold(), part) for part in name.split("+")): de.technique(name)
        for name in listed(technique) or de.techniques.NAMES[:5]
    }
    measures = [de.metrics.lookup(name).name for name in listed(measure) or ["f1", "auc", "mcc", "g"]]
    timing = {
        "configurations": listed(configuration) or None,
        "bucket": bucket,
        "gap": gap,
        "projects": projects,
        "labels": labels,
    }
    with files.watching() as inputs:
        releases = de.load_corpus(corpus, **reading)
    for path in targets:
        outputs.check_target(path, overwrite, inputs)
    print(f"{releases.headline()}: {few(releases.metrics, 25)}")
    for role, words in {
        "label": "The label is",
        "size": "The size is",
        "known": "The time when it was known is",
    }.items():
        if found := dict.fromkeys(r.details[role] for r in releases if r.details.get(role)):
            print(f"{words} {few(found)}.")
    chosen = split(releases, splits, min_per_class=min_per_class, seed=seed, **timing)
    print(f"{chosen.headline()}.")
    if len(chosen) and (releases.is_commits or any(release.known is not None for release in releases)):
        kinds = set(de.splits.leaks(chosen).labels)
        print(f"The training labels are {kinds.pop() if len(kinds) == 1 else 'hindsight'}.")
    n_runs = len(techniques) * seeds
    format_of(out, n_runs * sum(len(each.test) for each in chosen))
    options: dict[str, Any] = {"seed": seed, "seeds": seeds, "scheduler": scheduler}
    if keep_scores:
        distinct = {(s.train, release, id(s.test_rows)): s.test_rows for s in chosen for release in s.test}
        format_of(
            keep_scores, n_runs * sum(len(key[1] if rows is None else rows) for key, rows in distinct.items())
        )
    results = de.evaluate(chosen, techniques, measures=measures, threshold=threshold, **options)
    save(iter([results]), out)
    if keep_scores:
        on_training = any("training" in de.metrics.lookup(name).needs for name in measures)
        predictions = de.predict(chosen, techniques, on_training=on_training, **options)  # from the cache
        save(predictions.at(threshold).scores_in_parts(), keep_scores)
    compared = de.stats.shared(results)  # what one technique skipped counts for none
    compared, scope = (
        (compared, "Means")
        if len(compared)
        else (results, "No evaluation is shared by all. Each one's means")
    )
    print(
        f"{scope} over {compared.test_release.nunique()} test releases of {compared.test_project.nunique()} project(s):"
    )
    print(to_text(de.stats.means(compared, measures)))
    if seeds > 1:
        spread = de.stats.summary(compared, measures).pivot(
            index="technique", columns="measure", values="seed_sd"
        )
        print(f"Their SD between the {seeds} seeds:\n{to_text(spread.reindex(list(techniques))[measures])}")
    for reason, count in de.skipped(results).reason.value_counts().items():
        print(f"Skipped {count:,}: {reason}.")
    print(f"Wrote {len(results):,} evaluations to {out}.")


@with_reader_options
def audit(
    predictions: Annotated[Path, Argument(help="A file with the truth and one or more models' scores.")],
    out: Annotated[Path | None, Option(help="The HTML report; by default NAME-audit.html.")] = None,
    as_json: Json = False,
    score: Annotated[
        list[str] | None, Option(help="A score column; may be repeated. By default they are found.")
    ] = None,
    model: Annotated[str | None, Option(help="In long form, the column that names the model.")] = None,
    line: Annotated[
        str | None, Option(help="For scores of lines, the column with the line's number.")
    ] = None,
    scores: Annotated[
        str | None, Option(help="What the scores are: probability, percent, logit or ranking.")
    ] = None,
    threshold: Annotated[
        float | None,
        Option(
            help="A module is flagged above this probability, or this score of a ranking.  [default: 0.5]"
        ),
    ] = None,
    fold: Annotated[str | None, Option(help="The column that names the fold or repetition.")] = None,
    risky: Annotated[
        str | None, Option(help="Which end of the scores is risky: high, low, or NAME=low,NAME=high.")
    ] = None,
    pool: Annotated[bool, Option("--pool", help="Measure all releases and folds together.")] = False,
    bucket: Bucket = "6M",
    miss: Annotated[float, Option(help="The cost of a missed defective module.")] = 3,
    false_alarm: Annotated[float, Option(help="The cost of a false alarm.")] = 1,
    overwrite: Overwrite = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Judge predictions from any tool, and write a report."""
    from defecteval.auditing.audit import report_paths

    if as_json and out:
        raise InputError(
            "--json prints the numbers and writes no report. Leave out --out, or redirect with >."
        )
    report = None if as_json else out or Path(f"{predictions.stem}-audit.html")
    reading |= {
        "score": score or (),
        "model": model,
        "line": line,
        "fold": fold,
        "scores": scores,
        "risky": risky,
    }
    reading |= {"threshold": threshold, "pool": pool, "bucket": bucket}
    result = de.audit(predictions, report, miss=miss, false_alarm=false_alarm, overwrite=overwrite, **reading)
    if report:
        page, folder = report_paths(report)
        print(f"{result}\n\nThe report is {page}; its figures and tables are in {folder}/.")
    else:
        print(json.dumps(result.to_dict(), indent=1, allow_nan=False))
