"""What a sample asked and what was answered, as typed values in its store."""

from typing import Any

from inspect_ai.log import EvalSample
from inspect_ai.solver import TaskState
from inspect_ai.util import StoreModel
from pydantic import BaseModel

from rexwild_inspect.cases.interview import Turn
from rexwild_inspect.questions.outcome import Reply
from rexwild_inspect.questions.question import Trial
from rexwild_inspect.records import first_format
from rexwild_inspect.records.samples import FORMAT


class Exchange(BaseModel, frozen=True):
    """A trial and its reply. The trial's own `photos` are empty, since a log holds them by hash."""

    trial: Trial
    photographs: tuple[int, ...] = ()
    """Places in the record's `photographs`."""
    reply: Reply | None = None


class Form(BaseModel, frozen=True):
    """What a person entered. With neither an option nor a differential, they didn't know."""

    option: int | None = None
    differential: tuple[str, ...] = ()
    note: dict[str, str] = {}


class Record(BaseModel, frozen=True):
    """Each task fills the fields that it has. A sample's final reply is its `output`, as in any task."""

    photographs: tuple[dict[str, Any], ...] = ()
    exchanges: tuple[Exchange, ...] = ()
    """The distinct trials. The first is the one in the sample's messages."""
    conditions: dict[str, tuple[int, ...]] = {}
    """Each condition's places in `exchanges`. The first condition gives the headline figure."""
    target: str | None = None
    """The sample's target when the trials' keys were worked out from it."""
    worded: str = ""
    """The text that stands for the stem in the user message, where a solver needs the options shown."""
    turns: tuple[Turn, ...] = ()
    unanswered: tuple[str, ...] = ()
    """A person's questions to which they saw no reply before they concluded."""
    made_to_conclude: bool = False
    form: Form | None = None
    relation: str | None = None
    ratings: dict[str, int] | None = None
    drafts: tuple[dict[str, Any], ...] = ()
    stage_counts: dict[str, int] = {}


class Rexwild(StoreModel):
    """One field, since Inspect validates all of a `StoreModel` at each use."""

    record: Record = Record()


_KEY = "Rexwild:record"


def record_in(sample: TaskState | EvalSample) -> Record:
    """In any released format."""
    # `store_as` builds a validator at each use, and each of a stress test's scorers reads the record.
    if isinstance(stored := sample.store.get(_KEY), Record):
        return stored
    if stored is not None:
        return sample.store_as(Rexwild).record
    is_ours_and_new = sample.metadata.get("rexwild") == FORMAT
    return Record() if is_ours_and_new else Record.model_validate(first_format.record_fields(sample))


def update_record(sample: TaskState | EvalSample, **fields: Any) -> None:
    record = Record.model_validate({**dict(record_in(sample)), **fields})
    if isinstance(sample, TaskState):
        sample.store_as(Rexwild).record = record
    else:
        sample.store = {_KEY: record}
