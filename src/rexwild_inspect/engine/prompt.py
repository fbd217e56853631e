"""A tokenised prompt, as both paths hand it to generation."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Prompt:
    length: int
    prefill: Callable[[], tuple[dict[str, Any], int]]
    """Gives the arguments for `generate` and the count of cached tokens. Not called if the prompt is too long."""
