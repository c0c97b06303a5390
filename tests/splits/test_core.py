import pandas as pd
import pytest
from helpers import TOY

import defecteval as de
from defecteval.splits import time_aware


def test_splits_export_without_overwriting(tmp_path):
    splits, path = time_aware(TOY, "II", bucket="1Y", gap=0), tmp_path / "splits.csv"
    splits.to_csv(path)
    assert pd.read_csv(path).groupby(["split", "role"]).release.sum().tolist() == ["jk", "i", "k", "ij"]
    with pytest.raises(de.InputError, match="already exists"):
        splits.to_csv(path)


def test_a_slice_of_splits_is_splits(small):
    splits = de.splits.next_version(small)
    assert len(de.evaluate(splits[:2], {"t": de.technique("ManualDown")})) == len(splits[:2].table()) == 2
