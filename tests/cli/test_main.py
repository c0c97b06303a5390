import re
import subprocess
import sys

import pytest
from helpers import cli


def test_help_imports_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "defecteval", "--help"],
        capture_output=True,
        text=True,
        check=True,
    )
    assert "audit" in done.stdout and not re.search(r"\| +(numpy|pandas)\b", done.stderr)


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        (["describe", "absent.csv"], "no file"),
        (["evaluate", "simulated", "-t", "Ma13"], "Ma12"),
        (["evaluate", "jureczko"], "DEFECTEVAL_DATA"),
        (["new", "../up"], "Use letters"),
    ],
)
def test_an_error_is_one_line(arguments, remedy, tmp_path, monkeypatch):
    monkeypatch.delenv("DEFECTEVAL_DATA", raising=False)
    done = cli(*arguments, cwd=tmp_path, check=False)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1) and remedy in done.stderr
