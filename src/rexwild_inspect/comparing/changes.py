"""Work out what changed from one run to another."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Any

from rexwild_inspect.comparing.result import Gated, Item, Measured, Setting, TaskComparison
from rexwild_inspect.records import pairing
from rexwild_inspect.records.key_changes import caveats, tally
from rexwild_inspect.records.run import Run
from rexwild_inspect.records.samples import item_of
from rexwild_inspect.report.boards import decoding_of, settings_of
from rexwild_inspect.report.commands import judging_commands
from rexwild_inspect.stats.accuracy import shares
from rexwild_inspect.stats.change import Change, Pair, Values, all_gates, change, paired_at
from rexwild_inspect.stats.intervals import Observation, difference_p_value
from rexwild_inspect.stats.looks import ALPHA, Look


@dataclass(frozen=True)
class Paired:
    """Two runs on their shared items, at the look that they may be compared at."""

    base: Run
    new: Run

    @cached_property
    def sequential(self) -> Run | None:
        """The run whose looks bind this comparison. They hold against any base, and for any margin."""
        ran_against_new = self.base.stopping and self.base.stopping.base == self.new.header.eval.eval_id
        if self.base.stopped_early or ran_against_new:
            return self.base
        return self.new if self.new.stopping else None

    @cached_property
    def _order(self) -> list[str]:
        return list(map(item_of, (self.sequential or self.new).header.eval.dataset.sample_ids or ()))

    @cached_property
    def clusters(self) -> dict[str, str]:
        """Of the shared items, in the planned order."""
        known = pairing.clusters_of(self.base) | pairing.clusters_of(self.new)
        shared = pairing.shared_items(self.base, self.new)
        return {item: known.get(item, item) for item in self._order if item in shared}

    @cached_property
    def look(self) -> Look:
        if not (ended := self.sequential and self.sequential.stopping):
            return Look(len(self.clusters), ALPHA)
        return Look(len(self.clusters.keys() & set(self._order[: ended.samples_seen])), ended.alpha)

    @cached_property
    def values(self) -> tuple[Values, Values]:
        return pairing.values_of(self.base), pairing.values_of(self.new)

    @cached_property
    def measures(self) -> dict[str, tuple[list[Pair], Change]]:
        """Each one's pairs at the look, and its change."""
        turned = self.sequential is self.base
        full, other = reversed(self.values) if turned else self.values
        found = {}
        for name, (seen, unseen) in paired_at(self.clusters, full, other, self.look).items():
            moved = change(seen, unseen, self.look.alpha)
            if turned:
                seen, moved = [pair._replace(base=pair.new, new=pair.base) for pair in seen], moved.negated()
            found[name] = seen, moved
        return found

    @property
    def seen(self) -> list[Pair]:
        return self.measures[pairing.ACCURACY][0]


def compared(base: Run, new: Run, margin_points: float | None) -> TaskComparison:
    paired, margin = Paired(base, new), None if margin_points is None else margin_points / 100
    is_whole = all(run.finished or run.stopped_early for run in (base, new))
    gated = {name: _gated(name, paired, margin if is_whole else None) for name in paired.measures}
    gate = None if margin is None else all_gates(each.gate for each in gated.values() if each.gate)
    stopped, more = base.stopped_early or new.stopped_early, None
    if margin is not None and gate == "undecided" and is_whole and not stopped:
        open_ = (moved for name, (_, moved) in paired.measures.items() if gated[name].gate == gate)
        counts = [moved.items_to_decide(margin, len(paired.clusters)) for moved in open_]
        more = max(filter(None, counts)) if all(counts) else None
    fixed, broken = _fixed_and_broken(paired)
    return TaskComparison(
        task=new.task_name,
        base=base.respondent,
        new=new.respondent,
        differs=_differences(base, new),
        base_items=len(base.planned),
        new_items=len(new.planned),
        shared_items=len(paired.clusters),
        sequential=paired.sequential is not None,
        stopped_early=stopped,
        accuracy=gated[pairing.ACCURACY],
        under_triage=gated.get(pairing.NOT_UNDER_TRIAGED),
        uncorrected=_uncorrected(base, new, margin if is_whole else None),
        gate=gate if is_whole else "unfinished",
        more_items=more,
        notes=[*_corrections(base, new), *_notes(paired)],
        topics=_by_topic(paired),
        conditions=list(_by_condition(paired)),
        fixed=fixed,
        broken=broken,
    )


def _uncorrected(base: Run, new: Run, margin: float | None) -> Gated | None:
    if not (base.changes and new.changes and (base.changes.by_item or new.changes.by_item)):
        return None
    logged = Paired(base.changes.before, new.changes.before)
    return _gated(pairing.ACCURACY, logged, margin) if logged.clusters else None


def _corrections(base: Run, new: Run) -> Iterator[str]:
    if changes := tally([base, new]):
        yield changes
    yield from dict.fromkeys(note for run in (base, new) for note in caveats(run))
    yield from (f"Run: {command}" for command in judging_commands([base, new]))


def _figures(pairs: Sequence[Pair], moved: Change) -> dict[str, Any]:
    both = [(pair.base, pair.new) for pair in pairs if pair.base is not None and pair.new is not None]
    base, new = map(fmean, zip(*both, strict=True)) if both else (None, None)
    return {"n": len(both), "base": base, "new": new, **moved._asdict()}


def _gated(name: str, paired: Paired, margin: float | None) -> Gated:
    pairs, moved = paired.measures[name]
    gains = [
        Observation(i, c, new - base) for i, c, base, new in pairs if base is not None and new is not None
    ]
    figures = _figures(pairs, moved)
    if name == pairing.NOT_UNDER_TRIAGED:
        rates = {side: 1 - figures[side] for side in ("base", "new") if gains}
        name, figures = "under_triage", figures | rates | moved.negated()._asdict()
    return Gated(
        name=name,
        **figures,
        verdict=moved.verdict,
        p=difference_p_value(gains) if not paired.sequential and len(gains) == len(pairs) else None,
        gate=None if margin is None else moved.gate(margin),
    )


def _by_topic(paired: Paired) -> list[Measured]:
    """The largest first."""
    topics = {each.item: each.topic for each in (*paired.base.answers, *paired.new.answers)}
    grouped: dict[str, list[Pair]] = defaultdict(list)
    for pair in paired.seen:
        if topic := topics.get(pair.item):
            grouped[topic].append(pair)
    ranked = sorted(grouped.items(), key=lambda entry: (-len(entry[1]), entry[0]))
    return [_measured(topic, pairs, paired.look) for topic, pairs in ranked] if len(ranked) > 1 else []


def _by_condition(paired: Paired) -> Iterator[Measured]:
    """Each on the questions that it applies to in both runs."""
    for name in paired.new.conditions:
        if name != "original" and name in paired.base.conditions:
            before, after = (
                {each.item: each.value for each in shares(run.conditions[name], "right")}
                for run in (paired.base, paired.new)
            )
            items = paired.clusters.items()
            if pairs := [Pair(i, c, before[i], after[i]) for i, c in items if i in before and i in after]:
                yield _measured(name, pairs, paired.look)


def _measured(name: str, pairs: Sequence[Pair], look: Look) -> Measured:
    return Measured(name=name, **_figures(pairs, change(pairs, alpha=look.alpha)))


def _fixed_and_broken(paired: Paired) -> tuple[list[Item], list[Item]]:
    """Over several epochs, an item is right when most of them are."""
    stems = {asked.item: asked.stem for asked in paired.new.asked}
    before, after = (each[pairing.ACCURACY] for each in paired.values)
    fixed, broken = list[Item](), list[Item]()
    for item in paired.clusters:
        if item in before and item in after and (before[item] > 0.5) != (after[item] > 0.5):
            (fixed if after[item] > 0.5 else broken).append(Item(id=item, question=stems.get(item)))
    return fixed, broken


def _set_up(run: Run) -> Mapping[str, object]:
    return {
        "task": run.task_name,
        "respondent": run.respondent,
        "dataset": run.data_name,
        "data revision": run.revision,
        "data fingerprint": run.fingerprint,
        "epochs": run.header.eval.config.epochs or 1,
        "conditions": ", ".join(run.settings.conditions) or None,
        **settings_of(run),
        **decoding_of(run),
    }


def _differences(base: Run, new: Run) -> list[Setting]:
    before, after = _set_up(base), _set_up(new)
    shown = {
        name: [None if value is None else str(value) for value in (before.get(name), after.get(name))]
        for name in {**before, **after}
    }
    return [Setting(name=name, base=old, new=now) for name, (old, now) in shown.items() if old != now]


def _notes(paired: Paired) -> Iterator[str]:
    base, new, shared = paired.base, paired.new, paired.clusters
    before, after = ({item_of(each): each for each in run.sample_ids} for run in (base, new))
    if edited := sum(before[item] != after[item] for item in shared):
        yield f"For {edited:,} shared items, a photograph's file, a label, the cluster or a template differs."
    for name, run in ("base", base), ("new", new):
        if run.stopped_early:
            yield (
                f"The {name} run stopped early, after {paired.look.samples:,} of the shared items. "
                "Its accuracy is not that of a full run, and tends to overstate a change. The change allows "
                "for how the other run did on the rest, so it isn't quite the gap between the columns."
            )
        elif run.stopped_by:
            yield f"The {name} run is unfinished: its {run.stopped_by} limit ended samples. Raise that limit."
        elif not run.finished:
            yield f"The {name} run is unfinished. Finish it with `inspect eval-retry`."
    if paired.sequential:
        yield "The intervals are sequential: they allow for every look at which the run could have stopped."
    if missing := sum(None in (pair.base, pair.new) for pair in paired.seen):
        yield f"Of the items, {missing:,} lack a score. The interval allows for each being right or wrong."
