from helpers import cli, refusal

import defecteval as de


def test_every_command_obeys_reading_toml_and_says_what_it_chose(table, tmp_path):
    for name in ("oak-1", "elm-1"):
        table.assign(cbo=table.cbo + (name == "oak-1"), failed=table.bug > 1, **{name[:3]: 1}).to_csv(
            tmp_path / f"{name}.csv", index=False
        )
    (tmp_path / "reading.toml").write_text('label = "failed"\nignore = ["oak", "elm"]')
    assert [de.describe(tmp_path / "oak-1.csv")[key] for key in ("label", "metrics")] == [
        "failed",
        ["loc", "cbo"],
    ]
    said = cli(
        "evaluate", ".", "--splits", "herbold", "-t", "ONE", "--out", "out.parquet", cwd=tmp_path
    ).stdout
    assert "The label is failed" in said and "The size is loc" in said
    (tmp_path / "out.parquet").unlink()
    (tmp_path / "reading.toml").write_text('label = "failed"\nignore = ["oak", "elm", "ash"]')
    assert all(
        "'ash'" in refusal(read, path)
        for read, path in ((de.load_corpus, tmp_path), (de.describe, tmp_path / "oak-1.csv"))
    )
