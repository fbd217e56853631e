"""The arguments that choose questions and word them, which the question tasks share."""

from dataclasses import asdict, dataclass
from typing import Any

from rexwild_inspect import arguments
from rexwild_inspect.cache import digest
from rexwild_inspect.questions.question import Question, QuestionSet
from rexwild_inspect.questions.template import load_template
from rexwild_inspect.sources.question_sets import load_questions, on_topics


@dataclass(frozen=True)
class Chosen:
    data: QuestionSet
    questions: list[Question]
    notes: dict[str, Any]
    settings: str
    """Changes when the user's template file does."""


def choose(dataset: object, images: object, topics: object, template: object, max_edge: object) -> Chosen:
    wording = asdict(load_template(arguments.place(template)))
    edge = arguments.whole_number("max_edge", max_edge, 64, 8000)
    data = load_questions(arguments.place(dataset) or "", arguments.place(images), edge)
    questions = on_topics(data.questions, arguments.names(topics))
    # A photograph's questions run together, so that a model's caches still hold it.
    first_seen = {question.photos: place for place, question in reversed(list(enumerate(questions)))}
    questions.sort(key=lambda question: first_seen[question.photos])
    return Chosen(data, questions, {"max_edge": edge, "prompt": wording}, digest(wording) if template else "")
