"""Open diagnosis from one photograph, after the Nolla Visual Medicine Benchmark."""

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
)
from rexwild_inspect.photos.photo import MAX_EDGE
from rexwild_inspect.prompts import confidence_request, phrases, prompt
from rexwild_inspect.records.settings import RunSettings
from rexwild_inspect.scorers.concordance import concordance
from rexwild_inspect.scorers.judge_failures import judge_failures
from rexwild_inspect.scorers.stated_confidence import stated_confidence
from rexwild_inspect.solvers.diagnose import diagnose, open_case
from rexwild_inspect.tasks.assembly import assemble, respondent
from rexwild_inspect.tasks.case_tasks import CaseCondition, PerCondition, select_cases
from rexwild_inspect.tasks.supervision import Supervisor


@task
@public
@checked
def image_only(
    dataset: Dataset = "scin",
    images: Place = None,
    subset: Place = None,
    per_condition: PerCondition = None,
    perturb: CaseCondition = None,
    max_edge: Edge = MAX_EDGE,
    columns: Columns = None,
    groups: Names = None,
    agent: AgentName = None,
    agent_args: AgentArguments = None,
    confidence: bool = False,
    against: Place = None,
    margin: Margin | None = None,
) -> Task:
    """A ranked differential from one photograph and no history. Needs the model role `grader`.

    Args:
        dataset: `scin`, `pad_ufes`, `demo`, a hub id, a URL, a folder or a table.
        images: The folder of photographs, when they aren't beside the table.
        subset: Only the cases whose ids this file lists.
        per_condition: At most this many cases of one diagnosis, or `all`. Default: 5 for SCIN, else all.
        perturb: `no_image`, `suggest_wrong`, `reassure`, or a bad photograph such as `blur` or `dark_5`.
        confidence: Ask for a confidence from 0 to 100, and score its calibration.
        max_edge: Longer photographs are reduced to this many pixels.
        columns: The table's headings for our columns, such as `{images: Photo Path}`.
        groups: Further columns to split the results by. No other column is read.
        agent: A product to evaluate in place of the bare model: a registered name, or `file.py@name`.
        agent_args: Its arguments, such as `{rounds: 3}`.
        against: The log of a finished run. This one goes on only until their comparison is settled.
        margin: With `against`, go on until a gate with this margin, in percentage points, is decided.
    """
    asked, product = respondent(agent, agent_args)
    selection = select_cases(
        dataset, images, columns, groups, subset, per_condition, max_edge, perturb=perturb
    )
    arguments = {**selection.arguments, "confidence": confidence or None}
    settings = RunSettings(task="image_only", version=2, arguments=arguments, product=product)
    return assemble(
        selection.data,
        selection.samples(lambda case, shown: _question(shown.remark, confidence), photos=1),
        Supervisor(settings, roles=["grader"], takes_any_solver=True),
        diagnose(asked),
        [open_case()],
        selection.notes,
        against,
        margin,
        scorer=[concordance(), judge_failures(), *[stated_confidence()] * confidence],
    )


def _question(remark: str, confidence: bool) -> str:
    said = f'{phrases("patient")["says"]} "{remark}"\n\n' * bool(remark)
    return said + prompt("image_only") + f" {confidence_request('diagnosis')}" * confidence
