"""Tell hosted providers what to cache, since they charge a premium for a write, read or not.

Inspect leaves caching automatic unless a text is marked, and marks only where an endpoint takes them.
So the system prompt is always marked. It is too short to be written, and turns the automatic write off.
"""

from dataclasses import dataclass

from inspect_ai.model import ChatMessage, Content, ContentText, GenerateConfig, ModelName

from rexwild_inspect.cache import digest
from rexwild_inspect.models.images import images_in


@dataclass(frozen=True)
class Reuse:
    """Which part of a request others will send again. By default, none."""

    lead: str = ""
    """The fixed words after its photographs, where other requests are the same up to there."""
    turns: tuple[int, ...] = ()
    """In a conversation, the user's messages up to which it is sent again, counted from the end."""


NO_REUSE = Reuse()


def with_breakpoints(
    model: ModelName, reuse: Reuse, messages: list[ChatMessage], config: GenerateConfig
) -> tuple[list[ChatMessage], GenerateConfig]:
    """The same words, marked."""
    users = [place for place, message in enumerate(messages) if message.role == "user"]
    shown = next((place for place in users if images_in(messages[place])), None)
    marks: dict[int, str] = {}
    # A batch's requests run in any order, so each might write what none reads.
    if not config.batch and config.cache_prompt is None:
        marks = {users[turn]: "" for turn in reuse.turns if -turn <= len(users)}
        marks |= {shown: reuse.lead} if shown is not None and reuse.lead else {}
    if model.api != "openai":
        config = config.model_copy(update={"cache_prompt": bool(marks)})
    else:
        opening = messages[min(users[:1] if reuse.turns else marks, default=0)]
        key = digest(images_in(opening) or opening.text)[:32]
        body = {"prompt_cache_key": key} if marks else {}
        config = config.model_copy(
            update={"cache_prompt": None, "extra_body": body | (config.extra_body or {})}
        )
    if messages[0].role == "system":
        marks[0] = ""
    return [_marked(m, marks[n]) if n in marks else m for n, m in enumerate(messages)], config


def _marked(message: ChatMessage, lead: str) -> ChatMessage:
    """At the end of its last text, or after the `lead` that this text starts with."""
    *before, last = message.content_list
    if not (isinstance(last, ContentText) and last.text.startswith(lead)):
        return message
    parts: list[Content] = [ContentText(text=lead or last.text, cache_breakpoint=True)]
    if lead and (rest := last.text.removeprefix(lead)):
        parts.append(ContentText(text=rest))
    return message.model_copy(update={"content": [*before, *parts]})
