import pytest


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "mine").mkdir()
    (folder / "acme-1.1.csv").write_text("wmc,loc,bug\n1,10,0\n2,20,1\n")
    (folder / "acme-1.10.csv").write_text("BUGS;LOC;WMC\n1;30;3\n0;40;4\n")
    return folder
