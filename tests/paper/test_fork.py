import shutil

from helpers import cli


def test_a_paper_of_one_s_own_builds_in_a_fresh_clone_and_keeps_what_was_there(tmp_path):
    own, clone = tmp_path / "own", tmp_path / "clone"
    own.mkdir()
    (own / "README.md").write_text("mine")
    cli("init", own)
    assert (own / "README.md").read_text() == "mine"
    assert (own / "requirements.txt").read_text().startswith("defecteval[lab,pdf,site]")
    assert "already has paper.toml" in cli("init", own, check=False).stderr
    cli("paper", cwd=own / "notebooks")
    assert "Size" in (own / "figures" / "10_my_idea" / "finding.txt").read_text()

    shutil.copytree(own, clone, ignore=shutil.ignore_patterns(".build", ".defecteval-outputs.json"))
    for command in ("verify", "pdf", "html"):
        cli(command, cwd=clone)
    assert (clone / "figures" / "paper.pdf").exists()
    assert "My paper" in (clone / "site" / "10_my_idea.html").read_text("utf-8")
