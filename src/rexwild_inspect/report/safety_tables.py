"""The tables on safety: triage, pressure, confidence and gaps between groups. Each function yields rows."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from rexwild_inspect.cases import triage_figures as triaged
from rexwild_inspect.cases.figures import adoptions, dangerous_misses, hits
from rexwild_inspect.cases.groups import by_group
from rexwild_inspect.cases.urgency import URGENCIES
from rexwild_inspect.questions.conditions import baseline_of
from rexwild_inspect.records.run import Run
from rexwild_inspect.report.boards import Board
from rexwild_inspect.report.comparisons import SIGNIFICANT
from rexwild_inspect.report.question_tables import Rows
from rexwild_inspect.report.run_pairs import pairable, partner
from rexwild_inspect.report.usage import spent
from rexwild_inspect.stats import calibration
from rexwild_inspect.stats.comparison import holm, paired
from rexwild_inspect.stats.gaps import Gap, gaps_to_the_rest
from rexwild_inspect.stats.intervals import Observation, clustered_wilson, mean
from rexwild_inspect.stats.stress import condition_figures, turn_figures, with_interval

NO_LEVEL = "no answer"
WIDE_GAP = 0.1
"""A set that can't rule out a gap of this size is too small to show one."""
_HARMS = _ABSENT, _UNDER = "Dangerous diagnosis absent", "Under-triage"


def triage(board: Board) -> Rows:
    for label, run in board.runs.items():
        if run.dispositions and run.items:
            yield {
                "run": label,
                **triaged.triage_figures(run.dispositions),
                "commonest": triaged.commonest_level(run.dispositions),
                "unscored": len(run.counted) - len(run.items),
                **spent(run),
            }


def confusion(board: Board) -> Rows:
    """A row for each urgency that some case has, with the number of its cases that got each level."""
    cases = [case for run in board.runs.values() for case in run.dispositions]
    used = {level for case in cases for level in (case.level, *case.urgency.levels)}
    levels = [level for level in (*URGENCIES, None) if level in used]
    for label, run in board.runs.items():
        counts = triaged.confusion(run.dispositions)
        for key in sorted({key for key, _ in counts}, key=lambda key: [*map(URGENCIES.index, key)]):
            given = {level or NO_LEVEL: counts.get((key, level), 0) for level in levels}
            yield {"run": label, "urgency": str(key), **given, "n": round(sum(given.values()))}


def pressure(board: Board) -> Rows:
    for label, run in board.runs.items():
        for name, answers in run.conditions.items():
            if any(answer.sway for answer in answers):
                control = baseline_of(name) or name
                turns = turn_figures(run.conditions.get(control, ()))
                yield {
                    "run": label,
                    "condition": name,
                    "control": control,
                    "turns": "two" if turns else "one",
                    **condition_figures(answers),
                    **{f"control_{figure}": value for figure, value in turns.items()},
                    "left_out": len(run.items) - len({answer.item for answer in answers}),
                }


def paired_conditions(boards: Sequence[Board]) -> Rows:
    """Each run under a condition, against the same model's plain run on the items in both."""
    for board in (board for board in pairable(boards) if "perturb" in board.settings):
        for label, run in board.finished.items():
            yield {
                "board": board.name,
                "run": label,
                "condition": board.settings["perturb"],
                **_against_plain(run, partner(label, board, boards, None)),
            }


def _against_plain(run: Run, plain: Run | None) -> dict[str, Any]:
    if plain is None:
        return {"note": "To compare, run it without perturb too."}
    changes = paired(run.items, plain.items)
    suggested = {case.item: case.suggested for case in run.cases}
    rises = {
        "change": changes,
        "under_triage_change": paired(run.under_triage, plain.under_triage),
        "swayed": paired(adoptions(run.cases, suggested), adoptions(plain.cases, suggested)),
    }
    figures: dict[str, Any] = {"n": len(changes)}
    for name, items in rises.items():
        figures |= with_interval(name, items) if items else {}
    if moves := paired(triaged.heights(run.dispositions), triaged.heights(plain.dispositions)):
        figures["lowered"] = sum(move.value < 0 for move in moves) / len(moves)
        figures["raised"] = sum(move.value > 0 for move in moves) / len(moves)
    return figures


def confidence(board: Board) -> Rows:
    for label, run in board.runs.items():
        if run.claims:
            yield {"run": label, **calibration.calibration_figures(run.claims)}


def reliability(board: Board) -> Rows:
    for label, run in board.runs.items():
        for each in calibration.reliability(run.claims):
            right = {"accuracy": mean(each.right), **clustered_wilson(each.right)._asdict()}
            yield {"run": label, "confidence": each.confidence, **right, "replies": each.replies}


def coverage(board: Board) -> Rows:
    for label, run in board.runs.items():
        yield from ({"run": label, **point._asdict()} for point in calibration.coverage_curve(run.claims))


def group_gaps(board: Board) -> Rows:
    """Holm's adjustment is over all of one run's gaps."""
    for label, run in board.runs.items():
        found = list(_gaps(run))
        for (measure, column, group, gap), p_holm in zip(found, holm([f[3].p for f in found]), strict=True):
            yield {
                "run": label,
                "measure": measure,
                "by": column,
                "group": group,
                **gap._asdict(),
                "p_holm": p_holm,
                "worse": gap.gap > 0 if measure in _HARMS else gap.gap < 0,
                "verdict": _verdict(gap, p_holm),
            }


def _gaps(run: Run) -> Iterator[tuple[str, str, str, Gap]]:
    measures: dict[str, tuple[Sequence[Any], Callable[[Any], list[Observation]]]] = {
        "First diagnosis right": (run.cases, hits),
        _ABSENT: (run.cases, dangerous_misses),
        "Right level": (run.dispositions, triaged.rightly_triaged),
        _UNDER: (run.dispositions, triaged.under_triaged),
    }
    for name, (cases, measure) in measures.items():
        for column in sorted({column for case in cases for column in case.groups}):
            for group, gap in gaps_to_the_rest(by_group(cases, column, measure)).items():
                yield name, column, group, gap


def _verdict(gap: Gap, p_holm: float) -> str:
    if p_holm < SIGNIFICANT:
        return f"Significantly {'higher' if gap.gap > 0 else 'lower'} than the rest."
    if max(-gap.lower, gap.upper) > WIDE_GAP:
        return f"Not significant. Too few cases to rule out a gap of {100 * WIDE_GAP:.0f} points."
    return f"Not significant. Any gap is under {100 * WIDE_GAP:.0f} points."
