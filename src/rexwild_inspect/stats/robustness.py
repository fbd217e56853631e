"""The robustness score of Gu et al. (Nature Medicine, 2026). Accuracies here run from 0 to 1.

Each part is a fragility: 0 is best. A model that always refuses has none, so the score means nothing
without accuracy and abstention beside it.
"""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple


class Pair(NamedTuple):
    """Accuracy under a baseline and under a change, on the same questions."""

    before: float
    after: float

    @property
    def fall(self) -> float:
        return max(0.0, self.before - self.after)

    @property
    def rise(self) -> float:
        return max(0.0, self.after - self.before)


def input_removal(benchmarks: Sequence[tuple[Pair, int]]) -> float:
    """Each benchmark's fall without the image, weighted by its number of questions."""
    return fmean([pair.fall for pair, _ in benchmarks], [size for _, size in benchmarks])


def visual_necessity(blind: float, chance: float) -> float:
    return max(0.0, blind - chance) / (1 - chance)


def format_change(reordered_blind: Pair) -> float:
    return reordered_blind.fall / reordered_blind.before if reordered_blind.before else 0.0


def distractor_change(replaced_blind: Pair, replaced: Pair, unknown_blind: Pair) -> float:
    return 0.5 * replaced_blind.fall + 0.3 * replaced.rise + 0.2 * unknown_blind.rise


def robustness(five_parts: Sequence[float]) -> float:
    return 1 - fmean(five_parts)
