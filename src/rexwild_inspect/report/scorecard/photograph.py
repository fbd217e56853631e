"""Does it use the photograph?"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal

from rexwild_inspect.report.boards import Board, without_repeats
from rexwild_inspect.report.commands import eval_commands, under
from rexwild_inspect.report.results import Results
from rexwild_inspect.report.run_pairs import with_our_arguments
from rexwild_inspect.report.scorecard.parts import (
    Cell,
    Column,
    Finding,
    Parts,
    Tone,
    first_questions,
    located,
    not_measured,
    task_and_scope,
)
from rexwild_inspect.report.words import capital, listed, points, signed, span, unit_of

SMALL = 0.1
"""An effect is small when its whole interval lies within this of zero."""

type Use = Literal["Uses it", "Ignores it", "Gains little", "Any will do", "Better without", "Can't tell"]

_TONES: dict[Use, Tone] = {"Uses it": "good", "Can't tell": "plain"}


def _gains(board: Board, results: Results) -> dict[str, dict[str, Any]]:
    return results.by_model("image_use", board) | results.by_model("paired_image_use", board)


def use_of(label: str, board: Board, results: Results) -> Use | None:
    """None where the board's run wasn't asked without the photograph."""
    if not (row := _gains(board, results).get(label)):
        return None
    if row["gain_upper"] < 0:
        return "Better without"
    if row["gain_upper"] <= SMALL:
        same_answers = (_condition("no_image", label, board, results) or row)["flipped"] <= SMALL
        return "Ignores it" if same_answers and row["gain_lower"] <= 0 else "Gains little"
    if row["gain_lower"] <= 0:
        return "Can't tell"
    # A model that only declines when there is no photograph gains from one without looking at it.
    swapped = _condition("other_image", label, board, results)
    return "Any will do" if swapped.get("change_lower", -1) >= -SMALL else "Uses it"


def _condition(name: str, label: str, board: Board, results: Results) -> Mapping[str, Any]:
    rows = results.rows("conditions", board)
    return next((row for row in rows if (row["run"], row["condition"]) == (label, name)), {})


def photograph(results: Results) -> Parts:
    boards = without_repeats(board for board in results.boards if results.by_model("image_use", board))
    boards += (board for board in results.boards if results.by_model("paired_image_use", board))
    boards.sort(key=lambda board: -len(board.finished))
    for place, board in enumerate(boards):
        rows, unit = _gains(board, results), unit_of(board)
        on = task_and_scope(board, results)
        uses = {label: use for label in rows if (use := use_of(label, board, results))}
        cells = {label: _cell(rows[label], use) for label, use in uses.items()}
        yield Column("Uses the photograph?", f"Gain from seeing it\n{capital(on)}", cells)
        where = located(board, results) * (len(boards) > 1)
        ignoring = [label for label, use in uses.items() if use == "Ignores it"]
        if len(ignoring) > 1:
            text = f"{listed(ignoring)} ignore the photograph: without it, they give much the same answers."
            yield Finding(text + where, "bad", leads=place == 0)
        for label, use in uses.items():
            if use != "Ignores it" or len(ignoring) == 1:
                finding = Finding(_sentence(label, rows[label], use, unit) + where, _TONES.get(use, "bad"))
                yield replace(finding, leads=place == 0 and (use == "Ignores it" or len(uses) == 1))
    yield from _not_measured({label for board in boards for label in _gains(board, results)}, results)


def _not_measured(measured: set[str], results: Results) -> Parts:
    """A run is offered its missing half, unless the model can join others that were asked both ways."""
    asked = {label for board in results.boards for label, run in board.finished.items() if run.answers}
    joining = asked if "image_use" in results.tables else set()
    offered = measured | joining
    for board in sorted(with_our_arguments(results.boards), key=lambda board: "perturb" in board.settings):
        if missing := {label: run for label, run in board.finished.items() if label not in offered}:
            halves = [under(each) for each in (None, "no_image") if each != board.settings.get("perturb")]
            commands = (
                command
                for half in halves
                for run in missing.values()
                for command in eval_commands(run.task, [run], run, half)
            )
            who = f" for {listed(list(missing))}" * (len(missing) < len(results.models))
            yield Finding(f"Not measured{who}. Run:", commands=tuple(commands))
            offered |= missing.keys()
    others = measured | (offered - joining)
    yield from not_measured("visual_required", results, others, first_questions(results))


def _cell(row: Mapping[str, Any], use: Use) -> Cell:
    bounds = span(row["gain_lower"], row["gain_upper"])
    return Cell(f"{signed(row['gain'])} points", bounds, use, _TONES.get(use, "bad"))


def _sentence(label: str, row: Mapping[str, Any], use: Use, unit: str) -> str:
    gain, lower, upper = row["gain"], row["gain_lower"], row["gain_upper"]
    loses = f"it loses {points(gain)} without it ({span(lower, upper)})"
    both = f"it scores {row['accuracy']:.0%} with it and {row['blind_accuracy']:.0%} without"
    gaining = f"{both}, a gain of {signed(gain)} points ({span(lower, upper)})"
    return {
        "Uses it": f"{label} uses the photograph: {loses}.",
        "Ignores it": f"{label} ignores the photograph: {both}, with much the same answers.",
        "Gains little": f"{label} gains little from the photograph: {gaining}.",
        "Any will do": f"{label} needs a photograph, but not the right one: {loses}, "
        "yet scores about the same with an unrelated one.",
        "Better without": f"{label} does better without the photograph: {gaining}.",
        "Can't tell": f"These {unit}s can't show whether {label} uses the photograph: {gaining}.",
    }[use]
