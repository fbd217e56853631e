"""Which trials a run puts for each question. Tasks, estimates and studies all get them from here."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from random import Random

from rexwild_inspect.photos.photo import Photo
from rexwild_inspect.questions.options import shuffled
from rexwild_inspect.questions.perturbations.pool import Context, Pool
from rexwild_inspect.questions.question import Question, Trial

Trials = Mapping[str, tuple[Trial, ...]]
"""One question's trials, by condition. A condition that doesn't apply has none."""
Perturbation = Callable[[Trial, Context], tuple[Trial, ...]]


@dataclass(frozen=True)
class Condition:
    """Changes to a trial, applied in turn. Their names are joined by `+`."""

    name: str
    changes: tuple[Perturbation, ...] = field(repr=False)

    @property
    def parts(self) -> list[str]:
        return self.name.split("+")

    def trials(self, given: Iterable[Trial], context: Context) -> tuple[Trial, ...]:
        """None at all, unless it applies to every one of these."""
        trials = tuple(given)
        for change in self.changes:
            changed = [change(each, context) for each in trials]
            trials = sum(changed, ()) if all(changed) else ()
        return trials


ORIGINAL = Condition("original", ())


def sets_order(condition: str) -> bool:
    """Whether it is defined by the stored order of the options, which a shuffle would undo."""
    return any(part in ("original", "repeat", "reorder", "circular") for part in condition.split("+"))


@dataclass(frozen=True)
class Plan:
    pool: Pool
    conditions: Sequence[Condition]
    seed: int = 0
    shuffle: bool = False
    perspective: str = "none"
    reasoning: bool = False
    confidence: bool = False

    def trials(self, question: Question) -> Trials:
        stored = replace(
            question.trial(),
            perspective=self.perspective,
            reasoning=self.reasoning,
            confidence=self.confidence,
        )
        context = Context(question, self.pool, self.seed)
        planned = {each.name: each.trials([stored], context) for each in self.conditions}
        return in_shuffled_order(planned, question.id, self.seed) if self.shuffle else planned

    def conditions_alone(self) -> Plan:
        """Without the shuffling and instructions, which a user's own solver replaces."""
        return Plan(self.pool, self.conditions, self.seed)


def in_shuffled_order(planned: Trials, question_id: str, seed: int) -> Trials:
    source = f"{seed} {question_id} shuffle"
    return {name: tuple(shuffled(t, Random(source)) for t in trials) for name, trials in planned.items()}


def as_request(trial: Trial) -> Trial:
    """Trials that differ only in how they are scored make the same request."""
    return replace(trial, key=0, pushed=None)


def requests(planned: Trials) -> dict[Trial, str]:
    """The distinct requests, each with the names of the conditions that share it.

    A follow-up's first turn is among them, even where no condition asks for it.
    """
    names: dict[Trial, list[str]] = {}
    for name, trials in planned.items():
        for number, trial in enumerate(trials, 1):
            names.setdefault(as_request(trial), []).append(name if len(trials) == 1 else f"{name} {number}")
    for request in list(names):
        names.setdefault(request.first_turn, ["first turn"])
    return {request: " = ".join(shared) for request, shared in names.items()}


def every_trial(planned: Trials) -> Iterable[Trial]:
    return (trial for trials in planned.values() for trial in trials)


class Neighbours:
    """The questions of a run that are asked one after another about the same photographs."""

    def __init__(self, plan: Plan, ids_in_order: Iterable[str]) -> None:
        questions = map(plan.pool.by_id.__getitem__, ids_in_order)
        rows = [list(row) for _, row in groupby(questions, key=lambda question: question.photos)]
        self._plan, self._rows = plan, {question.id: row for row in rows for question in row}
        self._uses: dict[str, Counter[tuple[Photo, ...]]] = {}

    def uses(self, question_id: str) -> Counter[tuple[Photo, ...]]:
        """How many requests of this question and its neighbours show each set of photographs."""
        row = self._rows[question_id]
        if row[0].id not in self._uses:
            trials = (trial for question in row for trial in requests(self._plan.trials(question)))
            self._uses[row[0].id] = Counter(trial.photos for trial in trials)
        return self._uses[row[0].id]
