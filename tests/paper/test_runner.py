"""`defecteval paper`, on small papers of its own."""

import os
import shutil
import signal
import sqlite3
import subprocess
import time
from contextlib import closing

import pandas as pd
import pytest
from helpers import COMMAND, ROOT, cli, snapshot, write_notebook

from defecteval import files
from defecteval.paper import build
from defecteval.paper.notebook import Notebook
from defecteval.paper.stamps import is_sealed, write_seals

RECORD = """
import pandas as pd, defecteval as de
table = de.recorded("numbers", lambda n: pd.DataFrame({"square": [n * n]}), n=n)
de.table(table, "squares", "Squares.")
"""


@pytest.fixture
def home(tmp_path):
    write_notebook(tmp_path / "paper", "01_first", "n = 3", RECORD)
    return tmp_path / "paper"


def test_only_what_changed_runs_again_and_nothing_else_moves(home):
    write_notebook(home, "02_second", "", "import sys; print('noise', file=sys.stderr); 1 + 1")
    write_seals(home / "notebooks")
    first = cli("paper", cwd=home)
    built = snapshot(home)
    assert "2 notebook(s) run" in first.stdout and "noise" in first.stderr
    assert built["figures/01_first/squares.csv"] == b"square\n9\n"
    assert not any(
        word in built["notebooks/02_second.ipynb"] for word in (b"papermill", b'"stderr"', str(home).encode())
    )
    assert "0 notebook(s) run" in cli("paper", cwd=home).stdout

    (home / "figures" / "01_first" / "squares.tex").unlink()
    assert "1 notebook(s) run, 1 up to date" in cli("paper", cwd=home).stdout
    assert snapshot(home) == built

    write_notebook(home, "01_first", "n = 3", RECORD.replace('"squares"', '"renamed"'))
    assert "1 notebook(s) run, 1 up to date" in cli("paper", cwd=home).stdout
    assert sorted(os.listdir(home / "figures" / "01_first")) == ["renamed.csv", "renamed.tex"]


def test_each_notebook_has_a_kernel_to_itself_that_draws_inline(home):
    code = "import numpy, matplotlib.pyplot as plt\nassert not hasattr(numpy, 'mark')\nnumpy.mark = plt.plot([1, 2])"
    for number in range(2, 7):
        write_notebook(home, f"0{number}_more", "", code)
    cli("paper", cwd=home)
    assert all(b"image/png" in text for name, text in snapshot(home).items() if "_more" in name)


def test_other_parameters_go_to_another_folder(home):
    before = snapshot(home)
    cli("paper", "first", "-p", "n=5", cwd=home)
    assert (
        home / "runs" / "01_first_n-5" / "figures" / "01_first" / "squares.csv"
    ).read_text() == "square\n25\n"
    assert (
        "Choose another --out"
        in cli("paper", "first", "-p", "n=5", "--out", ".", cwd=home, check=False).stderr
    )
    assert snapshot(home) == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["first", "-p", "nn=5"], "no parameter 'nn'. Did you mean 'n'?"),
        (["-p", "m=5"], "no parameter 'm'"),
        (["-p", "n=five"], "like 3"),
        (["tenth"], "01_first"),
    ],
)
def test_a_slip_on_the_command_line_is_an_error(home, arguments, message):
    done = cli("paper", *arguments, cwd=home, check=False)
    assert done.returncode == 1 and message in done.stderr and len(done.stderr.splitlines()) == 1


def test_a_failing_cell_is_named_and_damages_nothing(home):
    cli("paper", cwd=home)
    write_notebook(home, "01_first", "n = 4", RECORD, "share = 1 / 0")
    before = snapshot(home)
    done = cli("paper", cwd=home, check=False)
    assert done.returncode == 1
    assert (
        "01_first.ipynb failed in cell 3 (share = 1 / 0)" in done.stderr
        and "ZeroDivisionError" in done.stderr
    )
    assert snapshot(home) == before


def test_verify_fails_when_a_record_disagrees(home):
    cli("paper", cwd=home)
    assert "All 1 records" in cli("verify", cwd=home).stdout
    write_notebook(home, "01_first", "n = 3", RECORD.replace("n * n", "n * n + 1"))
    done = cli("verify", cwd=home, check=False)
    assert done.returncode == 1 and "numbers.parquet: square differs in 1 rows" in done.stderr
    assert pd.read_parquet(home / "results" / "01_first" / "numbers.parquet").square[0] == 9


def test_without_the_data_the_real_paper_is_rebuilt_from_results(tmp_path, monkeypatch):
    monkeypatch.delenv("DEFECTEVAL_DATA", raising=False)
    lines = cli("paper", "01_data_and_splits", "--out", tmp_path / "out", cwd=ROOT).stdout.splitlines()
    assert all("cannot be reached" in line and "results/" in line for line in (lines[0], lines[-1]))
    for table in (ROOT / "figures" / "10_data_and_splits").glob("*.csv"):
        assert (
            tmp_path / "out" / "figures" / "10_data_and_splits" / table.name
        ).read_text() == table.read_text()
    done = cli("paper", "12_stability", "-p", "gap=2", "--out", tmp_path / "other", cwd=ROOT, check=False)
    assert done.returncode == 1 and "gap=1, not 2" in done.stderr and "DEFECTEVAL_DATA" in done.stderr
    assert "needs the raw data" in cli("verify", cwd=ROOT, check=False).stderr


def test_a_killed_run_resumes_to_the_same_result(home, tmp_path):
    reached, go_on = tmp_path / "reached", tmp_path / "go_on"
    wait = f"import os, time\nopen({str(reached)!r}, 'w').close()\n"
    wait += f"while not os.path.exists({str(go_on)!r}): time.sleep(0.05)"
    write_notebook(home, "01_first", "n = 3", RECORD, wait)
    before, undisturbed = snapshot(home), shutil.copytree(home, tmp_path / "undisturbed")
    with subprocess.Popen([*COMMAND, "paper"], cwd=home) as victim:
        while not reached.exists() and victim.poll() is None:
            time.sleep(0.05)
        victim.send_signal(signal.SIGKILL)
    assert reached.exists() and snapshot(home) == before
    go_on.touch()
    for folder in (home, undisturbed):
        cli("paper", cwd=folder)
    assert snapshot(home) == snapshot(undisturbed) != before


def test_two_runs_at_once_do_the_work_once(home):
    write_seals(home / "notebooks")
    runs = [
        subprocess.Popen([*COMMAND, "paper"], cwd=home, stdout=subprocess.PIPE, text=True) for _ in range(2)
    ]
    last_lines = sorted(run.communicate()[0].splitlines()[-1][:17] for run in runs)
    assert last_lines == ["0 notebook(s) run", "1 notebook(s) run"]
    assert (home / "figures" / "01_first" / "squares.csv").read_text() == "square\n9\n"


def test_an_output_folder_that_cannot_be_written(home, tmp_path):
    (tmp_path / "file").touch()
    done = cli("paper", "--out", tmp_path / "file" / "out", cwd=home, check=False)
    assert done.returncode == 1 and "Cannot write in" in done.stderr and "Traceback" not in done.stderr


def test_an_edited_notebook_in_the_output_folder_is_kept(home, tmp_path):
    write_notebook(tmp_path / "out", "01_first", "n = 3", "'my own work'")
    mine = snapshot(tmp_path / "out")
    assert (
        "not written by this command" in cli("paper", "--out", tmp_path / "out", cwd=home, check=False).stderr
    )
    assert snapshot(tmp_path / "out") == mine


def test_a_notebook_whose_inputs_are_not_vouched_for_always_runs(home, tmp_path):
    write_seals(home / "notebooks")
    parquet, database = str(tmp_path / "a.parquet"), str(tmp_path / "b.sqlite")
    code = f"import sqlite3, pandas as pd\nprint(pd.read_parquet({parquet!r}).a[0], "
    code += f"pd.read_sql('select a from t', sqlite3.connect({database!r})).a[0])"
    write_notebook(home, "01_first", "", code)
    for value in (11, 22):
        (table := pd.DataFrame({"a": [value]})).to_parquet(parquet)
        with closing(sqlite3.connect(database)) as connection:
            table.to_sql("t", connection, if_exists="replace")
        assert "1 notebook(s) run" in cli("paper", cwd=home).stdout
        assert f"{value} {value}" in (home / "notebooks" / "01_first.ipynb").read_text()


def test_a_seal_covers_the_shared_modules_and_no_parameters(home):
    write_seals(home / "notebooks")
    cli("paper", "first", "-p", "n=5", cwd=home)
    assert "1 notebook(s) run" in cli("paper", "first", "-p", "n=5", cwd=home).stdout
    files.write(home / "notebooks" / "studies" / "mine.py", "")
    assert not is_sealed(Notebook(home / "notebooks" / "01_first.ipynb"))


@pytest.mark.parametrize("name", ["08_first", "first", "notebooks/08_first.ipynb", "01"])
def test_a_notebook_is_found_whatever_number_stands_before_its_name(name, home):
    write_notebook(home, "08_first_again", "", "1")
    assert (
        build._find(name, [Notebook(path) for path in (home / "notebooks").glob("*.ipynb")]).name
        == "01_first"
    )


@pytest.mark.parametrize("name", ["corpus", "second_corpus", "commits"])
def test_a_path_to_data_is_found_from_where_the_command_ran(name, home, monkeypatch):
    write_notebook(home, "02_data", f"{name} = ''\nrelease = ''")
    monkeypatch.chdir(home)
    values = Notebook(home / "notebooks" / "02_data.ipynb").parameters(
        {name: "notebooks", "release": "notebooks"}
    )
    assert values == {name: str(home.resolve() / "notebooks"), "release": "notebooks"}


def test_the_article_names_a_notebook_that_changed_since_it_was_written(home):
    write_notebook(home, "00_index", "", "from defecteval.paper import article\narticle.warn_of_changes()")
    write_seals(home / "notebooks")
    for n, is_named in ((3, False), (4, True)):
        write_notebook(home, "01_first", f"n = {n}", RECORD)
        cli("paper", cwd=home)
        assert ("have changed" in (home / "notebooks" / "00_index.ipynb").read_text("utf-8")) == is_named
