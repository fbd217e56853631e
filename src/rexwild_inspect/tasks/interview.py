"""Open diagnosis by interviewing a simulated patient, after the Nolla Visual Medicine Benchmark."""

from typing import Annotated

from inspect_ai import Task, task
from pydantic import Field

from rexwild_inspect.cases.case import Case
from rexwild_inspect.cases.conditions import Presentation
from rexwild_inspect.errors import InputError
from rexwild_inspect.naming import public
from rexwild_inspect.parameters import (
    AgentArguments,
    AgentName,
    Columns,
    Dataset,
    Edge,
    Margin,
    Names,
    Place,
    checked,
    word,
)
from rexwild_inspect.photos.photo import MAX_EDGE
from rexwild_inspect.prompts import phrases
from rexwild_inspect.records.settings import RunSettings
from rexwild_inspect.scorers.concordance import concordance
from rexwild_inspect.scorers.encounter import encounter
from rexwild_inspect.scorers.judge_failures import judge_failures
from rexwild_inspect.solvers.diagnose import diagnose, interview_patient, open_case
from rexwild_inspect.tasks.assembly import assemble, respondent
from rexwild_inspect.tasks.case_tasks import CaseCondition, PerCondition, select_cases
from rexwild_inspect.tasks.supervision import Supervisor


@task
@public
@checked
def interview(
    dataset: Dataset = "scin",
    images: Place = None,
    subset: Place = None,
    per_condition: PerCondition = None,
    max_turns: Annotated[int, Field(ge=1, le=100)] = 15,
    persona: Annotated[str, word("persona", phrases("persona"))] = "plain",
    history: Annotated[str, word("history", ("asked", "full"))] = "asked",
    perturb: CaseCondition = None,
    max_edge: Edge = MAX_EDGE,
    columns: Columns = None,
    groups: Names = None,
    agent: AgentName = None,
    agent_args: AgentArguments = None,
    against: Place = None,
    margin: Margin | None = None,
) -> Task:
    """Interview a patient, then give a differential and a note. Needs the roles `patient` and `grader`.

    Other arguments are as for `image_only`.

    Args:
        max_turns: How many questions the clinician may ask before it must conclude.
        persona: How the patient talks: `plain`, `terse`, `anxious` or `rambling`.
        history: `full` gives every fact and photograph at once, with no dialogue and no `patient`.
    """
    asked, product = respondent(agent, agent_args)
    selection = select_cases(
        dataset, images, columns, groups, subset, per_condition, max_edge, with_history=True, perturb=perturb
    )
    at_once = history == "full"
    if not (at_once or any(case.history for case in selection.cases)):
        raise InputError(
            "None of these cases has a history. Add history: YOUR HEADING to -T columns, "
            "or run rexwild/image_only."
        )
    arguments = {"history": history, **selection.arguments}
    arguments |= {} if at_once else {"max_turns": max_turns, "persona": persona}
    settings = RunSettings(task="interview", version=2, arguments=arguments, product=product)
    text = _whole_history if at_once else lambda case, shown: shown.after(case.opening_message)
    return assemble(
        selection.data,
        selection.samples(text, photos=None if at_once else 1),
        Supervisor(
            settings, roles=["grader"] if at_once else ["patient", "grader"], takes_any_solver=at_once
        ),
        diagnose(asked, with_note=True) if at_once else interview_patient(asked, max_turns, persona),
        [open_case()],
        selection.notes,
        against,
        margin,
        scorer=[concordance(), judge_failures(), encounter()],
    )


def _whole_history(case: Case, shown: Presentation) -> str:
    facts = "".join(f"\n- {fact}" for fact in case.history)
    opening = shown.after(case.opening_message)
    return f"{opening}\n\n{phrases('stage')['whole_history']}{facts}" if facts else opening
