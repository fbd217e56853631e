"""What a logged sample showed its respondent, and what was said, for a person to look at."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from inspect_ai.event import ModelEvent, SpanBeginEvent
from inspect_ai.log import EvalSample
from inspect_ai.model import ChatMessage

from rexwild_inspect.cache import digest
from rexwild_inspect.downloads.photo_files import bytes_at_hand, bytes_to_send, is_remote
from rexwild_inspect.downloads.photo_places import is_published_figure, photo_hash
from rexwild_inspect.errors import InputError
from rexwild_inspect.models.images import images_in
from rexwild_inspect.questions.question import Trial
from rexwild_inspect.records import first_format
from rexwild_inspect.records.photographs import photos_in
from rexwild_inspect.records.record import Form, Record, record_in
from rexwild_inspect.records.trials import key_among

Stored = Mapping[str, Any]


@dataclass(frozen=True)
class Picture:
    """A photograph as it was sent. Equal for the same photograph in any log."""

    name: str
    uri: str = field(default="", compare=False, repr=False)
    stored: Stored | None = field(default=None, compare=False)

    def content(self) -> bytes:
        """From the log, or else from where the run found it."""
        if self.uri.startswith("data:"):
            return base64.b64decode(self.uri.partition(",")[2])
        if self.stored:
            [photo] = photos_in([dict(self.stored)])
            # A log may come from anyone, so an address that it holds is never called.
            is_foreign = "hash" not in self.stored and is_remote(photo) and not is_published_figure(photo)
            if found := bytes_at_hand(photo) if is_foreign else bytes_to_send(photo):
                return found
        raise InputError("The log holds neither this photograph nor a way to find it.")


class Message(NamedTuple):
    role: str
    text: str
    photographs: int = 0


class Put(NamedTuple):
    """A trial, and what was said after it."""

    trial: Trial
    pictures: tuple[Picture, ...]
    said: tuple[Message, ...]


@dataclass(frozen=True)
class Shown:
    text: str
    """The stem, or what opened the case."""
    pictures: tuple[Picture, ...]
    trials: Mapping[str, Sequence[Put]]
    """By condition. A case has none."""
    conversation: tuple[Message, ...]
    form: Form | None

    def picture(self, name: str) -> Picture | None:
        put = (picture for trials in self.trials.values() for each in trials for picture in each.pictures)
        return next((picture for picture in (*self.pictures, *put) if picture.name == name), None)


def shown_in(sample: EvalSample, is_product: bool) -> Shown:
    """A product's own calls are not searched for photographs, since it may have changed them."""
    record, asked = record_in(sample), [m for m in sample.messages if m.role == "user"]
    text = sample.input if isinstance(sample.input, str) else sample.input[-1].text
    conversation = tuple(_message(each) for each in sample.messages if each.role != "system")
    own = list(sample.metadata.get("photographs", ())) if "rexwild" in sample.metadata else []
    sent = [uri for message in asked for uri in images_in(message)]
    if any(turn.sent_photos for turn in record.turns):
        own += sample.metadata.get("other_photographs", ())
    pictures = _pictures(own, sent) if own else _pictures([None] * len(sent), sent)
    if record.conditions:
        trials = _trials(sample, record, pictures, {} if is_product else _sent_by_trial(sample))
    elif sample.choices:
        targets = [sample.target] if isinstance(sample.target, str) else sample.target
        key = key_among(sample.choices, targets, "rexwild" in sample.metadata, sample.id)
        only = Trial((), text, tuple(sample.choices), key)
        trials = {"original": [Put(only, pictures, _reply(sample.output.completion))]}
    else:
        trials = {}
    return Shown(text, pictures, trials, conversation, record.form)


def _message(message: ChatMessage) -> Message:
    calls = [f"{call.function}({call.arguments})" for call in getattr(message, "tool_calls", None) or ()]
    return Message(message.role, "\n".join(filter(None, [message.text, *calls])), len(images_in(message)))


def _reply(text: str | None) -> tuple[Message, ...]:
    return () if text is None else (Message("assistant", text),)


def _pictures(stored: Sequence[Stored | None], uris: Sequence[str]) -> tuple[Picture, ...]:
    """The log's images stand for the stored photographs only if there is one for each."""
    uris = uris if len(uris) == len(stored) else [""] * len(stored)
    return tuple(Picture(_name(each, uri), uri, each) for each, uri in zip(stored, uris, strict=True))


def _name(stored: Stored | None, uri: str) -> str:
    if stored is None:
        return digest(uri)[:16]
    return digest(stored.get("hash") or photo_hash(photos_in([dict(stored)])[0]), list(stored["edits"]))[:16]


def _trials(
    sample: EvalSample, record: Record, own: tuple[Picture, ...], sent: Mapping[str, Sequence[str]]
) -> dict[str, list[Put]]:
    known, is_old = {picture.name: picture for picture in own}, sample.metadata.get("rexwild") == 1
    trials: dict[str, list[Put]] = {}
    for name, places in record.conditions.items():
        for number, place in enumerate(places, 1):
            exchange, uris = record.exchanges[place], sent.get(f"{name} {number}") or sent.get(name, ())
            if not is_old:
                pictures = _pictures([record.photographs[n] for n in exchange.photographs], uris)
            elif first_format.keeps_photographs(name):
                pictures = own
            else:
                pictures = () if "no_image" in name else _pictures([None] * (len(uris) or 1), uris)
            # Another solver may have asked a lone trial, or changed its reply afterwards.
            is_lone = len(record.exchanges) == 1 and sample.output.choices
            recorded = exchange.reply.text if exchange.reply else None
            reply = sample.output.completion if is_lone else recorded
            pictures = tuple(known.get(picture.name, picture) for picture in pictures)
            said = (*_before_the_reply(sample, record, place), *_reply(reply))
            trials.setdefault(name, []).append(Put(exchange.trial, pictures, said))
    return trials


def _before_the_reply(sample: EvalSample, record: Record, place: int) -> tuple[Message, ...]:
    """Of a trial with a second turn: the first answer, where the log has it, and the follow-up."""
    exchange = record.exchanges[place]
    if not exchange.trial.follow_up:
        return ()
    wanted = exchange.trial.first_turn, exchange.photographs
    first = [e.reply.text for e in record.exchanges if e.reply and (e.trial, e.photographs) == wanted]
    if place == 0:
        first += [message.text for message in sample.messages if message.role == "assistant"][-2:-1]
    return (*_reply(next(iter(first), None)), Message("user", exchange.trial.follow_up))


def _sent_by_trial(sample: EvalSample) -> dict[str, list[str]]:
    """The images of each trial's first call. Its span is named after the trials that share the request."""
    names = {each.id: each.name for each in sample.events if isinstance(each, SpanBeginEvent)}
    sent: dict[str, list[str]] = {}
    for event in sample.events:
        if isinstance(event, ModelEvent):
            uris = [uri for message in event.input if message.role == "user" for uri in images_in(message)]
            for name in names.get(event.span_id or "", "").split(" = "):
                sent.setdefault(name, uris)
    return sent
