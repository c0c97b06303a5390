import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import defecteval as de


@pytest.mark.parametrize("cache", ["writable", "blocked/too"])
def test_the_kernels_compile_where_the_install_cannot_be_written(cache, tmp_path):
    # A file in a folder's place stops root too, which permissions would not.
    library = shutil.copytree(
        Path(de.__file__).parent, tmp_path / "defecteval", ignore=shutil.ignore_patterns("__pycache__")
    )
    for path in (library / "__pycache__", tmp_path / "blocked"):
        path.touch()
    variables = {
        "DEFECTEVAL_CACHE": str(tmp_path / cache),
        "HOME": str(tmp_path / "blocked"),
        "XDG_CACHE_HOME": "",
        "NUMBA_CACHE_DIR": "",
    }
    script = "import numpy, defecteval.learners.binning as b; b.bin_metrics(numpy.eye(2)); print(b.__file__)"
    output = subprocess.check_output(
        [sys.executable, "-B", "-c", script], cwd=tmp_path, env=os.environ | variables, text=True
    )
    assert output.startswith(str(library)) and bool(list(tmp_path.rglob("*.nbi"))) == (cache == "writable")
