"""Reorder options without changing what they mean."""

import re
from random import Random

from rexwild_inspect.questions.question import Trial

_OTHERS = (
    r"(?:of )?(?:the )?(?:above|these|those|them|listed|other (?:options|choices|answers)|options|choices)"
)
_CATCH_ALL = re.compile(rf"(?P<how>none|neither|all|both|either|any) {_OTHERS}\b(?!-)", re.IGNORECASE)
_BY_POSITION = re.compile(
    r"\b(?:of the (?:above|below|following|preceding)|as (?:above|below)|the (?:former|latter))\b(?!-)"
    r"|\b(?:previous|preceding|next|first|second|third|fourth|last|above) (?:option|choice|answer)s?\b"
    r"|\b(?:option|choice|answer)s? [(\[]?(?-i:[A-Z1-9])\b",
    re.IGNORECASE,
)
_LABEL = r"[(\[]?[A-H]\b[)\]]?"
_BY_LETTER = re.compile(
    rf"(?:(?:both|neither|either|only|all of) )?{_LABEL}"
    rf"(?:\s*(?:,? (?:and|or|nor|but not)|[,&+/])\s*{_LABEL})+(?!\w)"
    rf"|(?:same as|only) {_LABEL}\W*$|{_LABEL} only\W*$",
    re.IGNORECASE,
)


def is_catch_all(option: str) -> bool:
    """Whether this is "None of the above" or the like."""
    return bool(_CATCH_ALL.match(option))


def refers_to_others(trial: Trial) -> bool:
    """Whether an option's meaning depends on which other options there are."""
    return any(map(is_catch_all, trial.options)) or not movable(trial)


def movable(trial: Trial) -> list[int]:
    """The positions of the options that can change places. The others belong after them."""
    free = [i for i, option in enumerate(trial.options) if not is_catch_all(option)]
    if not free or re.search(r"\b(?i:option|choice)s? [(\[]?[A-Z]\b", trial.stem):
        return []
    for i, option in enumerate(trial.options):
        if catch_all := _CATCH_ALL.match(option):
            # "All of the above" in mid-list leaves out what follows it.
            if i < free[-1] and catch_all["how"].lower() != "none" and "above" in option.lower():
                return []
        elif _BY_POSITION.search(option) or _BY_LETTER.match(option):
            return []
    return free


def arranged(trial: Trial, free: list[int]) -> Trial:
    """The movable options in the order given, then the rest."""
    return trial.in_order(free + [i for i in range(len(trial.options)) if i not in free])


def shuffled(trial: Trial, random: Random) -> Trial:
    free = movable(trial)
    # Python promises the same values of random() in every version, but not the same shuffle().
    return arranged(trial, sorted(free, key=lambda _: random.random()))
