"""What a scorecard is made of. Each of its questions is a function from `Results` to such parts."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from rexwild_inspect.records.run import Run
from rexwild_inspect.report.boards import Board, without_repeats
from rexwild_inspect.report.commands import eval_commands, under
from rexwild_inspect.report.results import Results
from rexwild_inspect.report.words import listed, marks_of, size_of, task_of, unit_of

type Tone = Literal["good", "bad", "plain"]


@dataclass(frozen=True)
class Cell:
    figure: str
    """With its unit, as in "85%" or "+37 points"."""
    note: str = ""
    """Its interval, or what it is of."""
    verdict: str = ""
    """A word or three that follow from the interval."""
    tone: Tone = "plain"
    bar: tuple[float, float, float] | None = None
    """A share and its bounds, to draw on a scale of 0 to 1."""


@dataclass(frozen=True)
class Column:
    title: str
    subtitle: str
    """What the figures are, and on a second line what they were measured on: see `scope`."""
    cells: Mapping[str, Cell]
    """By label. A model that has none is shown as not measured."""


@dataclass(frozen=True)
class Finding:
    text: str
    tone: Tone = "plain"
    commands: tuple[str, ...] = ()
    leads: bool = False
    """Whether it stands above the table. A phone's first screen has room for about three."""


type Parts = Iterator[Column | Finding]


def scope(board: Board, results: Results) -> str:
    """The board's items, as in "80 questions", with their source or task where that tells it from another."""
    alike = [other for other in results.boards if unit_of(other) == unit_of(board)]
    several = len({other.first.data_name for other in alike}) > 1

    def words(each: Board, with_task: bool) -> str:
        with_task |= each.first.task_name != each.first.task
        source = f" from {each.first.data_name}" * several + f" in {each.first.task_name}" * with_task
        return f"{size_of(each)}{source}{marks_of(each)}"

    # The columns of case tasks have their task in their title.
    shown = without_repeats(other for other in alike if other.first.answers and other.finished)
    namesakes = [other for other in shown if words(other, False) == words(board, False)]
    return words(board, with_task=board in namesakes and len(namesakes) > 1)


def task_and_scope(board: Board, results: Results) -> str:
    """For a column whose title doesn't name the task."""
    return f"{task_of(board).lower()}, " * (unit_of(board) == "case") + scope(board, results)


def located(board: Board, results: Results) -> str:
    """The same as a sentence to follow a finding, where several boards have one."""
    return f" {'In' if unit_of(board) == 'case' else 'On'} {task_and_scope(board, results)}."


def not_measured(
    task: str,
    results: Results,
    measured: set[str],
    like: Run | None = None,
    start: str = "Not measured",
    perturb: str | None = None,
) -> Parts:
    """The finding for the models that aren't in `measured`, with the commands that run `task` for them."""
    if missing := {label: run for label, run in results.models.items() if label not in measured}:
        who = f" for {listed(list(missing))}" * bool(measured)
        commands = eval_commands(task, missing.values(), like, under(perturb) if perturb else None)
        yield Finding(f"{start}{who}. Run:", commands=tuple(commands))


def first_questions(results: Results) -> Run | None:
    """A run whose data another question task could take."""
    return next((b.first for b in results.boards if b.first.answers and b.first.settings.version), None)
