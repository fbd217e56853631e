"""Solvers that change a sample's trials, to place before `ask`."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from inspect_ai.solver import Generate, Solver, TaskState, solver

from rexwild_inspect.datasets.question_sets import load_questions
from rexwild_inspect.errors import InputError
from rexwild_inspect.models.images import images_in
from rexwild_inspect.models.ongoing import ongoing_run
from rexwild_inspect.naming import public
from rexwild_inspect.parameters import Dataset, Perspective, Seed, checked
from rexwild_inspect.questions.conditions import PERTURBATIONS, condition
from rexwild_inspect.questions.perturbations.pool import Context, Pool
from rexwild_inspect.questions.plan import every_trial, in_shuffled_order
from rexwild_inspect.questions.question import Question
from rexwild_inspect.records.samples import cluster, question_id
from rexwild_inspect.records.trials import planned_in, show

_BORROWING = ("other_image", "substitute", "distractors")


@solver
@public
@checked
def shuffle_options(seed: Seed = 0) -> Solver:
    """Shuffle the options, seeded by the question alone. "None of the above" goes last.

    Args:
        seed: Another seed gives every question another order.
    """

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        await show(state, in_shuffled_order(await planned_in(state), question_id(state), seed))
        return state

    return solve


@solver
@public
@checked
def perspective(whose: Perspective = "patient") -> Solver:
    """Have `ask` tell the model whose left and right are meant.

    Args:
        whose: `patient`, `viewer`, or `none` to say nothing.
    """

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        planned = (await planned_in(state)).items()
        await show(
            state, {name: tuple(replace(t, perspective=whose) for t in each) for name, each in planned}
        )
        return state

    return solve


@solver
@public
@checked
def perturb(name: Any, seed: Seed = 0, dataset: Dataset = None) -> Solver:
    """Apply a condition. A sample that it doesn't apply to ends here, unscored.

    Args:
        name: A condition, such as `mirror`, `blur_5` or `reorder+no_image`, or a function of your own.
        seed: The seed for what the condition chooses.
        dataset: The questions to borrow options and photographs from. rexwild's tasks bring their own.
    """
    change = condition(name, "perturb")
    named = None if dataset is None else Pool(load_questions(dataset).questions)

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        pool = named or (run.pool if (run := ongoing_run()) else None)
        if pool is None and any(part.startswith(_BORROWING) for part in change.parts):
            raise InputError(f"{change.name} borrows from other questions. Name a set of them with dataset=.")
        pool, planned = pool or Pool(), await planned_in(state)
        first = next(iter(every_trial(planned)))
        if not first.photos and any(map(images_in, state.messages)):
            raise InputError(f"{change.name} needs the sample's images in its last user message.")
        question = pool.by_id.get(question_id(state)) or Question(
            first.photos, first.stem, first.options, first.key, cluster(state), state.metadata.get("topic")
        )
        context = Context(question, pool, seed)
        planned = {each: change.trials(trials, context) for each, trials in planned.items()}
        applies = bool(next(iter(planned.values())))
        await show(state, planned if applies else dict.fromkeys(planned, ()))
        state.completed = not applies
        return state

    return solve


def _registered(name: str) -> Callable[..., Solver]:
    def create(seed: int = 0, dataset: Dataset = None) -> Solver:
        return perturb(name, seed, dataset)

    create.__name__, create.__doc__ = name, f"The condition `{name}`; see `perturb`."
    return solver(name)(public(create))


for _name in PERTURBATIONS:
    _registered(_name)
