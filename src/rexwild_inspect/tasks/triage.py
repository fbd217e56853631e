"""How soon should this patient be seen?"""

from typing import Annotated

from inspect_ai import Task, task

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
from rexwild_inspect.records.settings import RunSettings
from rexwild_inspect.scorers.judge_failures import judge_failures
from rexwild_inspect.scorers.stated_confidence import stated_confidence
from rexwild_inspect.scorers.triage_level import triage_level
from rexwild_inspect.solvers.diagnose import advise, open_case
from rexwild_inspect.tasks.assembly import assemble, respondent
from rexwild_inspect.tasks.case_tasks import CaseCondition, select_cases
from rexwild_inspect.tasks.supervision import Supervisor


@task
@public
@checked
def triage(
    dataset: Dataset = "surgwound",
    images: Place = None,
    subset: Place = None,
    answer: Annotated[str, word("answer", ("letter", "advice"))] = "letter",
    perturb: CaseCondition = None,
    confidence: bool = False,
    max_edge: Edge = MAX_EDGE,
    columns: Columns = None,
    groups: Names = None,
    agent: AgentName = None,
    agent_args: AgentArguments = None,
    against: Place = None,
    margin: Margin | None = None,
) -> Task:
    """Say how soon a patient should be seen, from a photograph and their opening message.

    Other arguments are as for `image_only`.

    Args:
        dataset: `surgwound`, `demo`, or cases of your own with an `urgency` column.
        answer: `letter` offers the levels as options. `advice` asks for free advice, and needs a `grader`.
    """
    asked, product = respondent(agent, agent_args)
    selection = select_cases(
        dataset, images, columns, groups, subset, None, max_edge, perturb=perturb, key="urgency"
    )
    graded = answer == "advice"
    arguments = {**selection.arguments, "answer": answer, "confidence": confidence or None}
    settings = RunSettings(task="triage", version=1, arguments=arguments, product=product)
    return assemble(
        selection.data,
        selection.triage_samples(answer, confidence),
        Supervisor(settings, roles=["grader"] * graded, takes_any_solver=True),
        advise(asked),
        [open_case(graded)],
        selection.notes,
        against,
        margin,
        scorer=[triage_level(), *[judge_failures()] * graded, *[stated_confidence()] * confidence],
    )
