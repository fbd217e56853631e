"""What each trial behind a score offered, and what was chosen, small enough for a log's summaries."""

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rexwild_inspect.cache import digest
from rexwild_inspect.questions.outcome import deciding


class Choice(NamedTuple):
    """One trial's options, each by its `mark`, with the places of its key and of the answer."""

    options: tuple[str, ...]
    key: int
    chosen: int | None
    outcome: str

    def with_key(self, key: int) -> Choice:
        outcome = self.outcome if self.chosen is None else "right" if self.chosen == key else "wrong"
        return self._replace(key=key, outcome=outcome)


def deciding_choice(choices: Sequence[Choice]) -> Choice:
    return choices[deciding(each.outcome for each in choices)]


def mark(option: str) -> str:
    """A short stand-in for an option's text, which may be long."""
    return digest(option.strip())[:8]


def packed(choices: Iterable[Choice]) -> str:
    """As compact JSON. A summary would indent a list, and drop it for its size sooner."""
    places: dict[str, int] = {}
    trials = [[[places.setdefault(o, len(places)) for o in each.options], *each[1:]] for each in choices]
    return json.dumps([list(places), *trials], separators=(",", ":"))


def unpacked(text: str) -> Sequence[Choice]:
    """Empty for a log of format 1, and where the summaries cut the text short."""
    if not text.endswith("]"):
        return ()
    marks, *trials = json.loads(text)
    return [Choice(tuple(marks[n] for n in order), *rest) for order, *rest in trials]
