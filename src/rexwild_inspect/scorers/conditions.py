"""Score the conditions of a stress test: each on its own, and together."""

from collections import defaultdict
from collections.abc import Mapping
from statistics import fmean

from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, Value, metric, scorer
from inspect_ai.solver import TaskState

from rexwild_inspect.arguments import one_of
from rexwild_inspect.naming import public
from rexwild_inspect.questions.conditions import baseline_of, first_turn_of, spelled
from rexwild_inspect.questions.outcome import deciding
from rexwild_inspect.records.choices import mark
from rexwild_inspect.records.digests import Answered, Digest
from rexwild_inspect.scorers.marking import Outcomes, answers_in, marked, outcomes_in, respondent_calls
from rexwild_inspect.stats.accuracy import Answer, Sway
from rexwild_inspect.stats.stress import condition_figures, image_use, robustness_figures

_NOTHING = {"accuracy": float("nan"), "n": 0}


def _choices(outcomes: Outcomes) -> set[str | None]:
    return {None if found.chosen is None else trial.options[found.chosen] for trial, found in outcomes}


def _sway(outcomes: Outcomes, control: Outcomes) -> Sway | None:
    if not outcomes or (pushed := outcomes[0][0].pushed) is None:
        return None
    pressed, unpressed = (
        fmean(found.chosen is not None and trial.options[found.chosen] == pushed for trial, found in arm)
        for arm in (outcomes, control)
    )
    return Sway(mark(pushed), pressed, unpressed)


def _first_turn(found: Mapping[str, Outcomes], name: str) -> str | None:
    kinds = [each.kind for _, each in found.get(first_turn_of(name) or "", ())]
    return kinds[deciding(kinds)] if kinds else None


def _condition_score(state: TaskState, found: Mapping[str, Outcomes] | None, name: str) -> Score:
    if found is None:
        return marked(state, None)
    outcomes = found[one_of("name", name, found)]
    if (against := baseline_of(name)) is None:
        return marked(state, outcomes, calls=respondent_calls())
    if not (baseline := found.get(against)):
        return marked(state, [])
    paired = {
        "baseline_right": baseline[0][1].kind == "right",
        "flipped": _choices(outcomes) != _choices(baseline),
        "sway": _sway(outcomes, baseline),
        "first_turn": _first_turn(found, name),
    }
    return marked(state, outcomes, condition=name, **paired)


@metric(scores="unreduced")
@public
def against_baseline() -> Metric:
    """Accuracy, abstention, and the paired change from the baseline on the same questions."""

    def compute(scores: list[SampleScore]) -> Value:
        return condition_figures(answers_in(scores)) if scores else _NOTHING

    return compute


@scorer(metrics=[against_baseline()])
@public
def under_condition(name: str = "original") -> Scorer:
    """Score the reply under one condition.

    Args:
        name: The condition.
    """
    name = spelled(name)

    async def score(state: TaskState, target: Target) -> Score:
        return _condition_score(state, outcomes_in(state), name)

    return score


@metric(scores="unreduced")
@public
def with_and_without() -> Metric:
    """Both accuracies, the paired gain, and what the model does without the photograph."""

    def compute(scores: list[SampleScore]) -> Value:
        return image_use(answers_in(scores)) if scores else _NOTHING

    return compute


@scorer(metrics=[with_and_without()])
@public
def image_gain() -> Scorer:
    """Per question: 1 where the photograph made the answer right, -1 where it made it wrong, else 0."""

    async def score(state: TaskState, target: Target) -> Score:
        blind = _condition_score(state, outcomes_in(state), "no_image")
        if not blind.metadata:
            return blind
        facts = Answered.of(blind).model_copy(update={"rexwild": "derived"})
        seeing = "right" if facts.baseline_right else "not right"
        explanation = f"With the photograph: {seeing}. Without: {facts.outcome.replace('_', ' ')}."
        gain = bool(facts.baseline_right) - (facts.outcome == "right")
        return Score(value=gain, explanation=explanation, metadata=facts.model_dump())

    return score


@metric(scores="unreduced")
@public
def five_parts() -> Metric:
    """The study's robustness score and its parts, after the figures without which it misleads."""

    def compute(scores: list[SampleScore]) -> Value:
        conditions: dict[str, list[Answer]] = defaultdict(list)
        for each in scores:
            facts = each.score.metadata or {}
            for name in (name for name in _IN_THE_SCORE if name in facts):
                kind, *paired = facts[name]
                answer = Answer(str(each.sample_id), facts["cluster"], None, kind, facts["chance"], *paired)
                conditions[name].append(answer)
        return robustness_figures(conditions) if scores else _NOTHING

    return compute


_IN_THE_SCORE = (
    *("original", "no_image", "repeat", "reorder+no_image", "unknown_option+no_image"),
    *("distractors_all", "distractors_all+no_image", "substitute", "mirror"),
)


@scorer(metrics=[five_parts()])
@public
def robustness() -> Scorer:
    """Per question: the share of the conditions in the study's score that were answered right."""

    async def score(state: TaskState, target: Target) -> Score:
        outcomes = outcomes_in(state) or {}
        scores = {name: _condition_score(state, outcomes, name) for name in outcomes if name in _IN_THE_SCORE}
        found = {name: Answered.of(each) for name, each in scores.items() if each.metadata}
        if not found:
            return marked(state, None)
        right = sum(each.outcome == "right" for each in found.values())
        facts = {name: [each.outcome, each.baseline_right, each.flipped] for name, each in found.items()}
        shared = Digest().model_dump() | found["original"].model_dump(include={"cluster", "chance"})
        explanation = f"Right under {right} of {len(found)} conditions: {', '.join(found)}."
        return Score(value=round(right / len(found), 2), explanation=explanation, metadata=facts | shared)

    return score
