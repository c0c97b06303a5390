"""The command that needs no data set: a repository's files in the order of size x churn."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from defecteval import outputs
from defecteval.cli.options import Overwrite
from defecteval.errors import InputError

SOURCE = """c cc cpp cxx h hh hpp cs java kt scala groovy go rs swift m mm py pyx rb php pl pm lua r jl js jsx mjs
    ts tsx vue svelte dart ex exs erl hs ml fs clj zig sh sql f90 vb"""
NOT_THE_PRODUCT = """test/** tests/** __tests__/** testdata/** spec/** doc/** docs/** example/** examples/** vendor/**
    third_party/** node_modules/** generated/** dist/** test_* conftest.py *_test.* *.test.* *.spec.* *_spec.rb *Test.*
    *Tests.* *.min.js *_pb2.py *.pb.*"""
GOALS = {"defects": "likeliest to be defective first", "effort": "most risk for each line read first"}


def rank(
    repository: Annotated[Path, Argument(help="A git clone, or a folder in one.")] = Path(),
    goal: Annotated[
        Literal["defects", "effort"],
        Option("--for", help="To find defective files, or for the least reading."),
    ] = "defects",
    top: Annotated[
        int | None, Option(min=0, help="Files to list; 0 for all.  [default: 20; as CSV all]")
    ] = None,
    as_csv: Annotated[bool, Option("--csv", help="Print CSV.")] = False,
    out: Annotated[Path | None, Option(help="Write the list here: .csv, .tsv, .parquet or .xlsx.")] = None,
    include: Annotated[
        list[str] | None,
        Option(
            help="Files that count, such as '*.py'; may be repeated. By default source code, less tests and the like."
        ),
    ] = None,
    exclude: Annotated[list[str] | None, Option(help="Files to leave out, such as 'legacy/*'.")] = None,
    at: Annotated[str, Option(help="The commit, branch or tag.")] = "HEAD",
    until: Annotated[
        str | None, Option(help="The last day that counts.  [default: that of the commit]")
    ] = None,
    days: Annotated[int, Option(help="How many days of commits count.")] = 182,
    overwrite: Overwrite = False,
) -> None:
    """List a git repository's files by size x recent commits. It needs no training."""
    from defecteval.cli.saving import format_of, save
    from defecteval.escaping import to_csv
    from defecteval.metrics import size_churn
    from defecteval.reading import lines_of, recent_commits

    if out:
        format_of(out)
        outputs.check_target(out, overwrite)
    patterns = include or [
        *(f":(icase)*.{suffix}" for suffix in SOURCE.split()),
        *(f":(exclude,glob)**/{pattern}" for pattern in NOT_THE_PRODUCT.split()),
    ]
    files = lines_of(repository, at, [*patterns, *(f":(exclude){each}" for each in exclude or ())]).to_frame()
    if files.empty:
        wanted = f"like {' or '.join(include)}" if include else "source code by its name"
        raise InputError(
            f"No committed file in {repository.absolute()} is {wanted}. Choose others, as in --include '*.py'."
        )
    files["commits"] = recent_commits(repository, until, days, at).reindex(files.index, fill_value=0)
    scored = size_churn(files.lines.to_numpy(), files.commits.to_numpy())
    files["score"] = scored.score if goal == "defects" else scored.risk
    files = files.sort_values("score", ascending=False, kind="stable").reset_index().round(4)
    files["share_read"] = (files.lines.cumsum() / files.lines.sum()).round(4)
    files.insert(0, "rank", files.index + 1)

    shown = files[: (20 if top is None and not (as_csv or out) else top) or None]
    if out:
        save(iter([shown]), out)
        print(f"Wrote {len(shown):,} files to {out}.")
    elif as_csv:
        print(to_csv(shown), end="")
    else:
        print(f"{len(shown):,} of {len(files):,} files, {GOALS[goal]}. Commits are those of {days} days.")
        print("rank   lines  commits     score  code read  path")
        for place, path, lines, commits, score, read in shown.itertuples(index=False):
            name = path if path.isprintable() else repr(path)
            print(f"{place:4} {lines:7} {commits:8} {score:9.2f} {read:10.1%}  {name}")
