"""Refuse a subset that the evaluated model chose itself."""

from collections.abc import Sequence

from inspect_ai.model import get_model
from inspect_ai.solver import Generate, Solver, TaskState, solver

from rexwild_inspect.errors import InputError
from rexwild_inspect.naming import public
from rexwild_inspect.solvers.command_line import only_our_tasks


def _refuse_own(model: str, selected_by: Sequence[str]) -> None:
    # The same weights under another provider are the same model.
    if model.rpartition("/")[2].casefold() in {name.rpartition("/")[2].casefold() for name in selected_by}:
        raise InputError(
            f"This subset was selected on the blind answers of {model}, which would lower its blind "
            "accuracy by construction. Run `rexwild subset` on other models' logs only."
        )


@solver
@public
def require_other_model(selected_by: Sequence[str]) -> Solver:
    """Checks at once where Inspect already knows the model, and otherwise before each sample."""
    if only_our_tasks():
        _refuse_own(str(get_model()), selected_by)

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        _refuse_own(str(state.model), selected_by)
        return state

    return solve
