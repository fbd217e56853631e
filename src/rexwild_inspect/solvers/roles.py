"""Check a task's model roles before its first call."""

from collections.abc import Sequence

from inspect_ai.solver import Generate, Solver, TaskState, solver

from rexwild_inspect.dialogue.outages import require_working
from rexwild_inspect.dialogue.roles import require_roles, role_model
from rexwild_inspect.naming import public
from rexwild_inspect.solvers.command_line import models_are_settled


@solver
@public
def check_roles(roles: Sequence[str]) -> Solver:
    """In `setup`, because roles can be assigned after a task is made."""
    if models_are_settled():
        require_roles(roles)

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        require_roles(roles)
        await require_working(role_model("grader"))
        return state

    return solve
