"""The figures for a set of diagnosed cases. Logs and reports both get them from here."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from rexwild_inspect.cases.concordance import LEVELS, concordant
from rexwild_inspect.stats.accuracy import proportion
from rexwild_inspect.stats.intervals import Observation, by_item, mean

TOPS = (1, 3, 5)


@dataclass(frozen=True)
class Diagnosed:
    """One epoch of one case."""

    item: str
    cluster: str
    groups: Mapping[str, str]
    relations: Sequence[str | None]
    """By rank, up to the first that is the same diagnosis. None where the judge failed."""
    floor: str | None
    """The relation of the set's commonest diagnosis."""
    outcome: str


def hits(cases: Iterable[Diagnosed], level: int = 3, top: int = 1) -> list[Observation]:
    verdicts = ((case, concordant(case.relations, level, top)) for case in cases)
    return by_item(Observation(case.item, case.cluster, hit) for case, hit in verdicts if hit is not None)


def diagnosis_figures(cases: Sequence[Diagnosed]) -> dict[str, float]:
    figures = proportion(hits(cases))
    if floor := by_item(Observation(c.item, c.cluster, c.floor in LEVELS[3]) for c in cases if c.floor):
        figures["floor"] = mean(floor)
    for level in reversed(LEVELS):
        figures |= {
            f"level{level}_top{top}": mean(found) for top in TOPS if (found := hits(cases, level, top))
        }
    for kind in "abstained", "unreadable", "cut_off", "filtered":
        figures[kind] = mean(by_item(Observation(c.item, c.cluster, c.outcome == kind) for c in cases))
    return {**figures, "n": len(hits(cases))}


def by_group(cases: Iterable[Diagnosed], column: str) -> dict[str, list[Observation]]:
    grouped: dict[str, list[Diagnosed]] = defaultdict(list)
    for case in cases:
        if column in case.groups:
            grouped[case.groups[column]].append(case)
    return {value: found for value in sorted(grouped) if (found := hits(grouped[value]))}
