"""The rules of an interview, whoever the clinician is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rexwild_inspect.cases.differential import comparable, read_differential
from rexwild_inspect.cases.sections import NOTE_SECTIONS, sections

_PHOTO_REQUEST = re.compile(
    r"(?i)\bsend photos?\b|\b(?:(?:could|can|would|will) (?:you|I)|please|do you have|like to see"
    r"|(?:^|[.!?] )(?=send|show|share))"
    r"[^.?!\n]{0,60}?\b(?:another|other|more|additional|further|second|different|closer|clearer|wider|close-?up|any|an?)"
    r" (?:[\w-]+ )?(?:photo\w*|pictures?|images?|pics?)\b"
)


@dataclass(frozen=True)
class Turn:
    question: str
    answer: str
    sent_photos: bool = False


def asks_for_photos(question: str) -> bool:
    return bool(_PHOTO_REQUEST.search(question))


def concludes(reply: str) -> bool:
    """A differential ends the interview, unless it is only the lead-in to another question."""
    has_note = sum(name in sections(reply) for name in NOTE_SECTIONS) >= 2
    goes_on = "?" in reply or asks_for_photos(reply)
    return bool(read_differential(reply, headed_only=not has_note)) and (has_note or not goes_on)


def names(text: str, diagnoses: Sequence[str]) -> bool:
    """Whether the text holds one of these names as whole words, singular or plural."""
    wanted = (re.escape(comparable(re.sub(r" ?\(.*?\)", "", name)) or name) for name in diagnoses)
    return bool(re.search(rf"(?<!\w)(?:{'|'.join(wanted)})(?:e?s)?(?!\w)", comparable(text)))


def patient_named_it_first(turns: Sequence[Turn], diagnoses: Sequence[str]) -> bool:
    for turn in turns:
        if names(turn.question, diagnoses):
            return False
        if names(turn.answer, diagnoses):
            return True
    return False
