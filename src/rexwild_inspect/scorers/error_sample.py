"""Draw a seeded sample of a log's wrong answers. A scorer sees one sample at a time, so it can't."""

from typing import NamedTuple

from inspect_ai.log import read_eval_log_sample_summaries

from rexwild_inspect.cache import digest
from rexwild_inspect.errors import InputError


class ErrorSample(NamedTuple):
    among: set[str | None]
    drawn: set[str | None]


def sampled_errors(log: str, size: int, seed: int) -> ErrorSample:
    try:
        samples = read_eval_log_sample_summaries(log)
    except (OSError, ValueError) as error:
        raise InputError(f"sample_from: {log} can't be read as an Inspect log ({error}).") from None
    firsts = ((sample, next(iter((sample.scores or {}).values()), None)) for sample in samples)
    wrong = [sample for sample, score in firsts if score and (score.metadata or {}).get("outcome") == "wrong"]
    wrong.sort(key=lambda sample: digest(seed, sample.id, sample.epoch))
    return ErrorSample({sample.uuid for sample in samples}, {sample.uuid for sample in wrong[:size]})
