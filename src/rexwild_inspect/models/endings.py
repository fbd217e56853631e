"""How a reply really ended, from the provider's own response.

Inspect gives an abort, a filter and an unusual word for "done" the same `unknown`, and calls OpenAI's missed
deadline a `stop`. It keeps the response only for a run's first few calls, and no hook is shown it. So it is
read where the provider hands it over, and the finding goes into the output, which is logged and cached.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from inspect_ai.model import ChatMessage, GenerateConfig, Model, ModelCall, ModelName, ModelOutput
from inspect_ai.tool import ToolChoice, ToolInfo

from rexwild_inspect.hf_vision.request import PROMPT_OPENS_THINKING
from rexwild_inspect.models.local_models import LocalModel
from rexwild_inspect.models.prompt_cache import Reuse, with_breakpoints
from rexwild_inspect.questions.outcome import Ending, Reply
from rexwild_inspect.reading.thinking import (
    OPENING_MARKER,
    closes_thinking,
    opens_thinking,
    sounds_like_thinking,
)

_ENDINGS: dict[str, Ending] = {
    "content_filter": "filtered",
    "max_tokens": "cut_off",
    "model_length": "cut_off",
}
_FILTERED = re.compile(
    r"policy_violation|model_armor|escalation|^language$|sensitive|safety|inspection_failed"
)
_FINISHED = re.compile(r"stop\w*|eos\w*|end(?:_turn|_of_\w+)?|completed?|finish(?:ed)?|done|normal")

_watching: ContextVar[tuple[Reuse | None, LocalModel | None]] = ContextVar("rexwild_watching")


@contextmanager
def true_endings(model: Model, reuse: Reuse | None, local: LocalModel | None) -> Iterator[None]:
    """Outside this block, the model's calls pass through untouched.

    `reuse` and `local` amend a request here, after Inspect's own cache, whose keys stay as they are.
    """
    if not isinstance(model.api.generate, _Watched):
        model.api.generate = _Watched(model.api.generate, ModelName(model))  # type: ignore[method-assign]
    token = _watching.set((reuse, local))
    try:
        yield
    finally:
        _watching.reset(token)


@dataclass(frozen=True)
class _Watched:
    """Stands in for a provider's `generate`."""

    generate: Any
    model: ModelName

    async def __call__(
        self, input: list[ChatMessage], tools: list[ToolInfo], tool_choice: ToolChoice, config: GenerateConfig
    ) -> Any:
        if not (watching := _watching.get(None)):
            return await self.generate(input=input, tools=tools, tool_choice=tool_choice, config=config)
        reuse, local = watching
        if reuse and not config.cache_prompt:
            input, config = with_breakpoints(self.model, reuse, input, config)
        request = {"input": input, "tools": tools, "tool_choice": tool_choice}
        output, call = await self._send(**request, config=config)
        if local and call and call.error and local.refuses_our_cap(config, str(call.response)):
            output, call = await self._send(**request, config=config.model_copy(update={"max_tokens": None}))
        if isinstance(output, ModelOutput) and output.choices:
            _correct(output, (call and call.response) or {}, self.model.api)
        return (output, call) if call else output

    async def _send(self, **request: Any) -> tuple[ModelOutput | Exception, ModelCall | None]:
        try:
            result = await self.generate(**request)
        except Exception as error:
            if filtered := self._filtered(error):
                return filtered, None
            raise
        output, call = result if isinstance(result, tuple) else (result, None)
        return self._filtered(output) or output, call

    def _filtered(self, error: object) -> ModelOutput | None:
        if _FILTERED.search(str(getattr(error, "code", "")).lower()):
            return ModelOutput.from_content(self.model.name, str(error), stop_reason="content_filter")
        return None


def _correct(output: ModelOutput, response: dict[str, Any], provider: str) -> None:
    if prompt := response.get("prompt_text"):
        output.metadata = {**(output.metadata or {}), PROMPT_OPENS_THINKING: opens_thinking(prompt)}
    choice, reason = output.choices[0], _finish_reason(response)
    incomplete = response.get("status") in ("incomplete", "failed", "cancelled")
    if not (choice.stop_reason == "unknown" or (incomplete and choice.stop_reason == "stop")):
        return
    if _FILTERED.search(reason.lower()):
        choice.stop_reason = "content_filter"
    elif reason == "repetition":
        choice.stop_reason = "max_tokens"
    elif reason and not _FINISHED.fullmatch(reason.lower()):
        choice.stop_reason, output.error = "unknown", f"its finish reason was {reason}"
    # Some providers give no reason for a whole reply. vLLM and Gemini always do.
    elif (reason or provider not in ("vllm", "google")) and output.completion.strip():
        choice.stop_reason = "stop"


def _finish_reason(response: dict[str, Any]) -> str:
    """In the protocols of OpenAI's chat and responses, Google, Anthropic and Bedrock."""
    [first, *_] = response.get("choices") or response.get("candidates") or [response]
    fields = {**first, **(response.get("incomplete_details") or {})}
    names = ("finish_reason", "finishReason", "reason", "stop_reason", "stopReason", "status")
    return str(next((fields[name] for name in names if fields.get(name)), ""))


def fault_in(output: ModelOutput, provider: str = "") -> str | None:
    """Inspect turns some failures into replies, which would be scored as wrong answers."""
    if not output.choices or (provider == "google" and output.completion == "(no content)"):
        return f"sent no reply. {output.error or ''}"
    if output.stop_reason == "unknown":
        return f"broke off its reply: {output.error or 'it gave no finish reason'}."
    too_long = output.stop_reason == "model_length" and not (output.usage and output.usage.output_tokens)
    if too_long or (output.error and output.stop_reason != "content_filter"):
        return f"rejected the request: {output.error or output.completion}"
    return None


def reply_in(output: ModelOutput) -> Reply:
    """The whole reply, with all its thinking marked, so that `without_thinking` leaves what was said."""
    ending = _ENDINGS.get(output.stop_reason, "complete")
    unmarked = ending != "complete" and _is_unmarked_thinking(output)
    return Reply(OPENING_MARKER * unmarked + output.completion, ending)


def _is_unmarked_thinking(output: ModelOutput) -> bool:
    """Whether an unfinished reply is still inside the thinking that its prompt opened."""
    is_separate = any(part.type == "reasoning" for part in output.message.content_list)
    if is_separate or closes_thinking(output.completion):
        return False
    opened = (output.metadata or {}).get(PROMPT_OPENS_THINKING)
    return sounds_like_thinking(output.completion) if opened is None else bool(opened)
