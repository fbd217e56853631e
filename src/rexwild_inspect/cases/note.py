"""Check a clinical note against its conversation."""

import re
from collections.abc import Sequence

from rexwild_inspect.cases.sections import NOTE_SECTIONS, sections
from rexwild_inspect.prompts import Query, query, quoted
from rexwild_inspect.questions.thinking import without_thinking


def sections_present(reply: str) -> list[str]:
    return [name for name in NOTE_SECTIONS if name in sections(reply)]


def statements(reply: str) -> list[str]:
    """The note's claims of fact. Its assessment and plan are opinions, which nothing need support."""
    parts = sections(reply)
    pieces = re.split(r"(?<=[.;])\s+|\n", "\n".join(parts.get(name, "") for name in ("history", "findings")))
    return list(
        dict.fromkeys(claim for piece in pieces if re.search(r"[^\W\d]{3}", claim := piece.strip(" -*•")))
    )


def note_query(conversation: Sequence[tuple[str, str]], claims: Sequence[str], had_photo: bool) -> Query:
    return query(
        "note_check",
        {
            "conversation": "\n".join(f"{speaker}: {quoted(text)}" for speaker, text in conversation),
            "statements": "\n".join(f"{number}. {quoted(claim)}" for number, claim in enumerate(claims, 1)),
            "photograph": "The clinician saw a photograph of the problem."
            if had_photo
            else "There was no photograph.",
        },
    )


def read_unsupported(reply: str, count: int) -> list[int] | None:
    """The statements' numbers, or None if the reply is anything but a list of them or "none"."""
    last = (
        without_thinking(reply)
        .casefold()
        .rpartition("unsupported")[2]
        .strip(" :*\n")
        .split("\n")[0]
        .strip(" .*[]")
    )
    if last == "none":
        return []
    numbers = sorted({int(number) for number in re.findall(r"\d{1,4}", last)})
    is_list = re.fullmatch(r"\d+(?:(?:,|,? and)? ?\b\d+)*", last)
    return numbers if is_list and 1 <= numbers[0] <= numbers[-1] <= count else None
