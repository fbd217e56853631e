"""What a call needs when the model is on hf-vision or vLLM. Hosted models never come through here."""

import os
import re
from contextlib import suppress
from importlib.util import find_spec
from typing import Any

import anyio
from inspect_ai.model import GenerateConfig, Model, ModelName
from inspect_ai.util import store

from rexwild_inspect.errors import InputError
from rexwild_inspect.hf_vision.request import ANSWER_TOKENS
from rexwild_inspect.models.ongoing import ongoing_run

LOCAL = ("hf-vision", "vllm")
VERSION = "rexwild:vllm_version"
THINKING_TOKENS = 16_384

# Four exact repeats in a row. A shorter pattern is caught as a multiple of itself.
_VLLM_LOOP = {"min_pattern_size": 33, "max_pattern_size": 128, "min_count": 4}


class LocalModel:
    """`answer_tokens` is its room for an answer, after any thinking."""

    def __init__(self, model: Model, answer_tokens: int = 0) -> None:
        self._model, self._answer_tokens = model, answer_tokens
        self._cap, self._is_vllm = THINKING_TOKENS + answer_tokens, ModelName(model).api == "vllm"
        # Inspect's cache keys hold the address, which vLLM's provider leaves empty until its first request.
        if self._is_vllm and not model.api.base_url:
            model.api.base_url = model.explicit_base_url or os.environ.get("VLLM_BASE_URL")

    async def require_usable(self) -> None:
        """Inspect would wait for the model's first call."""
        api = self._model.api
        if self._is_vllm and not (api.base_url or "port" in self._model.model_args or find_spec("vllm")):
            raise InputError(
                f"{self._model} needs vLLM. In rexwild's folder, run: pip install '.[vllm]'. "
                "Or name a running server in VLLM_BASE_URL."
            )
        if load := getattr(api, "load_weights", None):
            await load()

    def fill_unset(self, config: GenerateConfig) -> None:
        """Hosted models get neither default: some reject sampling settings, and a cap cuts reasoning off."""
        # Where the user asks for sampling or long thought, a default would undo that.
        if config.temperature is None and not (config.top_p or config.top_k):
            config.temperature = 0.0
        if config.max_tokens is None and not (config.reasoning_effort or config.reasoning_tokens):
            config.max_tokens = self._cap
        config.extra_body = self._extra_body(config) | (config.extra_body or {}) or None

    def _extra_body(self, config: GenerateConfig) -> dict[str, Any]:
        """The default cap is a thinking model's, so each provider is also told how to end a loop sooner."""
        has_our_cap = config.max_tokens == self._cap
        if not self._is_vllm:
            return {ANSWER_TOKENS: self._answer_tokens} if has_our_cap else {}
        return {
            # Thinking's markers may be special tokens, and the first may be in the prompt.
            "skip_special_tokens": False,
            "return_prompt_text": True,
            **({"repetition_detection": _VLLM_LOOP} if has_our_cap else {}),
            # Inspect doesn't send top_k to vLLM.
            **({"top_k": config.top_k} if config.top_k else {}),
        }

    def refuses_our_cap(self, config: GenerateConfig, rejection: str) -> bool:
        """vLLM does where its context is smaller, which then caps the reply by itself."""
        is_about_length = re.search("max_tokens|max_completion_tokens|context length", rejection)
        return config.max_tokens == self._cap and bool(is_about_length)

    async def record_server_version(self) -> None:
        """Versions of vLLM differ in how Gemma attends to an image, and so in accuracy."""
        if self._is_vllm and (url := self._model.api.base_url) and (run := ongoing_run()):
            address = url.rstrip("/").removesuffix("/v1") + "/version"
            if address not in run.server_versions:
                run.server_versions[address] = await anyio.to_thread.run_sync(_version_at, address)
            if run.server_versions[address]:
                store().set(VERSION, run.server_versions[address])


def _version_at(address: str) -> str | None:
    import requests

    with suppress(requests.RequestException, KeyError, TypeError):
        return str(requests.get(address, timeout=5).json()["version"])
    return None
