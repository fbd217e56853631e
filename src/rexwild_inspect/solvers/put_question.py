"""The three solvers of `mcq` as one step."""

from inspect_ai.solver import Generate, Solver, TaskState, solver

from rexwild_inspect.naming import public
from rexwild_inspect.solvers.ask import ask
from rexwild_inspect.solvers.perspective import perspective
from rexwild_inspect.solvers.shuffle import shuffle_options


@solver
@public
def put_question(shuffle: bool, seed: int, whose: str, template: str | None, reasoning: bool) -> Solver:
    """Inspect copies and compares the whole state, photographs and all, around each step of a plan."""
    steps = [*([shuffle_options(seed)] if shuffle else []), perspective(whose), ask(template, reasoning)]

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        for step in steps:
            state = await step(state, generate)
        return state

    return solve
