"""Ask the model several times, and give the answer that it gave most often."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Annotated

from inspect_ai.agent import Agent, AgentState, agent
from inspect_ai.hooks import BeforeModelGenerate
from inspect_ai.model import GenerateConfig, ModelOutput
from inspect_ai.util import collect
from pydantic import Field

from rexwild_inspect.cases.interview import concludes
from rexwild_inspect.models.calls import set_apart
from rexwild_inspect.models.endings import reply_in
from rexwild_inspect.models.ongoing import before_each_call
from rexwild_inspect.models.respondent import conversation_of
from rexwild_inspect.naming import public
from rexwild_inspect.parameters import Count, checked
from rexwild_inspect.questions.outcome import outcome
from rexwild_inspect.questions.question import Trial
from rexwild_inspect.reading.differential import comparable, read_differential
from rexwild_inspect.reading.thinking import without_thinking


@agent
@public
@checked
def vote(replies: Count = 5, temperature: Annotated[float, Field(ge=0)] = 0.7) -> Agent:
    """The model's commonest option or first diagnosis. It stops once further replies can't change that.

    Args:
        replies: The most replies to draw.
        temperature: The temperature that they are drawn at.
    """
    sampling = GenerateConfig(temperature=temperature)

    async def execute(state: AgentState) -> AgentState:
        conversation = conversation_of(state)

        async def draw(number: int) -> ModelOutput:
            # With one seed, or one place in the cache, every draw would be the same.
            *earlier, last = state.messages
            with before_each_call("draw", partial(_next_seed, number)):
                return await conversation.call([*earlier, set_apart(last, vote=number)], config=sampling)

        drawn = [await draw(0)]
        votes = [_choice(drawn[0], conversation.options)]
        # A question to the patient is nothing to vote on.
        is_answer = not conversation.may_ask or concludes(without_thinking(reply_in(drawn[0]).text))
        while is_answer and (more := _still_needed(votes, replies)):
            drawn += await collect(*map(draw, range(len(drawn), len(drawn) + more)))
            votes = [_choice(output, conversation.options) for output in drawn]
        # A tie goes to the earliest.
        counted = Counter(each for each in votes if each is not None).most_common(1)
        state.output = drawn[votes.index(counted[0][0]) if counted else 0]
        state.messages.append(state.output.message)
        return state

    return execute


def _next_seed(number: int, request: BeforeModelGenerate) -> None:
    if request.config.seed is not None:
        request.config.seed += number


def _choice(output: ModelOutput, options: Sequence[str]) -> int | str | None:
    """None for a reply that the rules can't read, which has no vote."""
    reply = reply_in(output)
    if options:
        return outcome(Trial((), "", tuple(options), 0), reply).chosen
    names = read_differential(without_thinking(reply.text)) if reply.ending == "complete" else None
    return comparable(names[0]) if names else None


def _still_needed(votes: Sequence[object], replies: int) -> int:
    """The fewest further draws that could put the leader out of reach."""
    first, second, *_ = (*sorted(Counter(v for v in votes if v is not None).values(), reverse=True), 0, 0)
    left = replies - len(votes)
    return max(0, min(left, (second + left - first) // 2 + 1))
