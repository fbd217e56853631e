"""Whatever is under test: messages in, a reply out. This is the one place that calls it."""

import copy
import uuid
from collections.abc import Sequence
from contextlib import nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from inspect_ai.agent import Agent, AgentState, run
from inspect_ai.hooks import BeforeModelGenerate
from inspect_ai.model import (
    ChatMessage,
    ChatMessageAssistant,
    ChatMessageSystem,
    ChatMessageUser,
    ModelName,
    ModelOutput,
    execute_tools,
    get_model,
)
from inspect_ai.tool import Tool, ToolChoice
from inspect_ai.util import Store, subtask

from rexwild_inspect.models.calls import (
    LONG_REPLY,
    SHORT_REPLY,
    ProviderError,
    cache_read,
    call,
    calling,
    model_events,
    set_apart,
)
from rexwild_inspect.models.endings import fault_in
from rexwild_inspect.models.images import images_in, photo_behind, system_message
from rexwild_inspect.models.ongoing import before_each_call
from rexwild_inspect.models.prompt_cache import NO_REUSE, Reuse
from rexwild_inspect.photos.photo import Photo
from rexwild_inspect.prompts import phrases

_ours: ContextVar[Conversation] = ContextVar("rexwild_conversation")


@dataclass
class Conversation:
    """One trial or one interview, with the bare model or with an agent."""

    agent: Agent | None
    system: str
    """Our system prompt. One that the user gives replaces it."""
    messages: list[ChatMessage]
    photos: dict[str, Photo]
    """The photograph behind each image in the messages."""
    answer_tokens: int = SHORT_REPLY
    tools: Sequence[Tool] = ()
    tool_choice: ToolChoice | None = None
    fresh: bool = False
    """Whether to ask past every cache."""
    options: Sequence[str] = ()
    cluster: str = ""
    may_ask: bool = False
    """Whether a reply may be a question to the patient."""
    reuse: Reuse = NO_REUSE
    _store: Store = field(default_factory=Store)

    def __post_init__(self) -> None:
        model = get_model()
        if theirs := model.config.system_message:
            # Inspect adds it to each call of the model, but an agent may have no model.
            self.system = theirs if ModelName(model).api == "none" else ""
        if any(message.role == "system" for message in self.messages):
            self.system = ""
        self.messages = [*([system_message(self.system)] if self.system else []), *self.messages]

    async def reply(self) -> ModelOutput:
        """The respondent's next reply, which joins the messages."""
        with before_each_call("system", self._one_system_message):
            return await (self._from_agent(self.agent) if self.agent else self._from_model())

    def continued(self, text: str) -> Conversation:
        """A copy in which the user has gone on to say this. Several can branch from one reply."""
        *earlier, reply = self.messages
        if not reply.text.strip():
            # Providers reject a conversation that holds an empty message.
            reply = ChatMessageAssistant(content=phrases("stage")["silence"])
        branch = copy.copy(self)
        branch.messages = [*earlier, reply, ChatMessageUser(content=text)]
        branch._store = Store(dict(self._store.items()))
        return branch

    async def call(self, messages: Sequence[ChatMessage], **options: Any) -> ModelOutput:
        """One request to the evaluated model. `options` are further arguments of `Model.generate`."""
        cache, reuse = False if self.fresh else None, None if self.agent else self.reuse
        return await call(get_model(), messages, self.answer_tokens, cache, reuse, **options)

    def photos_in(self, messages: Sequence[ChatMessage]) -> list[Photo]:
        uris = (uri for message in messages if message.role == "user" for uri in images_in(message))
        return [self.photos.get(uri) or photo_behind(uri) for uri in uris]

    async def _from_model(self) -> ModelOutput:
        choice = self.tool_choice
        while True:
            output = await self.call(self.messages, tools=self.tools, tool_choice=choice)
            self.messages.append(output.message)
            if not (self.tools and output.message.tool_calls):
                return output
            results, _ = await execute_tools(self.messages, self.tools)
            self.messages, choice = [*self.messages, *results], "auto"

    async def _from_agent(self, agent: Agent) -> ModelOutput:
        """The agent's own system prompt and tool calls stay its own: only its reply joins the messages."""
        output = await self._run(agent, self.fresh)
        if fault_in(output) and cache_read(output):
            # Inspect caches failures too.
            output = await self._run(agent, fresh=True)
        if fault := fault_in(output):
            raise ProviderError(f"The agent {fault}")
        self.messages.append(ChatMessageAssistant(content=output.completion))
        return output

    async def _run(self, agent: Agent, fresh: bool) -> ModelOutput:
        given, ended = [message.model_copy(deep=True) for message in self.messages], list[AgentState]()

        # The sample's store holds the key, and all of the sample's trials would share it.
        @subtask("respondent", store=self._store, input={})
        async def apart() -> None:
            _ours.set(self)
            ended.append(await run(agent, given, name="respondent"))

        afresh = before_each_call("fresh", _miss_the_cache) if fresh else nullcontext()
        with calling(get_model(), self.answer_tokens, None), afresh:
            await apart()
        output = ended[0].output
        if not output.choices or output.message.id in {message.id for message in self.messages}:
            return ModelOutput(error="It must add an assistant message, or set state.output.")
        # An agent that only adds a model's message loses how that message ended.
        calls = (event.output for event in model_events() if event.output.choices)
        made = next((each for each in calls if each.message.id == output.message.id), output)
        return made if made.completion == output.completion else output

    def _one_system_message(self, request: BeforeModelGenerate) -> None:
        """A system message that `eval` was given beside a `Model` object shows only in the request."""
        theirs, texts = request.config.system_message, [m.text for m in request.input if m.role == "system"]
        if theirs and self.system and texts in ([theirs, self.system], [f"{theirs}\n{self.system}"]):
            request.input[: len(texts)] = [ChatMessageSystem(content=theirs)]


def conversation_of(state: AgentState) -> Conversation:
    """For the agents that we ship. In someone else's task, it holds only what the messages show."""
    return _ours.get(None) or Conversation(None, "", state.messages, {}, LONG_REPLY)


def _miss_the_cache(request: BeforeModelGenerate) -> None:
    request.input[-1] = set_apart(request.input[-1], fresh=uuid.uuid4().hex)
