"""A grader's labels for wrong answers and for reasoning, added to a finished log by `inspect score`."""

from collections.abc import Sequence
from typing import Annotated, Any

from inspect_ai.model import ContentReasoning
from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, Value, metric, scorer
from inspect_ai.solver import TaskState

from rexwild_inspect.errors import InputError
from rexwild_inspect.models.grading import Grader
from rexwild_inspect.models.images import image_uris, images_in
from rexwild_inspect.models.ongoing import OngoingRun
from rexwild_inspect.models.roles import role_model, with_decoding
from rexwild_inspect.naming import public
from rexwild_inspect.parameters import Count, Place, Seed, checked, word
from rexwild_inspect.prompts import Query
from rexwild_inspect.questions import reviews
from rexwild_inspect.questions.outcome import Reply, outcome
from rexwild_inspect.questions.question import Trial
from rexwild_inspect.records.digests import Labelled
from rexwild_inspect.records.photographs import images_unlogged, photos_in
from rexwild_inspect.records.trials import answered
from rexwild_inspect.scorers.error_sample import sampled_errors
from rexwild_inspect.scorers.marking import metric_name
from rexwild_inspect.stats.labels import label_shares

_AUDITED = ("original", "no_image", "reasoning", "reasoning+no_image")


@metric(scores="unreduced")
@public
def model_labelled(labels: Sequence[str]) -> Metric:
    """The share of labelled replies with each label, with one or more, and with two or more."""

    def compute(scores: list[SampleScore]) -> Value:
        found = label_shares((each.score.metadata or {} for each in scores), labels)
        return {metric_name("model-labelled", name): value for name, value in found.items()}

    return compute


def _exchange(state: TaskState, condition: str = "original") -> tuple[Trial, Reply] | None:
    """`original` stands for the sample's first condition."""
    if not state.choices:
        raise InputError("This scorer is for logs of mcq, visual_required and stress.")
    found = answered(state)
    pairs = next(iter(found.values())) if condition == "original" else found.get(condition)
    if pairs is None:
        raise InputError(f"This log has no condition {condition}.")
    return next(((trial, reply) for trial, reply in pairs[:1] if reply), None)


async def _photographs(state: TaskState) -> list[str]:
    """From the log, or from where they came if the log was written without them."""
    logged = images_in(state.user_prompt)
    if all(uri.startswith("data:") for uri in logged):
        return logged
    return list((await image_uris(photos_in(state.metadata["photographs"]))).values())


async def _labelled(own: OngoingRun, question: Query, images: Sequence[str], **known: Any) -> Score:
    grader = Grader.of(role_model("grader"), own)
    # A log that keeps photographs has these already.
    with images_unlogged():
        labels = await grader.ask(question, lambda r: reviews.read_labels(r, known["possible"]), images)
    facts = Labelled(
        labels=labels, grader=with_decoding(grader.model, grader.model.config), **known
    ).model_dump()
    if labels is None:
        return Score(value="grader failed", reason="grader_failed", metadata=facts)
    return Score(
        value=", ".join(labels) or "none", explanation=f"Model-labelled by {grader.model}.", metadata=facts
    )


@scorer(metrics=[model_labelled(reviews.ERROR_TYPES)])
@public
@checked
def error_types(sample_from: Place = None, size: Count = 50, seed: Seed = 0) -> Scorer:
    """Label each wrong answer with ReXInTheWild's four error types. Needs the role `grader`.

    Args:
        sample_from: The log that is being scored, to label only a sample of its wrong answers.
        size: The size of that sample.
        seed: The seed of that sample.
    """
    own, wanted = OngoingRun(), sampled_errors(sample_from, size, seed) if sample_from else None

    async def score(state: TaskState, target: Target) -> Score:
        exchange = _exchange(state)
        if not exchange or outcome(*exchange).kind != "wrong":
            return Score.unscored(reason="not_applicable", explanation="Not a wrong answer.")
        if wanted is not None and state.uuid not in wanted.among:
            raise InputError(f"sample_from: {sample_from} is not the log that is being scored.")
        if wanted is not None and state.uuid not in wanted.drawn:
            return Score.unscored(reason="not_applicable", explanation="Not in the sample.")
        question = reviews.error_query(exchange[0], exchange[1].text)
        return await _labelled(
            own, question, await _photographs(state), rexwild="error_types", possible=reviews.ERROR_TYPES
        )

    return score


@scorer(metrics=[model_labelled(reviews.PATTERNS)])
@public
@checked
def reasoning_audit(condition: Annotated[str, word("condition", _AUDITED)] = "original") -> Scorer:
    """Label the faults in a reply's reasoning. Needs the role `grader`.

    Args:
        condition: In a stress log, which reply to audit.
    """
    own = OngoingRun()

    async def score(state: TaskState, target: Target) -> Score:
        if not (exchange := _exchange(state, condition)):
            return Score.unscored(reason="no_response", explanation="Not asked.")
        trial, reply = exchange
        parts = state.output.message.content if condition == "original" else ()
        # Of a signed block, as Claude and Gemini send, `text` is the readable summary.
        text = "\n".join([*(part.text for part in parts if isinstance(part, ContentReasoning)), reply.text])
        if not reviews.has_reasoning(text, trial):
            return Score.unscored(reason="not_applicable", explanation="The reply gives no reasoning.")
        images = [] if "no_image" in condition else await _photographs(state)
        possible = reviews.possible_patterns(outcome(trial, reply).kind == "right", bool(images))
        question = reviews.audit_query(trial, text, possible)
        return await _labelled(
            own, question, images, rexwild="reasoning_audit", possible=possible, condition=condition
        )

    return score
