"""95% intervals. statsmodels takes a second to import, so each function imports it when called."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple


class Interval(NamedTuple):
    lower: float
    upper: float


class Observation(NamedTuple):
    item: str
    cluster: str
    value: float


def by_item(observations: Iterable[Observation]) -> list[Observation]:
    """Average an item's epochs: asking again adds no item, so it mustn't narrow an interval."""
    observations = sorted(observations)
    if len({observation.item for observation in observations}) == len(observations):
        return observations
    values: dict[tuple[str, str], list[float]] = defaultdict(list)
    for item, cluster, value in observations:
        values[item, cluster].append(value)
    return [Observation(item, cluster, fmean(epochs)) for (item, cluster), epochs in values.items()]


def mean(items: Sequence[Observation]) -> float:
    return fmean([item.value for item in items])


def wilson(share: float, count: float) -> Interval:
    from statsmodels.stats.proportion import proportion_confint

    lower, upper = proportion_confint(share * count, count, method="wilson")
    return Interval(0.0 if share == 0 else float(lower), 1.0 if share == 1 else float(upper))


def clustered_wilson(items: Sequence[Observation]) -> Interval:
    """Wilson's interval at the effective sample size of Korn and Graubard (1998)."""
    from scipy import stats

    clusters = len({item.cluster for item in items})
    if clusters < 2:
        return Interval(0.0, 1.0)
    share, variance = mean(items), _variance_of_mean(items)
    if share in (0, 1):
        # Nothing shows how alike a cluster's answers are, so each cluster counts once.
        count = float(clusters)
    else:
        count = min(len(items), share * (1 - share) / max(variance, 1e-300))
    return wilson(share, count * (stats.norm.ppf(0.975) / stats.t.ppf(0.975, clusters - 1)) ** 2)


def clustered_difference(items: Sequence[Observation], alpha: float = 0.05) -> Interval:
    """A t interval for the mean of paired differences, each between -1 and 1."""
    from scipy import stats

    clusters = len({item.cluster for item in items})
    if clusters < 2:
        return Interval(-1.0, 1.0)
    margin = float(stats.t.isf(alpha / 2, clusters - 1)) * _error_of_difference(items)
    return Interval(max(-1.0, mean(items) - margin), min(1.0, mean(items) + margin))


def across_people(means: Sequence[float], least: float, most: float) -> Interval:
    """A t interval for the mean of participants' means. Without any spread among them it says nothing."""
    from statsmodels.stats.weightstats import DescrStatsW

    if len(set(means)) < 2:
        return Interval(least, most)
    lower, upper = DescrStatsW(means).tconfint_mean()
    return Interval(max(least, float(lower)), min(most, float(upper)))


def difference_p_value(items: Sequence[Observation]) -> float:
    """Two-sided, by the same test that gives the interval."""
    from scipy import stats

    clusters = len({item.cluster for item in items})
    return (
        float(2 * stats.t.sf(abs(mean(items)) / _error_of_difference(items), clusters - 1))
        if clusters > 1
        else 1.0
    )


def _error_of_difference(items: Sequence[Observation]) -> float:
    # Half a disagreement each way (Agresti and Min, 2005): few disagreements don't prove there are none.
    return math.sqrt(_variance_of_mean(items) + 1 / len(items) ** 2)


def _variance_of_mean(items: Sequence[Observation]) -> float:
    """The cluster-robust variance, as a regression on a constant has it."""
    import numpy as np
    from statsmodels.stats.sandwich_covariance import S_crosssection

    clusters, groups = np.unique([item.cluster for item in items], return_inverse=True)
    values = np.array([[item.value] for item in items])
    spread = float(S_crosssection(values - values.mean(), groups)[0, 0])
    return spread / len(items) ** 2 * len(clusters) / (len(clusters) - 1)
