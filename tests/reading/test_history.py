import io
import os
import subprocess
import sys

import pandas as pd
import pytest

import defecteval as de

ODD = 'src/größe "x",\ny.py'


def git(folder, *arguments, date="2020-06-30T23:59:00Z"):
    variables = {"GIT_COMMITTER_DATE": date, "GIT_AUTHOR_DATE": "2001-01-01T00:00:00Z"}
    settings = ["-c", "user.name=n", "-c", "user.email=n@example.org", "-c", "commit.gpgsign=false"]
    subprocess.run(["git", "-C", folder, *settings, *arguments], env=os.environ | variables, check=True)


def commit(folder, date, lines):
    for name, n in lines.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(f"{date}\n" * n)
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "change", date=date)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The 182 days that end with 30 June 2020 begin on 1 January."""
    folder = tmp_path_factory.mktemp("repository")
    git(folder, "init", "-qb", "main")
    commit(
        folder, "2019-12-31T23:59:59Z", {"src/large.py": 400, "src/old.py": 9, "tests/a.py": 999, "x.md": 999}
    )
    commit(folder, "2020-01-01T00:00:00Z", {"src/busy.py": 25, ODD: 1})
    commit(folder, "2015-01-01T00:00:00Z", {"src/busy.py": 25})  # a wrong clock, at which --since would stop
    git(folder, "checkout", "-qb", "side")
    commit(folder, "2020-03-01T00:00:00Z", {"src/busy.py": 25})
    git(folder, "checkout", "-q", "main")
    git(folder, "mv", "src/old.py", "new.py")
    git(folder, "commit", "-qm", "move")
    git(folder, "merge", "-q", "--no-ff", "-m", "merge", "side")
    git(folder, "tag", "v1")
    commit(folder, "2020-07-01T01:00:00+02:00", {"src/busy.py": 36})
    git(folder, "config", "diff.renames", "true")
    return folder


def rank(folder, *options):
    command = [sys.executable, "-m", "defecteval", "rank", str(folder), *options]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_commits_are_counted_as_defined(repository):
    counts = de.recent_commits(repository, "2020-06-30")
    assert counts.to_dict() == {"src/busy.py": 3, ODD: 1, "src/old.py": 1, "new.py": 1}
    assert de.recent_commits(repository / "src", pd.Timestamp("2020-06-30 08:00")).equals(counts)
    assert de.recent_commits(repository).equals(counts)
    assert de.recent_commits(repository, "2020-06-30", at="v1")["src/busy.py"] == 2
    assert de.recent_commits(repository, "2020-06-30", days=183)["src/large.py"] == 1
    assert de.recent_commits(repository, "2010-01-01").empty


def test_rank_lists_the_source_files_for_each_goal(repository):
    table = pd.read_csv(io.StringIO(rank(repository, "--csv").stdout))
    assert list(zip(table.path, table.score, strict=True)) == [
        ("src/busy.py", 24),
        ("src/large.py", 20),
        ("new.py", 6),
        (ODD, 2),
    ]
    by_effort = pd.read_csv(io.StringIO(rank(repository / "src", "--csv", "--for", "effort").stdout))
    assert by_effort.path.tolist() == [ODD, "src/busy.py", "src/large.py"]
    assert rank(repository, "--include", "*.md").stdout.splitlines()[-1].endswith("x.md")


def test_what_has_no_whole_history_is_refused(repository, tmp_path):
    assert "not a git repository" in rank(tmp_path).stderr
    git(tmp_path, "clone", "-q", "--depth", "1", repository.as_uri(), "shallow")
    assert "git fetch --unshallow" in rank(tmp_path / "shallow").stderr
    with pytest.raises(de.InputError, match="has no commit '--all'"):
        de.recent_commits(repository, at="--all")
    with pytest.raises(de.InputError, match="until must be a date"):
        de.recent_commits(repository, "01/02/2020")
