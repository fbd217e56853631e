"""Every call to a model, whatever its role, and the settings that it gets by default."""

import functools
from collections.abc import Sequence
from contextvars import ContextVar

from inspect_ai.hooks import BeforeModelGenerate, Hooks, hooks
from inspect_ai.model import CachePolicy, ChatMessage, GenerateConfig, Model, ModelName, ModelOutput

from rexwild_inspect.dialogue.server_version import record_server_version
from rexwild_inspect.naming import public
from rexwild_inspect.questions.outcome import Reply

SHORT_REPLY, LONG_REPLY = 512, 2048
STALL_SECONDS = 900
_LOCAL = ("hf-vision", "vllm")

_defaults: ContextVar[GenerateConfig | None] = ContextVar("rexwild_defaults", default=None)


class ProviderError(RuntimeError):
    """The provider sent an error in place of a reply."""


def default_settings(model: Model, max_tokens: int) -> GenerateConfig:
    """Some hosted models reject sampling parameters, and a token cap cuts their reasoning off."""
    provider = ModelName(model).api
    settings = (
        GenerateConfig(temperature=0, max_tokens=max_tokens) if provider in _LOCAL else GenerateConfig()
    )
    if provider == "vllm" and "medgemma" in model.name.lower():
        # The markers around MedGemma's thinking must reach the reader, special tokens or not.
        settings.extra_body = {"skip_special_tokens": False}
    # A model in this process can't stall, but its queue can be long.
    if provider != "hf-vision":
        settings.attempt_timeout = STALL_SECONDS
    return settings


@public
class FillUnsetSettings(Hooks):
    """Settings passed to `generate` would override the user's. Only a hook sees them all merged."""

    def enabled(self) -> bool:
        return _defaults.get() is not None

    async def on_before_model_generate(self, data: BeforeModelGenerate) -> None:
        defaults = _defaults.get() or GenerateConfig()
        config = data.config
        # Where the user asks for sampling, long thought or a batch, a default would undo that.
        unwanted = {
            "temperature": config.top_p or config.top_k,
            "max_tokens": config.reasoning_effort or config.reasoning_tokens,
            "attempt_timeout": config.batch,
        }
        for name in defaults.model_fields_set:
            if getattr(config, name) is None and not unwanted.get(name):
                setattr(config, name, getattr(defaults, name))


@functools.cache
def _register_hook() -> None:
    """At the first call, since Inspect announces registered hooks at the start of everyone's runs."""
    hooks("default_settings", "Fills in the settings that a rexwild call was not given.")(FillUnsetSettings)


async def call(
    model: Model,
    messages: Sequence[ChatMessage],
    max_tokens: int = SHORT_REPLY,
    cache: bool | CachePolicy | None = None,
) -> ModelOutput:
    """`max_tokens` caps local models only. Without `cache`, the run's own setting holds."""
    _register_hook()
    token = _defaults.set(default_settings(model, max_tokens))
    try:
        if cache is None:
            output = await model.generate(list(messages))
        else:
            output = await model.generate(list(messages), cache=cache)
    finally:
        _defaults.reset(token)
    await record_server_version(model)
    if not output.choices:
        raise ProviderError(f"{model} sent no reply. {output.error or ''}")
    # Inspect turns some rejected requests into replies, which would be scored as wrong answers.
    too_long = output.stop_reason == "model_length" and not (output.usage and output.usage.output_tokens)
    if too_long or (output.error and output.stop_reason != "content_filter"):
        raise ProviderError(f"{model} rejected the request: {output.error or output.completion}")
    return output


def reply_in(output: ModelOutput) -> Reply:
    if output.stop_reason == "content_filter":
        return Reply(output.completion, "filtered")
    cut_off = output.stop_reason in ("max_tokens", "model_length")
    return Reply(output.completion, "cut_off" if cut_off else "complete")
