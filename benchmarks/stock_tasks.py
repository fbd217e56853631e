"""The same work as anyone would write it with Inspect alone."""

import base64
import csv
import hashlib
import json
from pathlib import Path

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.log import read_eval_log_samples
from inspect_ai.model import ChatMessageSystem, ChatMessageUser, ContentImage, ContentText
from inspect_ai.scorer import choice, pattern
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


def write_trials(log, path):
    """Save the distinct trials of a stress log, so that a stock task can ask the same ones."""
    with path.open("w", encoding="utf-8") as file:
        for sample in read_eval_log_samples(log, resolve_attachments=True):
            for call in (event for event in sample.events if event.event == "model"):
                photos = []
                for part in call.input[-1].content:
                    if part.type == "image":
                        content = base64.b64decode(part.image.partition(",")[2])
                        kind = part.image[len("data:image/") : part.image.index(";")]
                        photos.append(str(path.with_name(f"{hashlib.sha256(content).hexdigest()}.{kind}")))
                        Path(photos[-1]).write_bytes(content)
                trial = {"system": call.input[0].text, "text": call.input[-1].text, "photos": photos}
                file.write(json.dumps(trial) + "\n")


@task
def stock_trials(trials):
    """One sample a trial, with the text first, as ReXInTheWild's authors send it."""
    samples = []
    for trial in map(json.loads, Path(trials).read_text(encoding="utf-8").splitlines()):
        content = [ContentText(text=trial["text"]), *(ContentImage(image=path) for path in trial["photos"])]
        samples.append(
            Sample([ChatMessageSystem(content=trial["system"]), ChatMessageUser(content=content)], target="A")
        )
    return Task(samples, scorer=pattern(r"\b([A-E])\b"))
