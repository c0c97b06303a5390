import errno
from pathlib import Path

import pytest

import defecteval as de
from defecteval import files


def test_a_full_disk_leaves_the_earlier_file_whole(tmp_path, monkeypatch):
    files.write(tmp_path / "table.csv", "good")
    write = Path.write_bytes

    def run_out(path, content):
        write(path, content[:2])
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", run_out)
    with pytest.raises(de.DefectevalError, match="table.csv: No space left"):
        files.write(tmp_path / "table.csv", "better")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"table.csv": "good"}
