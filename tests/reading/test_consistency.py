import pandas as pd
from helpers import refusal

import defecteval as de


def test_a_shuffled_and_trimmed_copy_under_another_project_is_refused(table):
    both = pd.concat(
        [table.assign(project="oak"), table.sample(frac=0.8, random_state=0).assign(project="elm")]
    )
    assert "same rows" in refusal(de.load_corpus, both)


def test_projects_that_were_read_as_versions_are_named_when_no_split_is_left(table, tmp_path):
    table[:200].to_csv(tmp_path / "ar1.csv", index=False)
    table[200:].to_csv(tmp_path / "ar3.csv", index=False)
    for scheme in (de.splits.herbold_method, de.splits.cross_project):
        assert "ar1, ar3 were read as versions of one project, 'ar'" in refusal(
            scheme, de.load_corpus(tmp_path)
        )
