"""The models that play the patient and the grader."""

from collections.abc import Iterable
from typing import Any

from inspect_ai.model import GenerateConfig, Model, get_model, model_roles

from rexwild_inspect.errors import InputError

# A setting that Inspect adds counts as decoding until it is listed here, so that no runs are pooled wrongly.
_CHANGES_NO_REPLY = {
    *("max_retries", "max_transient_retries", "timeout", "attempt_timeout", "stream_idle_timeout"),
    *("max_connections", "adaptive_connections", "cache", "cache_prompt", "batch", "extra_headers"),
    *("logprobs", "top_logprobs", "prompt_logprobs", "reasoning_summary", "fail_on_refusal"),
    *("parallel_tool_calls", "internal_tools", "max_tool_output"),
}


def decoding(config: GenerateConfig) -> dict[str, Any]:
    """The settings that can change a reply."""
    return dict(sorted(config.model_dump(exclude=_CHANGES_NO_REPLY, exclude_none=True).items()))


def with_decoding(model: object, config: GenerateConfig) -> str:
    """One model under other settings is another grader or patient."""
    return " ".join([str(model), *(f"{name}={value}" for name, value in decoding(config).items())])


def role_model(role: str, others: Iterable[str] = ()) -> Model:
    """Inspect would let the evaluated model play a missing role, unnoticed. The error covers `others`."""
    if missing := [each for each in dict.fromkeys((role, *others)) if each not in model_roles()]:
        flags = " ".join(f"--model-role {each}=PROVIDER/MODEL" for each in missing)
        raise InputError(f"This needs a model as {' and as '.join(missing)}. Add: {flags}")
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
