"""The commands that let other people's models join ours."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import defecteval as de
from defecteval import outputs
from defecteval.cli import options
from defecteval.errors import InputError


def benchmark(
    name: Annotated[str, Argument(help="jureczko, jira, apache or commits.")],
    technique: Annotated[
        list[str] | None,
        Option(
            "--technique", "-t", help="A named technique such as Ma12+Forest, or file.py:name for your own."
        ),
    ] = None,
    scores: Annotated[Path | None, Option(help="A folder from `export`, with your scores in it.")] = None,
    kind: Annotated[
        str, Option(help="What those are: probabilities, counts, margins or ranking.")
    ] = "probabilities",
    seeds: Annotated[int, Option(min=1, help="How many seeds to run.")] = 1,
    out: Annotated[Path | None, Option(help="Also write the tidy table: .csv, .parquet or .xlsx.")] = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Show a benchmark's leaders, and fit or judge your own entries beside them."""
    from defecteval.cli.saving import format_of, save
    from defecteval.report.leaderboard import standings
    from defecteval.report.tables import to_text

    if scores and technique:
        raise InputError("Give --scores or --technique, not both.")
    if out:
        format_of(out)
        outputs.check_target(out, overwrite)
    chosen = de.benchmark(name)
    entries = de.read_scores(scores, kind) if scores else dict(map(_technique, options.listed(technique)))
    results = chosen.enter(entries, seeds) if scores or technique else chosen.results
    print(
        f"{chosen.headline()}." + " Yours come on top, and each p is adjusted for all rivals." * bool(entries)
    )
    for measure in ("auc", "mcc_top_20", "popt"):
        print(f"\n{de.metrics.lookup(measure).label}\n{to_text(standings(results, measure))}")
    if out:
        save(iter([results]), out)
        print(f"Wrote {len(results):,} evaluations to {out}.")


def _technique(given: str) -> tuple[str, Any]:
    import runpy

    path, _, name = given.rpartition(":")
    if not path:
        return given, de.technique(given)
    if name not in (defined := runpy.run_path(path)):
        raise InputError(f"{path} defines no {name!r}.")
    return name, defined[name]


@options.with_reader_options
def export(
    source: Annotated[
        str, Argument(help="A benchmark's name; or a corpus, which is then split as for `evaluate`.")
    ],
    folder: Annotated[Path, Argument(help="A new folder for the tasks.")],
    splits: Annotated[str | None, Option(help=f"One of {', '.join(options.SCHEMES)}.")] = None,
    configuration: options.Configuration = None,
    bucket: Annotated[str | None, Option(help="The length of a time bucket.  [default: 6M]")] = None,
    gap: options.Gap = None,
    projects: options.Projects = None,
    labels: Annotated[str | None, Option(help="known, as is the default, or hindsight.")] = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Write training and test rows as CSV files, for a model in any language."""
    design = {"configurations": options.listed(configuration) or None, "bucket": bucket, "gap": gap}
    design |= {"projects": projects, "labels": labels}
    design = {name: value for name, value in design.items() if value is not None}
    if source.lower() in de.entering.DESIGNS and not (splits or design or reading):
        de.export(de.benchmark(source).splits, folder)
        judge = f"`defecteval benchmark {source} --scores FOLDER`"
    else:
        de.export(options.split(de.load_corpus(source, **reading), splits or "time-aware", **design), folder)
        judge = "`de.measure(de.read_scores(FOLDER))`"
    print(f"Add <model>.scores.csv, with id and score, to each task. Then judge them with {judge}.")
