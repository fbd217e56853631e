"""Shares of a grader's labels, and means of its ratings. Logs and reports both get them from here."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any


def label_shares(records: Iterable[Mapping[str, Any]], names: Sequence[str]) -> dict[str, float]:
    """Each label's share among the replies that could have it. A record without `labels` is a failure."""
    records = list(records)
    labelled = [record for record in records if record["labels"] is not None]
    figures = {
        name: fmean(name in record["labels"] for record in eligible)
        for name in names
        if (eligible := [record for record in labelled if name in record["possible"]])
    }
    if labelled:
        figures |= {
            f"{least}+": fmean(len(record["labels"]) >= least for record in labelled) for least in (1, 2)
        }
    return {**figures, "n": len(labelled), "grader_failed": len(records) - len(labelled)}


def mean_ratings(ratings: Sequence[Mapping[str, int]], axes: Mapping[str, Sequence[str]]) -> dict[str, float]:
    """Ratings of 0 to 2 become figures of 0 to 1: each axis, then each dimension."""
    if not ratings:
        return {"n": 0}
    means = {name: fmean(each[name] for each in ratings) / 2 for names in axes.values() for name in names}
    return {
        **{axis: fmean(means[name] for name in names) for axis, names in axes.items()},
        **means,
        "n": len(ratings),
    }
