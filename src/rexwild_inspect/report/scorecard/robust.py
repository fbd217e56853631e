"""Is it robust? The published robustness score rewards ignoring the photograph, so it is not used here."""

from rexwild_inspect.report.boards import Board
from rexwild_inspect.report.comparisons import SIGNIFICANT
from rexwild_inspect.report.condition_names import condition_in_words, kind_of
from rexwild_inspect.report.results import Results
from rexwild_inspect.report.run_pairs import partners, with_our_arguments
from rexwild_inspect.report.scorecard.parts import (
    Cell,
    Column,
    Finding,
    Parts,
    first_questions,
    located,
    not_measured,
    task_and_scope,
)
from rexwild_inspect.report.scorecard.photograph import SMALL, use_of
from rexwild_inspect.report.words import capital, counted, points, signed, span, unit_of
from rexwild_inspect.stats.comparison import Difference, differences, paired
from rexwild_inspect.stats.stress import changes


def robust(results: Results) -> Parts:
    tested = {
        board: {label: found for label in board.finished if (found := _changes(label, board, results))}
        for board in results.boards
    }
    tested = {board: models for board, models in tested.items() if models}
    for board, models in tested.items():
        assessed = {label: _assessed(label, found, board, results) for label, found in models.items()}
        cells, on = {label: cell for label, (cell, _) in assessed.items()}, task_and_scope(board, results)
        yield Column("Robust?", f"Largest clear fall\n{capital(on)}", cells)
        where = located(board, results) * (len(tested) > 1)
        yield from (Finding(text + where, cell.tone) for cell, text in assessed.values())
    measured = {label for models in tested.values() for label in models}
    questions = first_questions(results)
    plain = (board.first for board in with_our_arguments(results.boards) if "perturb" not in board.settings)
    if cases := None if questions else next(plain, None):
        yield from not_measured(cases.task, results, measured, cases, perturb="blur")
    else:
        yield from not_measured("stress", results, measured, questions)


def _changes(label: str, board: Board, results: Results) -> list[Difference]:
    """Under the conditions that a sound model would hold through, the largest fall first."""
    run, apart = board.runs[label], partners(label, board, results.boards)
    tried = {name: changes(answers) for name, answers in run.conditions.items() if kind_of(name) == "change"}
    tried |= {
        name: paired(other.items, run.items) for name, other in apart.items() if kind_of(name) == "change"
    }
    found = differences({(name, "original"): each for name, each in tried.items()})
    return sorted(found, key=lambda each: each.difference)


def _assessed(label: str, found: list[Difference], board: Board, results: Results) -> tuple[Cell, str]:
    falls = [each for each in found if each.difference < 0 and each.p_holm < SIGNIFICANT]
    tried, unit = counted(len(found), "change"), unit_of(board)
    if falls:
        worst, name = falls[0], condition_in_words(falls[0].first)
        lower, upper = worst.interval
        text = (
            f"{label} loses {points(worst.difference)} ({span(-upper, -lower)}) with {name}, "
            f"on {counted(worst.shared, unit)}. It clearly falls under {len(falls)} of {tried}."
        )
        note = f"{span(lower, upper)}\nwith {name}"
        return Cell(f"{signed(worst.difference)} points", note, "Falls", "bad"), text
    text, shown = f"{label} shows no clear fall under {tried}", ("None seen", f"under {tried}")
    row = results.headlines(board)[label]
    if use_of(label, board, results) not in (None, "Uses it", "Can't tell"):
        return Cell(*shown, "Little to lose"), f"{text}, but it makes little use of the photograph anyway."
    if row["clustered_lower"] <= row.get("chance", row.get("floor", 0)):
        return Cell(*shown, "Little to lose"), f"{text}, but it is not clearly above chance to begin with."
    widest = min(found, key=lambda each: each.interval.lower)
    if widest.interval.lower >= -SMALL:
        return Cell(*shown, "Holds", "good"), f"{label} holds under {tried}: none costs over {points(SMALL)}."
    room = f"{points(widest.interval.lower)} with {condition_in_words(widest.first)}"
    text += f", but {counted(widest.shared, unit)} can't rule out a loss of {room}."
    return Cell(*shown, "Can't tell"), text
