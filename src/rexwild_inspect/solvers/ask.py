"""Put a sample's trials to the respondent."""

from contextlib import nullcontext
from dataclasses import replace

import anyio
from inspect_ai.agent import Agent
from inspect_ai.model import ChatMessageUser, ContentText
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import span

from rexwild_inspect.models.calls import LONG_REPLY, SHORT_REPLY
from rexwild_inspect.models.endings import reply_in
from rexwild_inspect.models.images import cleaned, image_uris, user_content
from rexwild_inspect.models.ongoing import ongoing_run
from rexwild_inspect.models.pacing import Pacing
from rexwild_inspect.models.prompt_cache import Reuse
from rexwild_inspect.models.respondent import Conversation
from rexwild_inspect.naming import public
from rexwild_inspect.parameters import Place, checked
from rexwild_inspect.photos.photo import Photo
from rexwild_inspect.questions.outcome import Reply, outcome
from rexwild_inspect.questions.plan import Plan, Trials, every_trial, requests
from rexwild_inspect.questions.question import Trial
from rexwild_inspect.questions.template import Template, load_template, second_turn
from rexwild_inspect.records.samples import cluster, question_id
from rexwild_inspect.records.trials import planned_in, record_replies, show


@solver
@public
def plan_trials(plan: Plan) -> Solver:
    """A task's `setup`, which stays when `--solver` replaces the rest."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        run = ongoing_run()
        used = plan if run is None or run.solver == "own" else plan.conditions_alone()
        planned = used.trials(plan.pool.by_id[question_id(state)])
        await show(state, planned, with_options=run is None or run.solver == "unknown")
        return state

    return solve


@solver
@public
def ask_trials(template: Template, agent: Agent | None) -> Solver:
    """The question tasks' own solver."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        await _ask(state, await planned_in(state), template, agent)
        return state

    return solve


@solver
@public
@checked
def ask(template: Place = None, reasoning: bool = False) -> Solver:
    """Show the photographs, the question and `[A] text` options, and ask for `{A}`.

    Args:
        template: A file that replaces the wording and the photographs' position.
        reasoning: Ask for reasoning before the answer.
    """
    wording = load_template(template)

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        planned = {
            name: tuple(replace(trial, reasoning=trial.reasoning or reasoning) for trial in trials)
            for name, trials in (await planned_in(state)).items()
        }
        await _ask(state, planned, wording, None)
        return state

    return solve


async def _ask(state: TaskState, planned: Trials, template: Template, agent: Agent | None) -> None:
    """Side by side, each distinct request once. The first one's exchange becomes the sample's messages."""
    waiting = requests(planned)
    first = next(iter(waiting))
    earlier = [await cleaned(each) for each in state.messages[: state.messages.index(state.user_prompt)]]
    uris: dict[Photo, str] = {}
    replies: dict[Trial, Reply] = {}
    conversations: dict[Trial, Conversation] = {}
    failures: list[Exception] = []
    pacing = Pacing(question_id(state), waiting)

    def conversation_for(trial: Trial) -> Conversation:
        if trial.follow_up:
            return conversations[trial.first_turn].continued(second_turn(trial))
        wording = template.word(trial)
        shown = {uris[photo]: photo for photo in trial.photos}
        content = user_content((uris[photo] for photo in trial.photos), wording.after_photos)
        content = [ContentText(text=wording.before_photos), *content]
        question = ChatMessageUser(content=[part for part in content if getattr(part, "text", True)])
        tokens = LONG_REPLY if trial.reasoning else SHORT_REPLY
        return Conversation(
            agent,
            wording.system,
            [*earlier, question],
            shown,
            tokens,
            state.tools,
            state.tool_choice,
            trial.fresh,
            trial.options,
            cluster(state),
            reuse=Reuse(template.lead if pacing.is_shared(trial) else ""),
        )

    async def put(trial: Trial) -> None:
        conversations[trial] = conversation = conversation_for(trial)
        output = await conversation.reply()
        replies[trial] = reply_in(output)
        if trial == first:
            state.messages, state.output = conversation.messages, output

    async def put_in_turn(trial: Trial) -> None:
        try:
            async with pacing.turn(trial), span(waiting[trial]) if len(waiting) > 1 else nullcontext():
                if not failures:
                    await put(trial)
        # Calls under way are paid for, so they finish and reach the cache.
        except Exception as failure:
            failures.append(failure)

    try:
        async with pacing.in_hand():
            # A photograph that can't be had must fail the sample before any of its calls is paid for.
            uris.update(await image_uris(photo for trial in waiting for photo in trial.photos))
            if len(waiting) == 1:
                await put_in_turn(first)
            else:
                # Follow-ups branch from their first turns, so they wait for those.
                for second in False, True:
                    # Inspect's `collect` would add a second span to each, and a span copies the store twice.
                    async with anyio.create_task_group() as group:
                        for trial in (each for each in waiting if bool(each.follow_up) == second):
                            group.start_soon(put_in_turn, trial)
    finally:
        # Also when a sample's limit ends it early: the replies that came still count.
        record_replies(state, planned, replies)
    if failures:
        raise failures[0]
    # Inspect's own `choice` scorer reads these marks, and would give zero without them.
    chosen = outcome(next(iter(every_trial(planned))), replies[first]).chosen
    for position in range(len(state.choices)):
        state.choices.mark_choice(position, position == chosen)
