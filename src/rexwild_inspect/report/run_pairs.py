"""Pair a run under a condition with the same model's plain run."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

from rexwild_inspect.records.run import Run
from rexwild_inspect.report.boards import Board
from rexwild_inspect.report.question_tables import Rows
from rexwild_inspect.stats.comparison import paired
from rexwild_inspect.stats.intervals import mean
from rexwild_inspect.stats.stress import with_interval


def pairable(boards: Sequence[Board]) -> Iterator[Board]:
    """Those whose runs have one condition each."""
    scored = (b for b in boards if any(run.items for run in b.runs.values()))
    return (board for board in scored if not board.first.settings.conditions)


def with_our_arguments(boards: Sequence[Board]) -> Iterator[Board]:
    """Those that can be run again with `perturb`, which a user's own task may not take."""
    return (board for board in pairable(boards) if board.first.task_name == board.first.task)


def partners(label: str, board: Board, boards: Sequence[Board]) -> dict[str, Run]:
    """The model's runs under each condition, if this is its plain one."""
    names = [] if "perturb" in board.settings else [each.settings.get("perturb") for each in boards]
    return {name: run for name in filter(None, names) if (run := partner(label, board, boards, name))}


def partner(label: str, board: Board, boards: Sequence[Board], perturb: str | None) -> Run | None:
    """The model's run that differs only by having this condition, and shares the most items."""

    def key(each: Board) -> object:
        settings = {name: value for name, value in each.settings.items() if name != "perturb"}
        return each.first.task_name, each.first.fingerprint, settings

    alike = (b for b in boards if b.settings.get("perturb") == perturb and key(b) == key(board))
    runs = (other.finished[label] for other in alike if label in other.finished)
    shared = {run: len(paired(board.runs[label].items, run.items)) for run in runs}
    return max((run for run in shared if shared[run]), key=shared.__getitem__, default=None)


def paired_image_use(boards: Sequence[Board]) -> Rows:
    """Each plain run against its run under `no_image`, on the items that both have a score for."""
    # A run that asks both ways says more, since it may also have shown another photograph.
    asked_both_ways = {
        (label, run.fingerprint)
        for board in boards
        for label, run in board.finished.items()
        if "no_image" in run.conditions
    }
    for board in (board for board in pairable(boards) if "perturb" not in board.settings):
        for label, run in board.finished.items():
            blind = partner(label, board, boards, "no_image")
            if blind and (label, run.fingerprint) not in asked_both_ways:
                gains = paired(run.items, blind.items)
                shared = {gain.item for gain in gains}
                seeing, unseeing = _answers(run), _answers(blind)
                yield {
                    "board": board.name,
                    "run": label,
                    "accuracy": mean([each for each in run.items if each.item in shared]),
                    "blind_accuracy": mean([each for each in blind.items if each.item in shared]),
                    **with_interval("gain", gains),
                    "flipped": fmean(_changed(seeing[gain.item], unseeing[gain.item]) for gain in gains),
                    "n": len(gains),
                }


def _answers(run: Run) -> dict[str, Counter[str | None]]:
    """Each item's options, first diagnoses or levels, over the epochs."""
    found = defaultdict[str, Counter[str | None]](Counter)
    for asked in run.asked:
        found[asked.item][asked.answer] += 1
    for case in run.cases:
        found[case.item][case.first and case.first.casefold()] += 1
    for sent in run.dispositions:
        found[sent.item][sent.level] += 1
    return found


def _changed(one: Counter[str | None], other: Counter[str | None]) -> float:
    """The share of an item's answers that the other run doesn't match."""
    return 1 - sum(min(count / one.total(), other[said] / other.total()) for said, count in one.items())
