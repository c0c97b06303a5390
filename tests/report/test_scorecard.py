from defecteval.report.scorecard import verdict


def test_verdicts():
    assert [verdict(0.3, ours, 0.005) for ours in (0.305, 0.29, 0.311, float("nan"))] == [
        "reproduced",
        "close",
        "differs",
        "differs",
    ]
