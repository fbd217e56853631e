import numpy as np
import pytest
from statsmodels.regression.linear_model import OLS

from rexwild_inspect.stats.intervals import (
    Observation,
    _variance_of_mean,
    by_item,
    clustered_difference,
    clustered_wilson,
    wilson,
)


@pytest.mark.parametrize(
    ("right", "published"),
    [(745, (0.75, 0.81)), (688, (0.69, 0.75)), (649, (0.65, 0.71)), (353, (0.34, 0.40))],
)
def test_the_papers_intervals(right, published):
    assert tuple(round(bound, 2) for bound in wilson(right / 955, 955)) == published


def test_745_of_955():
    assert wilson(745 / 955, 955) == pytest.approx((0.753, 0.805), abs=0.0005)


def test_copies_within_a_cluster_count_once():
    items = [Observation(f"{n} {copy}", str(n), float(n % 4 > 0)) for n in range(400) for copy in range(5)]
    assert clustered_wilson(items) == pytest.approx(wilson(0.75, 400), abs=0.001)


def test_one_cluster_says_nothing():
    assert clustered_wilson([Observation("a", "x", 1.0), Observation("b", "x", 0.0)]) == (0, 1)


def test_epochs_are_averaged_within_an_item():
    epochs = [Observation("a", "x", value) for value in (1.0, 0.0, 0.0, 0.0)]
    assert by_item(epochs) == [Observation("a", "x", 0.25)]


def clustered_answers(random, truth, sizes):
    """Each cluster has a rate of its own, and the rates' mean is `truth`."""
    rates = np.repeat(random.beta(2 * truth, 2 * (1 - truth), len(sizes)), sizes)
    return (random.random(len(rates)) < rates).astype(float)


SIZES = [2] * 100 + [4] * 12 + [8] * 5 + [17]
CLUSTERS = np.repeat(np.arange(len(SIZES)), SIZES).astype(str)


def observations(values):
    return [Observation(str(n), c, v) for n, (c, v) in enumerate(zip(CLUSTERS, values, strict=True))]


@pytest.mark.parametrize("truth", [0.37, 0.78])
def test_the_clustered_interval_covers_the_truth(truth):
    random = np.random.default_rng(0)
    intervals = [clustered_wilson(observations(clustered_answers(random, truth, SIZES))) for _ in range(1500)]
    assert 0.93 <= np.mean([lower <= truth <= upper for lower, upper in intervals]) <= 0.97


@pytest.mark.parametrize("truths", [(0.7, 0.7), (0.78, 0.37)])
def test_the_interval_of_a_difference_covers_the_truth(truths):
    random, covered = np.random.default_rng(0), []
    for _ in range(1500):
        first, second = (clustered_answers(random, truth, SIZES) for truth in truths)
        lower, upper = clustered_difference(observations(first - second))
        covered.append(lower <= truths[0] - truths[1] <= upper)
    assert 0.93 <= np.mean(covered) <= 0.97


def test_no_disagreement_still_leaves_doubt():
    lower, upper = clustered_difference([Observation(str(n), str(n), 0.0) for n in range(20)])
    assert lower < -0.1 < 0.1 < upper


def test_the_variance_is_that_of_a_cluster_robust_regression():
    values = clustered_answers(np.random.default_rng(1), 0.6, SIZES)
    groups = np.unique(CLUSTERS, return_inverse=True)[1]
    fit = OLS(values, np.ones(len(values))).fit(cov_type="cluster", cov_kwds={"groups": groups})
    assert _variance_of_mean(observations(values)) == pytest.approx(fit.cov_params()[0, 0])
