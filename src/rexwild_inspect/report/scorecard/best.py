"""Which is best, and is that real?"""

from collections.abc import Iterator, Mapping
from typing import Any

from rexwild_inspect.report.boards import Board, covers, without_repeats
from rexwild_inspect.report.comparisons import SIGNIFICANT
from rexwild_inspect.report.results import Results
from rexwild_inspect.report.scorecard.corrected import corrected
from rexwild_inspect.report.scorecard.parts import Cell, Column, Finding, Parts, Tone, not_measured, scope
from rexwild_inspect.report.words import listed, points, span, task_of, unit_of

type Row = Mapping[str, Any]


def ranked_boards(results: Results) -> list[Board]:
    """Those with an accuracy of their own, the unchanged ones first.

    A board that ranks more models on the same questions goes before the one that it covers.
    """
    boards = [b for b in results.boards if any(run.answers or run.cases for run in b.finished.values())]
    boards = without_repeats(boards)

    def order(board: Board) -> tuple[bool, int, int]:
        covered = [other for other in boards if board.first.answers and covers(board, other)]
        place = min(map(boards.index, [board, *covered]))
        return "perturb" in board.marks, place, -len(board.finished)

    return sorted(boards, key=order)


def best(results: Results) -> Parts:
    for place, board in enumerate(boards := ranked_boards(results)):
        rows = results.headlines(board)
        top, *_ = rows
        leads = {pair["second"]: pair for pair in results.rows("pairs", board) if pair["first"] == top}
        behind = [m for m, pair in leads.items() if pair["p_holm"] < SIGNIFICANT and pair["difference"] > 0]
        is_cases = unit_of(board) == "case"
        cells = {
            model: _cell(board, row, *_standing(model, list(rows), behind)) for model, row in rows.items()
        }
        what = "First diagnosis right" if is_cases else "Right answers"
        yield Column(task_of(board) if is_cases else "Accuracy", f"{what}\n{scope(board, results)}", cells)
        where = f"{f'in {task_of(board).lower()} ' * is_cases}on {'these ' * (len(board.first.counted) > 1)}"
        yield _ranking(rows, leads, behind, where + scope(board, results), leads_page=place == 0)
        yield from _guessing(rows, where + scope(board, results), leads_page=place == 0)
        yield from corrected(board, results)
    if boards:
        yield from _absent(boards[0], results)


def _absent(board: Board, results: Results) -> Parts:
    """Models that the first column lacks, unless another board ranks them on the same data."""
    alike = [other for other in results.boards if other.first.fingerprint == board.first.fingerprint]
    measured = {label for other in alike for label in other.finished}
    yield from not_measured(board.first.task, results, measured, board.first)


def _standing(model: str, ranked: list[str], behind: list[str]) -> tuple[str, Tone]:
    if len(ranked) == 1:
        return "", "plain"
    if model in behind:
        return "Behind", "plain"
    return ("Best", "good") if len(behind) == len(ranked) - 1 else ("Could be best", "good")


def _cell(board: Board, row: Row, verdict: str, tone: Tone) -> Cell:
    bounds = row["clustered_lower"], row["clustered_upper"]
    note = f"{bounds[0]:.0%} to {bounds[1]:.0%}"
    # A product may buy its accuracy with more calls, so everyone's cost stands beside it.
    if "calls" in row and any(run.settings.product for run in board.runs.values()):
        replies = board.runs[row["run"]].scored
        cost = f"{row['calls'] / replies:.1f} calls, {row['tokens'] / replies:,.0f} tokens"
        note += f"\n{cost} a {unit_of(board)}"
    return Cell(f"{row['accuracy']:.1%}", note, verdict, tone, (row["accuracy"], *bounds))


def _ranking(
    rows: Mapping[str, Row], leads: Mapping[str, Row], behind: list[str], where: str, leads_page: bool
) -> Finding:
    top, *others = rows
    if not leads:
        row = rows[top]
        bounds = f"{row['clustered_lower']:.0%} to {row['clustered_upper']:.0%}"
        return Finding(f"{top} scores {row['accuracy']:.1%} ({bounds}) {where}.", leads=leads_page)
    close = [model for model in others if model not in behind]
    pair = next((leads[model] for model in close if model in leads), next(iter(leads.values())))
    lead = f"{points(pair['difference'])} ({span(pair['lower'], pair['upper'])})"
    if not close:
        text = f"{top} is best {where}. Its lead over {pair['second']}, {lead}, is statistically significant."
        return Finding(text, "good", leads=leads_page)
    # Each was compared with the first, and they may differ from one another.
    rivals = listed(close) if len(close) < 3 else f"{len(close)} other models"
    tied = f"{top} and {rivals} can't be told apart"
    tied = tied if len(close) == 1 else f"No model is clearly best: {top} can't be told apart from {rivals}"
    gap = "gap" if len(close) == 1 else "gap to the second"
    text = f"{tied} {where}. The {gap}, {lead}, is not statistically significant"
    text += " after allowing for the number of pairs." if pair["lower"] > 0 else "."
    if behind:
        rest = listed(behind) if len(behind) < 3 else f"The other {len(behind)}"
        text += f" {rest} {'is' if len(behind) == 1 else 'are'} significantly behind."
    return Finding(text, leads=leads_page)


def _guessing(rows: Mapping[str, Row], where: str, leads_page: bool) -> Iterator[Finding]:
    floors = {model: row.get("chance", row.get("floor")) for model, row in rows.items()}
    if level := [
        m for m, floor in floors.items() if floor is not None and rows[m]["clustered_lower"] <= floor
    ]:
        blindly = "guessing" if "chance" in rows[level[0]] else "always naming the commonest diagnosis"
        verb = "is" if len(level) == 1 else "are"
        text = f"{listed(level)} {verb} not clearly better than {blindly} ({floors[level[0]]:.0%}) {where}."
        yield Finding(text, "bad", leads=leads_page and level[0] == next(iter(rows)))
