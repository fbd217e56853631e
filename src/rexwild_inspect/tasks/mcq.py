"""ReXInTheWild, or any other multiple-choice questions on photographs."""

from typing import Any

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
    Perspective,
    Place,
    Seed,
    checked,
)
from rexwild_inspect.photos.photo import MAX_EDGE
from rexwild_inspect.questions.conditions import condition
from rexwild_inspect.questions.plan import ORIGINAL, Plan, sets_order
from rexwild_inspect.records.settings import RunSettings
from rexwild_inspect.scorers.chosen_option import chosen_option
from rexwild_inspect.scorers.stated_confidence import stated_confidence
from rexwild_inspect.tasks.assembly import respondent
from rexwild_inspect.tasks.question_tasks import question_task, select_questions, tell_of_unwritable_options


@task
@public
@checked
def mcq(
    dataset: Dataset = "rexinthewild",
    images: Place = None,
    topics: Names = None,
    subset: Place = None,
    shuffle: bool = True,
    seed: Seed = 0,
    perspective: Perspective = "patient",
    template: Place = None,
    reasoning: bool = False,
    perturb: Any = None,
    pairs: Place = None,
    mirror_exclude: Place = None,
    max_edge: Edge = MAX_EDGE,
    columns: Columns = None,
    agent: AgentName = None,
    agent_args: AgentArguments = None,
    confidence: bool = False,
    against: Place = None,
    margin: Margin | None = None,
) -> Task:
    """Multiple-choice questions on medical photographs.

    Args:
        dataset: `rexinthewild`, `demo`, a hub id, a URL, a folder or a table.
        images: The folder of photographs, when they aren't beside the table.
        topics: Only questions on these topics.
        subset: Only the questions whose ids this file lists.
        shuffle: Shuffle each question's options.
        seed: The seed for shuffling.
        perspective: Whose left and right are meant: `patient`, `viewer` or `none`.
        template: A file that replaces the prompt's wording and the photograph's position.
        reasoning: Ask for reasoning before the answer.
        perturb: One condition of `stress`, such as `no_image`, or a function of your own.
        pairs: As for `stress`.
        mirror_exclude: As for `stress`.
        max_edge: Longer photographs are reduced to this many pixels.
        columns: The table's headings for our columns, such as `{images: Photo Path}`.
        agent: A product to evaluate in place of the bare model: a registered name, or `file.py@name`.
        agent_args: Its arguments, such as `{rounds: 3}`.
        confidence: Ask for a confidence from 0 to 100, and score its calibration.
        against: The log of a finished run. This one goes on only until their comparison is settled.
        margin: With `against`, go on until a gate with this margin, in percentage points, is decided.
    """
    changed = condition(perturb, "perturb") if perturb else ORIGINAL
    asked = respondent(agent, agent_args)
    selection = select_questions(dataset, images, columns, topics, subset, max_edge, pairs, mirror_exclude)
    shuffles = shuffle and not (perturb and sets_order(changed.name))
    plan = Plan(selection.pool, [changed], seed, shuffles, perspective, reasoning, confidence)
    tell_of_unwritable_options(selection, plan)
    arguments: dict[str, Any] = {
        "shuffle": shuffle,
        "seed": seed,
        "perspective": perspective,
        "reasoning": reasoning,
    }
    arguments |= {"max_edge": max_edge, "perturb": changed.name if perturb else None}
    arguments |= {"confidence": confidence or None}
    settings = RunSettings(task="mcq", version=2, arguments=arguments)
    scorers = [chosen_option(), stated_confidence()] if confidence else [chosen_option()]
    parts = {"scorer": scorers, "against": against, "margin": margin}
    return question_task(settings, selection, plan, template, asked, **parts)
