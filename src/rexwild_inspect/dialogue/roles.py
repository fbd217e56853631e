"""The models that play the patient and the grader."""

from collections.abc import Iterable

from inspect_ai.model import Model, get_model, model_roles

from rexwild_inspect.errors import InputError


def require_roles(roles: Iterable[str]) -> None:
    """Inspect would let the evaluated model play a missing role, unnoticed."""
    if missing := [role for role in roles if role not in model_roles()]:
        flags = " ".join(f"--model-role {role}=PROVIDER/MODEL" for role in missing)
        raise InputError(f"This needs a model as {' and as '.join(missing)}. Add: {flags}")


def role_model(role: str) -> Model:
    require_roles([role])
    return get_model(role=role, required=True)
