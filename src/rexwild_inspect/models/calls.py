"""Every call to a model, whatever its role, and the settings that it gets where the user gives none."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from inspect_ai.event import ModelEvent
from inspect_ai.hooks import BeforeModelGenerate
from inspect_ai.log import transcript
from inspect_ai.model import (
    BatchConfig,
    CachePolicy,
    ChatMessage,
    GenerateConfig,
    Model,
    ModelName,
    ModelOutput,
)

from rexwild_inspect.models.endings import fault_in, true_endings
from rexwild_inspect.models.local_models import LOCAL, LocalModel
from rexwild_inspect.models.ongoing import before_each_call, ongoing_run
from rexwild_inspect.models.prompt_cache import NO_REUSE, Reuse

SHORT_REPLY, LONG_REPLY = 512, 2048
STALL_SECONDS = 900
# A model in this process can't stall, but its queue can be long. A busy GPU needs time for long thought.
_STALL_FACTORS = {"hf-vision": 0, "vllm": 4}
# Inspect's defaults, 10,000 requests and 50 batches at once, would each split a stress run into rounds.
_BATCHED_REQUESTS, _BATCHES = 1_000_000, 10_000
_LONGEST_CAUSE = 300


class ProviderError(RuntimeError):
    """The provider sent an error in place of a reply."""


def cause_of(error: Exception) -> str:
    """Why a call failed, in one line. Inspect wraps a provider's error in one that quotes the request."""
    cause = error.__cause__ if hasattr(error, "provider_message") and error.__cause__ else error
    said = " ".join(str(cause).split())[:_LONGEST_CAUSE]
    return type(cause).__name__ + f": {said}" * bool(said)


async def call(
    model: Model,
    messages: Sequence[ChatMessage],
    max_tokens: int = SHORT_REPLY,
    cache: bool | CachePolicy | None = None,
    reuse: Reuse | None = NO_REUSE,
    **options: Any,
) -> ModelOutput:
    """`max_tokens` is a local model's room for its answer, after any thinking.

    Without `cache`, the run's own setting holds. `options` are further arguments of `Model.generate`.
    """
    if batched := batch_settings(model):
        options["config"] = batched.merge(options.get("config", {}))
    while True:
        options |= {} if cache is None else {"cache": cache}
        with calling(model, max_tokens, reuse) as local:
            output = await model.generate(list(messages), **options)
        if local:
            await local.record_server_version()
        if not (fault := fault_in(output, ModelName(model).api)):
            return output
        if not (read := cache_read(output)):
            raise ProviderError(f"{model} {fault}")
        # Inspect caches such failures too, so each further try has a place of its own in the cache.
        used = cache or read.config.cache
        used = used if isinstance(used, CachePolicy) else CachePolicy()
        scopes = {**used.scopes, "retry": str(int(used.scopes.get("retry", 0)) + 1)}
        cache = used.model_copy(update={"scopes": scopes})


@contextmanager
def calling(model: Model, answer_tokens: int, reuse: Reuse | None) -> Iterator[LocalModel | None]:
    """Inside this block, the model's calls get our defaults and their true endings.

    Without `reuse`, the provider's prompt cache is left alone, as for a product that makes its own requests.
    """
    name = ModelName(model)
    local = LocalModel(model, answer_tokens) if name.api in LOCAL else None

    # Settings passed to `generate` would override the user's. Only a hook sees them all merged.
    def fill_unset(request: BeforeModelGenerate) -> None:
        config = request.config
        if request.model_name == str(model):
            if config.attempt_timeout is None and not config.batch:
                config.attempt_timeout = STALL_SECONDS * _STALL_FACTORS.get(name.api, 1) or None
            if local:
                local.fill_unset(config)

    with (
        before_each_call("defaults", fill_unset),
        true_endings(model, reuse if bills_for_writes(model) else None, local),
    ):
        yield local


def bills_for_writes(model: Model) -> bool:
    """Whether its provider charges a premium for writing to the prompt cache."""
    name = ModelName(model)
    return name.api == "openai" or "claude" in name.name.lower()


def settings_given(model: Model) -> GenerateConfig:
    """What the user set. The run's own settings are for the evaluated model alone."""
    run = ongoing_run()
    return model.config.merge(run.config) if run and model.role is None else model.config


def batch_settings(model: Model) -> GenerateConfig | None:
    """Under `--batch`, what lets every request that waits for no other go in the first round."""
    if not (given := settings_given(model)).batch:
        return None
    batch = given.batch if isinstance(given.batch, BatchConfig) else BatchConfig()
    size = batch.size if isinstance(given.batch, bool | BatchConfig) else given.batch
    return GenerateConfig(
        max_connections=given.max_connections or _BATCHED_REQUESTS,
        batch=batch.model_copy(update={"size": size, "max_batches": batch.max_batches or _BATCHES}),
    )


def set_apart(message: ChatMessage, **marks: object) -> ChatMessage:
    """Give a request a place of its own in the cache. A message's metadata is in the key, and isn't sent."""
    return message.model_copy(update={"metadata": {**(message.metadata or {}), **marks}})


def model_events() -> Iterator[ModelEvent]:
    """The sample's calls so far, the latest first."""
    return (event for event in reversed(transcript().events) if isinstance(event, ModelEvent))


def cache_read(output: ModelOutput) -> ModelEvent | None:
    """The event of this output, if it came from Inspect's cache."""
    event = next((event for event in model_events() if event.output.choices == output.choices), None)
    return event if event and event.cache == "read" else None
