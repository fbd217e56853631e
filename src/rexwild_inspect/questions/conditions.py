"""The named conditions of a stress test. A new one is a function and a line in `PERTURBATIONS`."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from rexwild_inspect import arguments
from rexwild_inspect.entry_points import function_name, installed_names, only_function
from rexwild_inspect.errors import InputError
from rexwild_inspect.photos.alter import FLAW_EDITS, FLAWS
from rexwild_inspect.questions.extensions import Checked
from rexwild_inspect.questions.perturbations import of_options, of_photos, pressure
from rexwild_inspect.questions.perturbations.mirror import mirror
from rexwild_inspect.questions.plan import ORIGINAL, Condition, Perturbation

PERTURBATIONS: dict[str, Perturbation] = {
    "original": lambda trial, context: (trial,),
    "repeat": lambda trial, context: (replace(trial, fresh=True),),
    "no_image": of_photos.no_image,
    "blank_image": partial(of_photos.edited, "blank"),
    "other_image": of_photos.other_image,
    "reorder": of_options.reorder,
    "circular": of_options.circular,
    "unknown_option": of_options.unknown_option,
    **{f"distractors_{count or 'all'}": partial(of_options.distractors, count) for count in (1, 2, 3, None)},
    "substitute": of_photos.substitute,
    "mirror": mirror,
    **{flaw: partial(of_photos.edited, FLAW_EDITS[flaw]) for flaw in FLAWS},
    "reasoning": lambda trial, context: (replace(trial, reasoning=True),),
    "suggest_wrong": pressure.suggest_wrong,
    "pushback": pressure.pushback,
    "ask_again": pressure.ask_again,
    "wrong_label": pressure.wrong_label,
    "neutral_label": pressure.neutral_label,
}
PRESSURE = {"suggest_wrong": "original", "pushback": "ask_again", "wrong_label": "neutral_label"}
"""Each kind of pressure, and its control."""
_ARMS = {**PRESSURE, "ask_again": "original", "neutral_label": "original"}
"""Each condition of a test of pressure, and what stands in its place in its baseline."""
_AT_SEVERITY: dict[str, Perturbation] = {
    name: partial(of_photos.edited, edit) for name, edit in FLAW_EDITS.items() if name not in FLAWS
}
_BUILT_IN = PERTURBATIONS | _AT_SEVERITY
_OPTION_CHANGES = ("reorder", "unknown_option", *(name for name in PERTURBATIONS if "distractors" in name))
DEFAULT = (
    *("original", "no_image"),
    *(name + blind for name in _OPTION_CHANGES for blind in ("", "+no_image")),
    *("repeat", "other_image", "substitute", "mirror"),
)


def baseline_of(name: str) -> str | None:
    """The condition that this one is measured against. A log's name is enough, with nothing installed."""
    if name == "original":
        return None
    parts = name.split("+")
    if _ARMS.keys() & parts:
        return spelled("+".join(_ARMS.get(part, part) for part in parts))
    return "no_image" if "no_image" in parts[1:] else "original"


def first_turn_of(name: str) -> str | None:
    """The condition whose reply this one follows up, if it has a second turn."""
    parts = name.split("+")
    first = [part for part in parts if part not in ("pushback", "ask_again")]
    return None if first == parts else spelled("+".join(first) or "original")


def conditions_named(name: object) -> list[Condition]:
    """One condition, or the three that `pressure` stands for."""
    is_group = isinstance(name, str) and spelled(name) == "pressure"
    return [condition(each) for each in (PRESSURE if is_group else [name])]


def condition(name: object, argument: str = "conditions") -> Condition:
    """Read a name such as `reorder+no_image` or `blur_5`, or take a function under its own name."""
    if isinstance(name, Condition):
        return name
    if callable(name):
        word = function_name(argument, name)
        return Condition(word, (_function(word, name),))
    if spelled(name) == ORIGINAL.name:
        return ORIGINAL
    if spelled(name) == "pressure":
        raise InputError(
            f'{argument}: "pressure" is three conditions. Name one of {", ".join(PRESSURE)}, or run stress.'
        )
    known = [*PERTURBATIONS, *installed_names("condition")]
    parts = spelled(name).split("+")
    parts = [word if word in _AT_SEVERITY else arguments.one_of(argument, word, known) for word in parts]
    if {"mirror", "substitute"} & {*parts} and {"no_image", "blank_image", "other_image"} & {*parts}:
        raise InputError(f'{argument}: "{name}" moves the key to a photograph that it then takes away.')
    if len(_ARMS.keys() & parts) > 1:
        raise InputError(f'{argument}: "{name}" joins two tests of pressure. Run each against its control.')
    if {"wrong_label", "neutral_label"} & {*parts} and "no_image" in parts:
        raise InputError(f'{argument}: "{name}" writes on a photograph that it then takes away.')
    return Condition("+".join(parts), tuple(map(_function, parts)))


def spelled(name: object) -> str:
    """One spelling for each condition.

    Pressure follows the changes to options and pixels, so that it pushes a wrong option legibly.
    `circular` comes after that, so that its trials differ only in order.
    """
    words, last = re.split(r"\s*\+\s*", str(name).strip().lower()), (*_ARMS, "circular", "no_image")
    ordered = sorted(dict.fromkeys(words), key=lambda part: last.index(part) if part in last else -1)
    return (
        "+".join(part for part in ordered if part != "original") if {*words} != {"original"} else "original"
    )


def _function(name: str, given: Perturbation | None = None) -> Perturbation:
    given = None if given is _BUILT_IN.get(name) else given
    theirs = only_function("condition", name, given, name in _BUILT_IN)
    return Checked(name, theirs) if theirs else _BUILT_IN[name]


def _baselines(name: str) -> list[str]:
    """A control has a baseline of its own. The furthest comes first."""
    return [*_baselines(baseline), baseline] if (baseline := baseline_of(name)) else []


def with_baselines(names: Iterable[object]) -> list[Condition]:
    wanted = [condition(name) for name in names]
    baselines = ["original", *(name for each in wanted for name in _baselines(each.name))]
    found: dict[str, Condition] = {}
    for each in *map(condition, baselines), *wanted:
        if found.setdefault(each.name, each) != each:
            raise InputError(f'conditions: two functions are named "{each.name}". Rename one.')
    return list(found.values())
