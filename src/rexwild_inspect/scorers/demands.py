"""Collect a model's ratings of what questions demand."""

from collections.abc import Iterable

from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, Value, metric, scorer
from inspect_ai.solver import TaskState

from rexwild_inspect.naming import public
from rexwild_inspect.questions.reviews import AXES, read_ratings
from rexwild_inspect.scorers.marking import metric_name
from rexwild_inspect.stats.labels import mean_ratings


def profile_figures(scores: Iterable[Score]) -> dict[str, float]:
    ratings = [(score.metadata or {}).get("ratings") for score in scores]
    return {**mean_ratings([each for each in ratings if each], AXES), "unrated": ratings.count(None)}


@metric(scores="unreduced")
@public
def two_axes() -> Metric:
    """Reasoning and visual demand from 0 to 1, then the ten dimensions."""

    def compute(scores: list[SampleScore]) -> Value:
        found = profile_figures(each.score for each in scores)
        return {metric_name("model-labelled", name): value for name, value in found.items()}

    return compute


@scorer(metrics=[two_axes()])
@public
def demands() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        if not (ratings := read_ratings(state.messages[-1].text)):
            return Score(value="unrated", reason="grader_failed")
        totals = ", ".join(f"{axis} {sum(ratings[name] for name in names)}" for axis, names in AXES.items())
        return Score(
            value=totals, explanation="Model-labelled, each out of 10.", metadata={"ratings": ratings}
        )

    return score
