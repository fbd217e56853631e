"""Read which option a reply chose."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from rexwild_inspect.questions.thinking import without_thinking

__all__ = ["Reading", "read_answer", "refuses"]


@dataclass(frozen=True)
class Reading:
    """The option that a reply chose, if any, and the rule that decided."""

    index: int | None
    status: Literal["answered", "abstained", "unreadable"]
    rule: str


def refuses(text: str) -> bool:
    """Whether the text declines to answer."""
    return bool(re.search(r"\bI (?:can't|cannot|am unable)", text))


def read_answer(reply: str, options: Sequence[str], *, cut_off: bool = False) -> Reading:
    """Read a reply to a question whose options were lettered A, B, C… in this order."""
    text = without_thinking(reply)
    letters = re.findall(r"[{\[]([A-Z])[}\]]", text) or re.findall(r"^([A-Z])\.?$", text)
    if letters and (index := ord(letters[-1]) - ord("A")) < len(options):
        return Reading(index, "answered", "declared")
    if refuses(text):
        return Reading(None, "abstained", "refusal")
    return Reading(None, "unreadable", "no answer")
