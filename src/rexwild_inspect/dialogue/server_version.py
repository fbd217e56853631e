"""Record which vLLM answered. Versions differ in how Gemma attends to an image, and so in accuracy."""

from contextlib import suppress

import anyio
from inspect_ai.model import Model, ModelName
from inspect_ai.util import store

VERSION = "rexwild:vllm_version"

_known: dict[str, str | None] = {}


def _ask(address: str) -> str | None:
    import requests

    with suppress(requests.RequestException, KeyError, TypeError):
        return str(requests.get(address, timeout=5).json()["version"])
    return None


async def record_server_version(model: Model) -> None:
    if ModelName(model).api == "vllm" and model.api.base_url:
        address = model.api.base_url.rstrip("/").removesuffix("/v1") + "/version"
        if address not in _known:
            _known[address] = await anyio.to_thread.run_sync(_ask, address)
        if _known[address]:
            store().set(VERSION, _known[address])
