"""Have the respondent take a case: at once, or by interviewing the patient."""

from inspect_ai.agent import Agent
from inspect_ai.model import ChatMessageAssistant, ChatMessageUser
from inspect_ai.solver import Generate, Solver, TaskState, solver

from rexwild_inspect.cases.interview import Turn, concludes
from rexwild_inspect.cases.triage import level_options
from rexwild_inspect.models.endings import reply_in
from rexwild_inspect.models.grading import Grader
from rexwild_inspect.models.images import image_uris, images_in, user_content
from rexwild_inspect.models.patient import Patient
from rexwild_inspect.models.prompt_cache import Reuse
from rexwild_inspect.models.respondent import Conversation
from rexwild_inspect.models.roles import role_model
from rexwild_inspect.naming import public
from rexwild_inspect.prompts import fill, phrases, prompt
from rexwild_inspect.reading.thinking import without_thinking
from rexwild_inspect.records.photographs import photos_in
from rexwild_inspect.records.record import update_record
from rexwild_inspect.records.samples import cluster

# Any message may be the conclusion, with its note.
_REPLY_TOKENS = 1024


@solver
@public
def open_case(graded: bool = True) -> Solver:
    """A task's `setup`. Photographs are attached only now, so that a run fetches only those it needs."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        if graded:
            await Grader.of(role_model("grader")).require_working()
        photos = photos_in(state.metadata["photographs"])
        uris = await image_uris(photos)
        state.user_prompt.content = user_content(map(uris.__getitem__, photos), state.user_prompt.text)
        return state

    return solve


@solver
@public
def diagnose(agent: Agent | None, with_note: bool = False) -> Solver:
    """One reply: a ranked differential, and a clinical note where the sample is a whole history."""
    system = (
        f"{phrases('stage')['no_questions']} {prompt('conclusion')}" if with_note else prompt("clinician")
    )

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        await _speak(state, _conversation(state, agent, system))
        return state

    return solve


@solver
@public
def advise(agent: Agent | None) -> Solver:
    """One reply, on how soon the patient should be seen."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        conversation = _conversation(state, agent, prompt("clinician"))
        if state.metadata["answer"] == "letter":
            conversation.options = level_options(state.metadata["levels"])
        await _speak(state, conversation)
        return state

    return solve


@solver
@public
def interview_patient(agent: Agent | None, max_turns: int, persona: str) -> Solver:
    """Question the `patient` role, then conclude. The two take turns strictly."""
    system = fill(prompt("interview"), {"turns": str(max_turns), "conclusion": prompt("conclusion")})

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        others = photos_in(state.metadata["other_photographs"])
        patient = Patient(
            role_model("patient"), state.input_text, state.metadata["history"], bool(others), persona
        )
        conversation, turns = _conversation(state, agent, system), list[Turn]()
        while True:
            conversation.may_ask = len(turns) < max_turns
            # Each turn reads what the one before wrote, and writes for the next, if there can be one.
            conversation.reuse = Reuse(turns=(-2, -1) if conversation.may_ask else (-2,))
            said = await _speak(state, conversation)
            if len(turns) == max_turns or concludes(said) or state.output.stop_reason == "content_filter":
                return state
            turns.append(turn := await patient.answer(turns, said))
            update_record(state, turns=turns, made_to_conclude=len(turns) == max_turns)
            uris, text = await image_uris(others if turn.sent_photos else ()), turn.answer
            if len(turns) == max_turns:
                text += f"\n\n{phrases('stage')['conclude']} {prompt('conclusion')}"
            conversation.photos.update((uri, photo) for photo, uri in uris.items())
            conversation.messages.append(
                ChatMessageUser(content=user_content(uris.values(), text) if uris else text)
            )

    return solve


def _conversation(state: TaskState, agent: Agent | None, system: str) -> Conversation:
    shown = dict(zip(images_in(state.user_prompt), photos_in(state.metadata["photographs"]), strict=False))
    asked = agent, system, state.messages, shown, _REPLY_TOKENS, state.tools, state.tool_choice
    return Conversation(*asked, cluster=cluster(state))


async def _speak(state: TaskState, conversation: Conversation) -> str:
    state.output = await conversation.reply()
    if not (said := without_thinking(reply_in(state.output).text)):
        # Providers reject a conversation that holds an empty message.
        said = phrases("stage")["silence"]
        conversation.messages[-1] = ChatMessageAssistant(content=said)
    state.messages = conversation.messages
    return said
