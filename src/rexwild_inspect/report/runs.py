"""Read runs from their logs' headers and sample summaries, never from whole samples."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from inspect_ai.log import (
    EvalLog,
    EvalSampleSummary,
    list_eval_logs,
    read_eval_log,
    read_eval_log_sample_summaries,
)

from rexwild_inspect.errors import InputError
from rexwild_inspect.scorers.marking import answer_in
from rexwild_inspect.stats.accuracy import Answer


@dataclass(frozen=True, eq=False)
class Run:
    header: EvalLog
    samples: list[EvalSampleSummary]

    @property
    def task(self) -> str:
        return self.header.eval.task.removeprefix("rexwild/")

    @property
    def model(self) -> str:
        return self.header.eval.model

    @property
    def notes(self) -> dict[str, Any]:
        return self.header.eval.metadata or {}

    @property
    def fingerprint(self) -> str:
        return str(self.notes.get("fingerprint"))

    def answers(self, score: str) -> list[Answer]:
        found = ((sample, (sample.scores or {}).get(score)) for sample in self.samples)
        return [
            answer_in(s.metadata["question_id"], each, s.metadata)
            for s, each in found
            if each and each.metadata
        ]

    @cached_property
    def blind_answers(self) -> list[Answer]:
        return self.answers("chosen_option" if self.notes.get("perturb") == "no_image" else "no_image")


def read_runs(places: Iterable[str | PathLike[str]]) -> list[Run]:
    """`places` are logs or folders of them. A run that was retried counts once, as its last log."""
    headers: dict[str, EvalLog] = {}
    for place in map(str, places):
        if "://" not in place and not Path(place).exists():
            raise InputError(f'There is no log or folder "{place}".')
        is_log = place.endswith((".eval", ".json")) or Path(place).is_file()
        for name in [place] if is_log else [info.name for info in list_eval_logs(place)]:
            try:
                header = read_eval_log(name, header_only=True)
            except Exception as error:
                raise InputError(f"{name} can't be read as an Inspect log ({error}).") from None
            known = headers.setdefault(header.eval.task_id, header)
            if header.eval.created > known.eval.created:
                headers[header.eval.task_id] = header
    ours = [header for header in headers.values() if header.eval.task.startswith("rexwild/")]
    return [Run(header, read_eval_log_sample_summaries(header.location)) for header in ours]
