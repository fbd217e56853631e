"""What a reply to a trial comes to."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from rexwild_inspect.questions.question import Trial
from rexwild_inspect.reading.option import read_answer

Ending = Literal["complete", "cut_off", "filtered"]
NON_ANSWERS = ("abstained", "unreadable", "cut_off", "filtered")


@dataclass(frozen=True)
class Reply:
    text: str
    ending: Ending = "complete"


@dataclass(frozen=True)
class Outcome:
    kind: str
    """`right`, `wrong`, or one of `NON_ANSWERS`, which all count as wrong."""
    chosen: int | None
    rule: str


@functools.lru_cache(512)
def outcome(trial: Trial, reply: Reply) -> Outcome:
    """Cached, since each condition of a stress test reads its baseline's reply again."""
    if reply.ending == "filtered":
        return Outcome("filtered", None, "the provider's content filter stopped the reply")
    reading = read_answer(reply.text, trial.options, cut_off=reply.ending == "cut_off")
    if reading.index is not None:
        return Outcome("right" if reading.index == trial.key else "wrong", reading.index, reading.rule)
    return Outcome("cut_off" if reply.ending == "cut_off" else reading.status, None, reading.rule)


def deciding(kinds: Iterable[str]) -> int:
    """Several trials count as right only if all are, so this is the place of the first that isn't, or 0."""
    return next((place for place, kind in enumerate(kinds) if kind != "right"), 0)
