"""The same work as anyone would write it with Inspect alone."""

import csv
from pathlib import Path

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageUser, ContentImage, ContentText
from inspect_ai.scorer import choice
from inspect_ai.solver import multiple_choice


@task
def stock_mcq(table):
    samples = []
    with Path(table).open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            options = [row[f"choice_{letter}"] for letter in "abcde" if row[f"choice_{letter}"]]
            photo = ContentImage(image=str(Path(table).parent / row["file_name"]))
            message = ChatMessageUser(content=[photo, ContentText(text=row["question"])])
            target = "ABCDE"[options.index(row["answer"])]
            samples.append(Sample([message], options, target, metadata={"topic": row["tag"]}))
    return Task(samples, solver=multiple_choice(), scorer=choice())
