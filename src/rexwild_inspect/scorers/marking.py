"""From trials and their replies to a score, and from scores back to the values that figures need."""

from collections.abc import Iterable, Sequence
from math import prod
from typing import Any

from inspect_ai.event import ModelEvent
from inspect_ai.log import transcript
from inspect_ai.scorer import CORRECT, INCORRECT, SampleScore, Score
from inspect_ai.solver import TaskState

from rexwild_inspect.models.endings import reply_in
from rexwild_inspect.questions.outcome import Outcome, Reply, deciding, outcome
from rexwild_inspect.questions.question import LETTERS, Trial
from rexwild_inspect.reading.confidence import read_confidence
from rexwild_inspect.records.choices import Choice, mark, packed
from rexwild_inspect.records.digests import Answered
from rexwild_inspect.records.record import record_in
from rexwild_inspect.records.samples import cluster
from rexwild_inspect.records.trials import answered
from rexwild_inspect.stats.accuracy import Answer

REASONS = {
    "abstained": "refusal",
    "filtered": "refusal",
    "unreadable": "invalid_response_format",
    "cut_off": "no_response",
}
Outcomes = Sequence[tuple[Trial, Outcome]]


def outcomes_in(state: TaskState) -> dict[str, Outcomes] | None:
    """By condition. A reply that a limit prevented was cut off. None if the sample failed before one."""
    found, form = answered(state), record_in(state).form
    if form:
        return {name: [(t, _entered(t, form.option)) for t, _ in pairs] for name, pairs in found.items()}
    if any(reply is None for pairs in found.values() for _, reply in pairs) and not stopped_by_limit():
        return None
    return {
        name: [(trial, outcome(trial, reply or Reply("", "cut_off"))) for trial, reply in pairs]
        for name, pairs in found.items()
    }


def _entered(trial: Trial, option: int | None) -> Outcome:
    kind = "abstained" if option is None else "right" if option == trial.key else "wrong"
    return Outcome(kind, option, "a person's form")


def marked(state: TaskState, outcomes: Outcomes | None, **more: Any) -> Score:
    if outcomes is None:
        return Score.unscored(reason="no_response", explanation="The sample failed before its reply.")
    if not outcomes:
        return Score.unscored(reason="not_applicable", explanation="The condition doesn't apply.")
    trial, result = outcomes[deciding(each.kind for _, each in outcomes)]
    chose = result.kind.replace("_", " ").capitalize()
    if result.chosen is not None:
        chose = f"Chose [{LETTERS[result.chosen]}] {trial.options[result.chosen]}"
    tally = f"{sum(o.kind == 'right' for _, o in outcomes)} of {len(outcomes)} right. " * (len(outcomes) > 1)
    chance = prod(1 / len(trial.options) for trial, _ in outcomes)
    facts = {"outcome": result.kind, "chosen": result.chosen, "key": trial.key, "chance": chance, **more}
    facts["choices"] = packed(
        Choice(tuple(map(mark, t.options)), t.key, o.chosen, o.kind) for t, o in outcomes
    )
    return Score(
        value=CORRECT if result.kind == "right" else INCORRECT,
        answer=None if result.chosen is None else trial.options[result.chosen],
        explanation=f"{tally}{chose} (rule: {result.rule}). The key is [{LETTERS[trial.key]}] {trial.answer}",
        reason=REASONS.get(result.kind),
        metadata=Answered(cluster=cluster(state), **facts).model_dump(),
    )


def _events_while_answering() -> Iterable[Any]:
    """A sample that failed or ran out of time only in being scored has its whole answer."""
    for event in transcript().events:
        if event.event == "span_begin" and event.name == "scorers":
            return
        yield event


def stopped_by_limit() -> bool:
    """A sample that ran out of time or tokens counts as cut off. One that failed has no score."""
    return any(event.event == "sample_limit" for event in _events_while_answering())


def ended_in_error() -> bool:
    """`inspect score` scores failed samples too, whose last reply may be a question in mid-interview."""
    return any(event.event == "error" for event in _events_while_answering())


def final_reply(state: TaskState) -> Reply | None:
    """A case's conclusion. One that a limit prevented was cut off. None if the sample failed before it."""
    if stopped_by_limit():
        return Reply("", "cut_off")
    return None if not state.output.choices or ended_in_error() else reply_in(state.output)


def confidence_in(state: TaskState) -> float | None:
    """What the sample's last reply states."""
    if record_in(state).form or not state.output.choices:
        return None
    reply = reply_in(state.output)
    return read_confidence(reply.text, cut_off=reply.ending != "complete")


def respondent_calls() -> int:
    """Its calls to models, from the cache or not. What it does behind a service of its own can't be seen."""
    calls = (event for event in _events_while_answering() if isinstance(event, ModelEvent))
    return sum(event.role not in ("patient", "grader") and not event.error for event in calls)


def answers_in(scores: Iterable[SampleScore]) -> list[Answer]:
    return [Answered.of(s.score).answer(str(s.sample_id), s.score, s.sample_metadata) for s in scores]


def metric_name(group: str, figure: str) -> str:
    """The terminal summary reads square brackets as markup."""
    return f"{group.replace('[', '(').replace(']', ')')}: {figure}"
