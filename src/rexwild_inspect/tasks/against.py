"""`against=LOG`: run a task only until its comparison with a finished run is settled."""

import shlex
from collections.abc import Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field, fields

import click
from inspect_ai import Task, task_with
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.log import EvalSpec
from inspect_ai.model import get_model
from inspect_ai.scorer import SampleScore, Score
from inspect_ai.solver import TaskState
from inspect_ai.util import EarlyStop
from pydantic import JsonValue

from rexwild_inspect.cache import digest
from rexwild_inspect.cases.urgency import Urgency
from rexwild_inspect.errors import InputError
from rexwild_inspect.models.calls import batch_settings
from rexwild_inspect.models.roles import role_model, with_decoding
from rexwild_inspect.records import pairing
from rexwild_inspect.records.digests import Headline, digest_in
from rexwild_inspect.records.run import Run
from rexwild_inspect.records.samples import item_of
from rexwild_inspect.records.stopping import Stopping
from rexwild_inspect.records.summaries import read_runs
from rexwild_inspect.stats.change import all_gates
from rexwild_inspect.stats.sequential import SequentialTest
from rexwild_inspect.tasks.supervision import Supervisor
from rexwild_inspect.tasks.waiting_room import WaitingRoom

_VERDICTS = {"better": "Better than", "worse": "Worse than", "unclear": "No clear difference from"}


def until_settled(supervisor: Supervisor, against: str, margin: float | None) -> Task:
    """Its task on the base run's items, in a seeded order of whole clusters."""
    task = supervisor.task
    bases = _base(against, supervisor.settings.task)
    samples = _in_order(_shared(list(task.dataset), bases[0]))
    parts = {each.name: getattr(supervisor, each.name) for each in fields(supervisor) if each.init}
    comparing = ComparingSupervisor(**parts, bases=bases, margin=margin)
    comparing.task = task_with(
        task,
        # `--sample-shuffle` leaves a shuffled dataset alone.
        dataset=MemoryDataset(samples, task.dataset.name, task.dataset.location, shuffled=True),
        early_stopping=comparing,
        cleanup=comparing.end_sample,
        tags=["may stop early"],
    )
    return comparing.task


def _base(place: str, task: str) -> list[Run]:
    """One run, once for each grader that judged it."""
    runs = [run for run in read_runs([place]) if run.task in pairing.KINDS and not run.participant]
    runs = [run for run in runs if run.task == task] or runs
    # The folder may be where this run's own attempts are written.
    runs = [run for run in runs if run.finished] or runs
    if (count := len({run.header.eval.eval_id for run in runs})) != 1:
        raise InputError(f"against: {place} holds {count} runs of a model on such a task. Name one log.")
    base = runs[0]
    pairing.require_same_kind(base.task, task)
    if base.stopped_early:
        raise InputError("against: that run stopped early itself. Run the base in full, without against=.")
    if not base.finished:
        raise InputError(f"against: that run is unfinished. Try: inspect eval-retry {shlex.quote(base.path)}")
    return runs


def _shared(samples: list[Sample], base: Run) -> list[Sample]:
    urgencies = pairing.urgencies_of(base)
    shared = [
        sample
        for sample in samples
        if (item := item_of(sample.id)) in base.planned
        and (item not in urgencies or urgencies[item] == Urgency.spanning(sample.target))
    ]
    if not shared:
        raise InputError(f"against: that run has none of these items. {pairing.NOTHING_SHARED}")
    if len(shared) < len(samples):
        click.echo(f"The base run has {len(shared)} of these {len(samples)} items. Only those run.", err=True)
    return shared


def _cluster(sample: Sample) -> str:
    return str((sample.metadata or {})["cluster"])


def _in_order(samples: Sequence[Sample]) -> list[Sample]:
    """By a hash, so that a retry, a limit or a subset leaves the clusters in the same order."""
    return sorted(samples, key=lambda sample: digest("against", _cluster(sample)))


@dataclass
class _Comparison:
    base: Run
    test: SequentialTest
    ranks: dict[object, int]
    room: WaitingRoom
    calls: dict[int, int] = field(default_factory=dict)
    skipped: int = 0

    def place(self, id: object, epoch: int) -> int:
        return (epoch - 1) * len(self.ranks) + self.ranks[id]

    def record(self, id: object, epoch: int, scores: Mapping[str, Score]) -> None:
        place, headline = self.place(id, epoch), next(iter(scores.values()), Score(value=0))
        found = digest_in(headline.metadata)
        self.calls[place] = (found.calls or 0) if isinstance(found, Headline) else 0
        self.test.record(place, pairing.values_in(headline))
        self.room.leave(place)


@dataclass(eq=False, kw_only=True)
class ComparingSupervisor(Supervisor):
    """Supervises as usual, and also skips every sample after the look that settles the comparison."""

    bases: Sequence[Run]
    margin: float | None
    _comparison: ContextVar[_Comparison] = field(default_factory=lambda: ContextVar("rexwild_comparison"))

    async def start_task(self, task: EvalSpec, samples: list[Sample], epochs: int) -> str:
        name = await super().start_task(task, samples, epochs)
        is_watched = getattr(self.task.cleanup, "__func__", None) is ComparingSupervisor.end_sample
        if not is_watched or [each.id for each in samples] != [each.id for each in _in_order(samples)]:
            raise InputError("against: keep the task's own order of samples and its own cleanup.")
        base = self._judged_alike()
        test = SequentialTest(
            {item_of(sample.id): _cluster(sample) for sample in samples},
            pairing.values_of(base),
            None if self.margin is None else self.margin / 100,
            epochs,
            in_batches=bool(batch_settings(get_model())),
        )
        ranks: dict[object, int] = {sample.id: rank for rank, sample in enumerate(samples)}
        room = WaitingRoom(lambda place: test.settled or test.is_due(place))
        self._comparison.set(_Comparison(base, test, ranks, room))
        return name

    async def schedule_sample(self, id: str | int, epoch: int) -> EarlyStop | None:
        now = self._comparison.get()
        await now.room.enter(place := now.place(id, epoch))
        stop = await super().schedule_sample(id, epoch)
        if not stop and now.test.settled and not now.test.is_due(place):
            stop = EarlyStop(id=id, epoch=epoch, reason="The comparison is settled.")
            now.skipped += 1
        if stop:
            now.room.leave(place)
        return stop

    async def end_sample(self, state: TaskState) -> None:
        self._comparison.get().record(state.sample_id, state.epoch, state.scores or {})
        await super().end_sample(state)

    async def complete_sample(self, id: str | int, epoch: int, scores: dict[str, SampleScore]) -> None:
        """The samples that a retry keeps arrive only here."""
        await super().complete_sample(id, epoch, scores)
        self._comparison.get().record(id, epoch, {name: each.score for name, each in scores.items()})

    async def complete_task(self) -> dict[str, JsonValue]:
        metadata, now = await super().complete_task(), self._comparison.get()
        changes, look = now.test.changes(), now.test.look
        change, margin = changes[pairing.ACCURACY], self.margin
        gate = None if margin is None else all_gates(each.gate(margin / 100) for each in changes.values())
        saved = round(now.skipped * sum(now.calls.values()) / max(1, len(now.calls)))
        summary = (
            f"{_VERDICTS[change.verdict]} the base: {change}."
            + (f" The gate at a margin of {margin:g} points: {gate}." if margin is not None else "")
            + f" It ran {len(now.calls):,} of {len(now.calls) + now.skipped:,} samples"
            + f", and saved about {saved:,} calls."
        )
        click.echo(summary, err=True)
        stopping = Stopping(
            summary=summary,
            base=now.base.header.eval.eval_id,
            samples_seen=look.samples,
            alpha=look.alpha,
            verdict=change.verdict,
            margin=margin,
            gate=gate,
            samples_saved=now.skipped,
            calls_saved=saved,
        )
        return metadata | stopping.as_metadata()

    def _judged_alike(self) -> Run:
        model = role_model("grader") if "grader" in self.roles else None
        grader = with_decoding(model, model.config) if model else None
        for base in self.bases:
            if pairing.same_grader(base.grader, grader):
                return base
        raise InputError(
            f"against: that run was judged by {self.bases[0].grader}, and this one would be by {grader}. "
            f"Use the same grader, or first run: {pairing.rescoring_advice(self.bases[0], grader)}"
        )
