import tracemalloc

import numpy as np
import pytest
from helpers import release
from scipy.spatial.distance import cdist

import defecteval as de
from defecteval.treatments import (
    Amasaki15,
    CamargoCruz09,
    Ma12,
    Nam15,
    Training,
    Undersample,
    Watanabe08,
    neighbours,
)

TEST = np.array([[2.0, 0, 5], [6, 0, 15]])


def training(*blocks):
    return Training.of([release(f"r{n}", X=X) for n, X in enumerate(blocks)])


def treated(treatment, train, test=TEST):
    return treatment.adapt(treatment.prepare(train), test)


def test_watanabe_scales_either_side():
    train = training([[1, 4, 0], [3, 8, 0]])
    assert treated(Watanabe08(), train)[1].tolist() == [[1, 0, 5], [3, 0, 15]]
    assert np.array_equal(
        treated(Watanabe08("training"), train)[0].X, [[2, 0, np.nan], [6, 0, np.nan]], equal_nan=True
    )
    each = treated(
        Watanabe08("each training release"), training([[1, 1, 1], [3, 1, 1]], [[10, 1, 1], [30, 1, 1]])
    )[0]
    assert each.X[:, 0].tolist() == [2, 6, 2, 6]


@pytest.mark.parametrize("lower", [False, True])
def test_camargo_cruz_aligns_the_medians_of_logs(lower):
    train, test = treated(CamargoCruz09(lower), training([[1, 4, 0], [3, 8, 0], [9, 9, 1], [50, 2, 7]]))
    method = "lower" if lower else "linear"
    assert test == pytest.approx(np.log1p(TEST))
    assert np.quantile(train.X, 0.5, axis=0, method=method) == pytest.approx(
        np.quantile(test, 0.5, axis=0, method=method)
    )


@pytest.mark.parametrize(("exponent", "raw"), [(2, [3, 2 / 4, 0]), (0.5, [3, 2 / 2**0.5, 0])])
def test_ma_weights(exponent, raw):
    train, _ = treated(Ma12(exponent), training([[2, 0, 15], [6, 0, 16], [1, 1, np.nan]]))
    assert train.weights == pytest.approx(np.array(raw) / np.mean(raw))


def test_nam_relabels_and_keeps_the_metric_with_the_fewest_violations():
    X = [[1, 1, 1], [2, 2, 6], [3, 5, 2], [4, 3, 3], [5, 4, 4], [6, 6, 5]]
    # High cells per row: 0 1 1 1 3 3, so the last two rows are defective; each metric has one violation.
    kept = Nam15().prepare(training(X))
    assert (kept.metrics, kept.X[:, 0].tolist(), kept.y.tolist()) == (
        ("m0", "m1", "m2"),
        [1, 5, 6],
        [False, True, True],
    )
    with pytest.raises(de.CannotApply):
        Nam15().prepare(training([[1, 1], [1, 1], [1, 1]]))


def nearest_by_brute_force(points):
    distances = cdist(points, points, "sqeuclidean")
    np.fill_diagonal(distances, np.inf)
    return (distances <= distances.min(axis=1, keepdims=True) * (1 + 1e-12)).any(axis=0)


@pytest.mark.parametrize("seed", range(12))
def test_nearest_neighbours_equal_brute_force(seed, monkeypatch):
    monkeypatch.setattr(neighbours, "BLOCK", 16)
    monkeypatch.setattr(neighbours, "SPAN", 33)
    rng = np.random.default_rng(seed)
    shape = (rng.choice([2, 34, 400]), rng.integers(1, 9))
    points = rng.integers(0, 7, shape) / 6 if seed % 2 else rng.random(shape) ** 6
    assert np.array_equal(neighbours.is_nearest_to_another(points), nearest_by_brute_force(points))


def test_nearest_neighbours_need_no_quadratic_memory():
    points = np.random.default_rng(0).random((20_000, 4))
    tracemalloc.start()
    neighbours.is_nearest_to_another(points)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6  # all the distances would take 3.2 GB


def test_amasaki_filters_metrics_and_then_rows(small):
    train = Training.of(small.releases[:3])
    logs = np.log1p(train.X)
    scaled = (logs - logs.min(axis=0)) / np.ptp(logs, axis=0)
    metrics = nearest_by_brute_force(scaled.T)
    rows = nearest_by_brute_force(scaled[:, metrics])
    assert 0 < metrics.mean() < 1 and 0 < rows.mean() < 1
    assert pytest.approx(logs[rows][:, metrics]) == Amasaki15().prepare(train).X
    assert pytest.approx(logs) == Amasaki15(filters=False).prepare(train).X


def test_undersampling_keeps_the_whole_smaller_class(small):
    train = Training.of(small.releases)
    balanced = Undersample(0).prepare(train)
    assert balanced.y.sum() == (~balanced.y).sum() == train.y.sum()


@pytest.mark.parametrize("treatment", [CamargoCruz09(), Watanabe08("training")])
def test_moving_a_shift_to_the_test_side_gives_the_same_tree_scores(treatment, small):
    prepared = treatment.prepare(Training.of(small.releases[:6]))
    test = small.releases[-1].X * [1, 1, 1, 1, 0, 1, 1, 1]
    ways = (treatment.adapt(prepared, test), treatment.adapt_for_trees(prepared, test))
    direct, moved = (de.learners.C45Classifier().fit(train.X, train.y).predict_proba(X) for train, X in ways)
    assert direct == pytest.approx(moved) and len(np.unique(direct)) > 2


@pytest.mark.parametrize("name", ["Amasaki15", "Watanabe08", "CamargoCruz09", "Nam15", "Ma12"])
def test_missing_and_negative_values_pass_through_every_technique(name, small):
    rng = np.random.default_rng(0)
    holed = small.map(
        lambda r: r.take(np.arange(len(r)), X=np.where(rng.random(r.X.shape) < 0.1, np.nan, r.X - 3))
    )
    results = de.evaluate(de.splits.herbold_method(holed), {name: de.technique(name)})
    assert len(results) == len(small) and results.auc.mean() > 0.52
