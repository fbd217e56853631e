"""What a task will send, worked out from its samples."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass

from inspect_ai import Task
from inspect_ai.dataset import Sample

from rexwild_inspect.authoring.pipeline import CANDIDATES, KEPT
from rexwild_inspect.prompts import prompt
from rexwild_inspect.questions.plan import requests
from rexwild_inspect.questions.question import Trial
from rexwild_inspect.questions.template import Template, second_turn
from rexwild_inspect.reading.differential import LENGTH
from rexwild_inspect.tasks.supervision import Supervisor

IMAGE_TOKENS = (256, 1600)
"""Gemma 3's fixed count, and about the most that Claude takes at 1568 pixels."""
# A question and its answer, in tokens.
_TURN = 70
# A diagnosis in prose, which the grader has to read, in tokens.
_PROSE_REPLY = 500
# A written question with its options, in tokens.
_DRAFT = 80


@dataclass(frozen=True)
class Cost:
    calls: int = 0
    images: int = 0
    text_tokens: int = 0


def _total(costs: Iterable[Cost]) -> Cost:
    return Cost(*map(sum, zip(*map(astuple, costs), strict=True)))


def _calls(count: int, images: int, *texts: str) -> Cost:
    return Cost(count, count * images, count * sum(map(len, texts)) // 4)


def _conversation(count: int, images: int, *texts: str) -> Cost:
    """Each call sends the whole conversation again."""
    return _total([_calls(count, images, *texts), Cost(text_tokens=_TURN * count * (count - 1) // 2)])


def estimated(task: Task, limit: int | None) -> dict[str, tuple[Cost, Cost]]:
    """The least and the most for each party, before any cache."""
    assert isinstance(task.early_stopping, Supervisor)
    samples, plan, settings = (
        list(task.dataset)[:limit],
        task.early_stopping.plan,
        task.early_stopping.settings,
    )
    facts = [sample.metadata or {} for sample in samples]
    if plan and (template := settings.prompt):
        trials = (t for each in facts for t in requests(plan.trials(plan.pool.by_id[each["question_id"]])))
        cost = _total(_request(trial, template) for trial in trials)
    elif settings.task == "judge_check":
        cost = _calls(len(samples), 0, prompt("judge"))
    elif settings.task == "profile":
        cost = _total(
            _calls(1, len(each["photographs"]), prompt("profile"), str(sample.input), *sample.choices or ())
            for sample, each in zip(samples, facts, strict=True)
        )
    elif settings.task == "triage":
        return _triage(samples, settings.arguments["answer"] == "advice")
    elif settings.task == "author":
        return _authoring(samples)
    else:
        return _diagnosis(settings.task, samples, settings.arguments.get("max_turns", 0))
    return {"model": (cost, cost)}


def _request(trial: Trial, template: Template) -> Cost:
    """A follow-up sends its first turn again."""
    again = second_turn(trial) if trial.follow_up else ""
    return _calls(1, len(trial.photos), *astuple(template.word(trial)), again)


def _authoring(samples: Sequence[Sample]) -> dict[str, tuple[Cost, Cost]]:
    """From all photographs failing their first filter, to all passing each stage at the first attempt."""
    captions = [(sample.metadata or {})["caption"] for sample in samples]
    captioned = [_calls(1, 0, prompt("author_caption"), caption) for caption in captions if caption]
    least = [*captioned, _calls(len(samples) - len(captioned), 1, prompt("author_image"))]
    stages = ("image", "write", "cues", "harden", "score", "tag")
    most = [*captioned, *(_calls(len(samples), 1, prompt(f"author_{stage}")) for stage in stages)]
    drafts = Cost(text_tokens=len(samples) * (3 * CANDIDATES + KEPT) * _DRAFT)
    return {"model": (_total(least), _total([*most, drafts]))}


def _triage(samples: Sequence[Sample], graded: bool) -> dict[str, tuple[Cost, Cost]]:
    """The grader reads each piece of advice, but those that are empty or the same as another."""
    cost = _total(
        _calls(1, len((sample.metadata or {})["photographs"]), prompt("clinician"), str(sample.input))
        for sample in samples
    )
    grader = _total(
        [_calls(len(samples), 0, prompt("advice_level")), Cost(text_tokens=_PROSE_REPLY * len(samples))]
    )
    return {"model": (cost, cost), **({"grader": (Cost(), grader)} if graded else {})}


def _diagnosis(name: str, samples: Sequence[Sample], turns: int) -> dict[str, tuple[Cost, Cost]]:
    system = prompt("interview") + prompt("conclusion") if name == "interview" else prompt("clinician")
    least, most, patient, grader = [], [], [], []
    for sample in samples:
        facts = sample.metadata or {}
        shown, others = len(facts["photographs"]), len(facts["other_photographs"])
        least.append(_calls(1, shown, system, str(sample.input)))
        most += [_conversation(turns + 1, shown, system, str(sample.input)), Cost(images=others * turns)]
        patient.append(_conversation(turns, 0, prompt("patient"), *facts["history"]))
        grader += [_calls(1, 0, prompt("extraction")), Cost(text_tokens=_PROSE_REPLY)]
        grader.append(_calls(LENGTH * len(sample.target), 0, prompt("judge")))
        if name == "interview":
            grader += [_calls(1, 0, prompt("note_check")), Cost(text_tokens=_TURN * (turns + 2))]
    # The floor takes one more pair for each accepted name.
    grader.append(_calls(len({name for sample in samples for name in sample.target}), 0, prompt("judge")))
    costs = {
        "model": (_total(least), _total(most)),
        "patient": (Cost(), _total(patient)),
        "grader": (Cost(), _total(grader)),
    }
    return {role: span for role, span in costs.items() if span[1].calls}
