"""Photographs as a log holds them: by hash, and nowhere that `--no-log-images` doesn't reach."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import Any

from inspect_ai.event import ModelEvent, StateEvent
from inspect_ai.log import transcript
from inspect_ai.model import ChatMessage, ContentImage
from inspect_ai.solver import TaskState

from rexwild_inspect.downloads.photo_places import is_published_figure, note_place, photo_by_hash
from rexwild_inspect.photos.photo import Photo

# What Inspect itself leaves in place of an image.
_REMOVED = "<base64-data-removed>"


def photo_records(photos: Iterable[Photo]) -> list[dict[str, Any]]:
    return [_record(photo) for photo in photos]


def photos_in(records: Iterable[dict[str, Any]]) -> tuple[Photo, ...]:
    return tuple(_photo({**record, "edits": tuple(record["edits"])}) for record in records)


def _record(photo: Photo) -> dict[str, Any]:
    if is_published_figure(photo):
        return asdict(photo)
    shown = {"max_edge": photo.max_edge, "max_bytes": photo.max_bytes, "edits": list(photo.edits)}
    return {"hash": note_place(photo).name, **shown}


def _photo(record: dict[str, Any]) -> Photo:
    """A log of format 1 holds every photograph's address."""
    return replace(photo_by_hash(record.pop("hash")), **record) if "hash" in record else Photo(**record)


async def forget_replaced_images(state: TaskState) -> None:
    """When a solver moves a message, Inspect records what stood there before, images and all."""
    for event in transcript().events:
        for change in event.changes if isinstance(event, StateEvent) else ():
            if change.replaced and "data:image/" in json.dumps(change.replaced):
                change.replaced = None


@contextmanager
def images_unlogged() -> Iterator[None]:
    """`inspect score` logs its calls whole, even into a log that was written without images."""
    start = len(transcript().events)
    try:
        yield
    finally:
        for event in transcript().events[start:]:
            if isinstance(event, ModelEvent):
                event.input, event.call = [_without_images(message) for message in event.input], None


def _without_images(message: ChatMessage) -> ChatMessage:
    if isinstance(message.content, str):
        return message
    parts = [ContentImage(image=_REMOVED) if isinstance(p, ContentImage) else p for p in message.content]
    return message.model_copy(update={"content": parts})
