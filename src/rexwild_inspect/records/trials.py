"""A question's trials, between its record and the sample that other people's solvers see and change.

The first trial's stem and photographs are in the user message, and its options in `state.choices`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from inspect_ai.solver import Choice, Choices, TaskState

from rexwild_inspect.errors import InputError
from rexwild_inspect.models.endings import reply_in
from rexwild_inspect.models.images import image_uris, images_in, photo_behind, user_content
from rexwild_inspect.questions.outcome import Reply
from rexwild_inspect.questions.plan import Trials, as_request, every_trial
from rexwild_inspect.questions.question import LETTERS, Trial
from rexwild_inspect.questions.template import load_template
from rexwild_inspect.records.photographs import photo_records, photos_in
from rexwild_inspect.records.record import Exchange, Record, record_in, update_record

USE_AN_AGENT = "Run it as an agent, which is called for every trial and turn: -T agent=FILE.py@NAME"


async def show(state: TaskState, planned: Trials, with_options: bool = False) -> None:
    """Record the trials, and put the first in the sample. `with_options` words it as a whole question."""
    before, worded = record_in(state), ""
    if first := next(iter(every_trial(planned)), None):
        if with_options or before.worded:
            worded = load_template(None).word(first).after_photos
        uris = await image_uris(first.photos)
        state.user_prompt.content = user_content((uris[p] for p in first.photos), worded or first.stem)
        key = _key_place(state, before)
        state.choices = _choices(state.choices, key, first)
    record_replies(state, planned, {}, worded)


def record_replies(
    state: TaskState, planned: Trials, replies: Mapping[Trial, Reply], worded: str = ""
) -> None:
    """`replies` are by request."""
    photos = list(dict.fromkeys(photo for trial in every_trial(planned) for photo in trial.photos))
    places = {trial: place for place, trial in enumerate(dict.fromkeys(every_trial(planned)))}
    exchanges = [
        Exchange(
            trial=replace(trial, photos=()),
            photographs=tuple(map(photos.index, trial.photos)),
            reply=replies.get(as_request(trial)),
        )
        for trial in places
    ]
    conditions = {name: [places[trial] for trial in trials] for name, trials in planned.items()}
    recorded = {
        "exchanges": exchanges,
        "conditions": conditions,
        "target": state.target.text,
        "worded": worded,
    }
    update_record(state, photographs=photo_records(photos), **recorded)


async def planned_in(state: TaskState) -> Trials:
    """The trials, with any changes that other solvers have made to the sample."""
    record, message = record_in(state), state.user_prompt
    logged = images_in(message)
    if not record.conditions:
        # One of our samples in another task has had no photograph attached.
        own = state.metadata["photographs"] if "rexwild" in state.metadata else ()
        photos = tuple(map(photo_behind, logged)) or photos_in(own)
        return {"original": (replace(_stored_trial(state), stem=message.text, photos=photos),)}
    photos = photos_in(record.photographs)
    trials = [replace(e.trial, photos=tuple(photos[n] for n in e.photographs)) for e in record.exchanges]
    first, changes = trials[0], dict[str, Any]()
    uris = await image_uris(first.photos)
    if logged != [uris[photo] for photo in first.photos]:
        changes["photos"] = tuple(map(photo_behind, logged))
    if (stem := message.text.replace(record.worded or first.stem, first.stem)) != first.stem:
        changes["stem"] = stem
    if (options := tuple(choice.value for choice in state.choices)) != first.options:
        changes["options"] = options
    for name in changes:
        if any(getattr(trial, name) != getattr(first, name) for trial in trials):
            raise InputError(f"A solver changed the {name} of only one of several trials. {USE_AN_AGENT}")
    trials = [_changed(trial, changes) for trial in trials]
    return {name: tuple(trials[n] for n in places) for name, places in record.conditions.items()}


def answered(state: TaskState) -> dict[str, list[tuple[Trial, Reply | None]]]:
    """Each condition's trials, without photographs. A reply is None if the sample ended before it.

    The sample's target is the one key. Where it was corrected, a trial that can't follow it is left out.
    """
    record = record_in(state)
    final = reply_in(state.output) if state.output.choices else None
    if not record.conditions:
        return {"original": [(_stored_trial(state), final)]}
    trials, replies = [each.trial for each in record.exchanges], [each.reply for each in record.exchanges]
    if trials and trials[0].follow_up and final and not replies[0]:
        raise InputError(f"A solver answered only the first of this sample's two turns. {USE_AN_AGENT}")
    if len(trials) == 1:
        # Another solver may have asked it, or changed the reply afterwards.
        is_reordered = [c.original_position for c in state.choices] != list(range(len(state.choices)))
        if is_reordered and not replies[0]:
            trials = [_changed(trials[0], {"options": tuple(choice.value for choice in state.choices)})]
            update_record(state, exchanges=[record.exchanges[0].model_copy(update={"trial": trials[0]})])
        replies = [final]
    elif trials and final != replies[0]:
        raise InputError(f"A solver answered only one of this sample's {len(trials)} trials. {USE_AN_AGENT}")
    found = {name: [(trials[n], replies[n]) for n in places] for name, places in record.conditions.items()}
    if record.target in (None, state.target.text):
        return found
    was, now = (state.choices[_key(state, each)].value for each in ([str(record.target)], state.target))
    for name, pairs in found.items():
        follows = all(t.answer == was and now in t.options and now != t.pushed for t, _ in pairs)
        found[name] = [(replace(t, key=t.options.index(now)), reply) for t, reply in pairs if follows]
    return found


def _changed(trial: Trial, changes: Mapping[str, Any]) -> Trial:
    if trial.answer not in (options := changes.get("options", trial.options)):
        raise InputError("A solver removed or reworded the right option, so the sample has no key.")
    return replace(trial, **changes, key=options.index(trial.answer))


def _stored_trial(state: TaskState) -> Trial:
    options = tuple(choice.value for choice in state.choices)
    return Trial((), state.input_text, options, _key(state, state.target))


def key_among(options: Sequence[str], targets: Sequence[str], is_ours: bool, sample: object) -> int:
    """Our targets are option text. Inspect's convention is a letter, for options in their first order."""
    target = "".join(targets).strip()
    if not is_ours and target.upper() in list(LETTERS[: len(options)]):
        return LETTERS.index(target.upper())
    if target not in (texts := [option.strip() for option in options]) or len(targets) != 1:
        raise InputError(
            f"Sample {sample} needs choices, and one target that is the letter or the text of one."
        )
    return texts.index(target)


def _key(state: TaskState, target: Sequence[str]) -> int:
    places = sorted(range(len(state.choices)), key=lambda n: state.choices[n].original_position)
    options = [state.choices[n].value for n in places]
    return places[key_among(options, target, "rexwild" in state.metadata, state.sample_id)]


def _key_place(state: TaskState, record: Record) -> int:
    options = [choice.value for choice in state.choices]
    return options.index(record.exchanges[0].trial.answer) if record.exchanges else _key(state, state.target)


def _choices(before: Choices, key: int, trial: Trial) -> Choices:
    """Inspect's own `choice` scorer knows the key by its first position, so that follows the key."""
    first = {choice.value: choice.original_position for choice in before}
    others = (n for n in range(len(trial.options)) if n != trial.key)
    by_first_place = sorted(others, key=lambda n: first.get(trial.options[n], n))
    by_first_place.insert(before[key].original_position, trial.key)
    return Choices([Choice(option, None, by_first_place.index(n)) for n, option in enumerate(trial.options)])
