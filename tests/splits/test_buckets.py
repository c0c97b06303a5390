from helpers import release

import defecteval as de


def test_buckets_follow_the_calendar():
    corpus = [
        release("a", "1999-11-05"),
        release("b", "1999-12-31"),
        release("c", "2000-01-01"),
        release("d", "2001-06-30"),
    ]
    series = de.splits.buckets(corpus, "6M")
    assert [(f"{each.start:%Y-%m}", len(each.releases)) for each in series] == [
        ("1999-07", 2),
        ("2000-01", 1),
        ("2000-07", 0),
        ("2001-01", 1),
    ]
    assert len(de.splits.buckets(corpus, "6M", keep_empty=False)) == 3
    assert [len(each.releases) for each in de.splits.buckets(corpus[:3], "57D")] == [2, 1]
