"""The models that play the patient and the grader."""

from collections.abc import Iterable
from typing import Any

from inspect_ai.model import GenerateConfig, Model, get_model, model_roles

from rexwild_inspect.errors import InputError

_DECODING = (
    *(
        "reasoning_effort",
        "reasoning_tokens",
        "effort",
        "temperature",
        "top_p",
        "top_k",
        "max_tokens",
        "seed",
    ),
    *("system_message", "verbosity", "frequency_penalty", "presence_penalty", "stop_seqs"),
)


def decoding(config: GenerateConfig) -> dict[str, Any]:
    """The settings that can change a reply."""
    return {name: value for name in _DECODING if (value := getattr(config, name)) is not None}


def with_decoding(model: object, config: GenerateConfig) -> str:
    """One model under other settings is another grader or patient."""
    return " ".join([str(model), *(f"{name}={value}" for name, value in decoding(config).items())])


def require_roles(roles: Iterable[str]) -> None:
    """Inspect would let the evaluated model play a missing role, unnoticed."""
    if missing := [role for role in roles if role not in model_roles()]:
        flags = " ".join(f"--model-role {role}=PROVIDER/MODEL" for role in missing)
        raise InputError(f"This needs a model as {' and as '.join(missing)}. Add: {flags}")


def role_model(role: str) -> Model:
    require_roles([role])
    return get_model(role=role, required=True)


def named_model(name: str, config: GenerateConfig | None = None) -> Model:
    """For a model that a `rexwild` command is given."""
    try:
        return get_model(name, config=config or GenerateConfig())
    # Each provider has its own errors for a missing package or key.
    except Exception as error:
        cause = " ".join(
            str(getattr(error, "message", error)).replace("[bold]", "").replace("[/bold]", "").split()
        )
        raise InputError(f"The model {name} can't be used. {cause}") from None
