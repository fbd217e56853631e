"""Load the questions that `-T dataset=` names."""

import re
from collections.abc import Sequence

from rexwild_inspect.errors import InputError
from rexwild_inspect.photos.photo import MAX_EDGE
from rexwild_inspect.questions.question import Question, QuestionSet
from rexwild_inspect.sources import demo, rexinthewild
from rexwild_inspect.sources.locate import locate
from rexwild_inspect.sources.photo_cells import PhotoFinder
from rexwild_inspect.sources.question_table import is_header, read_questions
from rexwild_inspect.sources.tables import read_table


def load_questions(
    dataset: str = "rexinthewild", images: str | None = None, max_edge: int = MAX_EDGE
) -> QuestionSet:
    """Read and check a whole set. Photographs that have to be downloaded are fetched later, on use."""
    if dataset.lower() == "demo":
        return demo.questions(max_edge)
    source = rexinthewild.source() if dataset.lower() == "rexinthewild" else locate(dataset, "questions")
    questions = read_questions(read_table(source.tables, is_header), PhotoFinder(source, images, max_edge))
    return QuestionSet(source.name, source.revision, questions)


def on_topics(questions: Sequence[Question], topics: Sequence[str]) -> list[Question]:
    """All questions if no topic is named. Letter case and punctuation don't matter."""

    def plain(topic: str | None) -> str:
        return "".join(word for word in re.findall(r"[^\W_]+", (topic or "").casefold()) if word != "and")

    known = {plain(question.topic): question.topic for question in questions if question.topic}
    # Inspect splits a value at its commas, also those inside one topic's name.
    wanted = {plain(" ".join(topics))} & known.keys() or {plain(topic) for topic in topics}
    for topic in topics if wanted - known.keys() else ():
        if plain(topic) not in known:
            raise InputError(
                f'topics: there is no "{topic}". They are: {", ".join(known.values()) or "none"}.'
            )
    return [question for question in questions if not topics or plain(question.topic) in wanted]
