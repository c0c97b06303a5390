import pytest

import defecteval as de


@pytest.fixture
def splits(small):
    return de.splits.time_aware(small, bucket="1Y")
