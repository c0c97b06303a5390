from defecteval.data import Training
from defecteval.treatments import Undersample


def test_undersampling_keeps_the_whole_smaller_class(small):
    train = Training.of(small.releases)
    balanced = Undersample(0).prepare(train)
    assert balanced.y.sum() == (~balanced.y).sum() == train.y.sum()
