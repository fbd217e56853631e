"""The table of a study's participants, beside models on the same items."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from rexwild_inspect.records.run import Run
from rexwild_inspect.records.samples import item_of
from rexwild_inspect.report.boards import Board, described, differing, settings_of
from rexwild_inspect.report.question_tables import Rows
from rexwild_inspect.stats.intervals import across_people
from rexwild_inspect.tables.table import is_among, same_word

logger = logging.getLogger(__name__)

Marks = dict[str, float]
"""One participant's result on each of some items."""


def _groups(people: Sequence[Run]) -> dict[str, list[tuple[Run, Marks]]]:
    groups: dict[str, list[tuple[Run, Marks]]] = defaultdict(list)
    for run in people:
        role, own = ((run.participant or {})[name] for name in ("role", "specialty"))
        marks = {each.item: each.value for each in run.items}
        fields = {a.item: a.topic for a in run.answers}
        for cases in run.cases, run.dispositions:
            fields |= {case.item: case.groups.get("specialty") for case in cases}
        inside = {item: is_among(field, own) for item, field in fields.items() if field and own}
        found = {"All": marks, f"Role: {same_word(role)}": marks if role else {}}
        for name, wanted in ("In their specialty", True), ("Outside their specialty", False):
            found[name] = {item: mark for item, mark in marks.items() if inside.get(item) == wanted}
        for name, some in found.items():
            if some:
                groups[name].append((run, some))
    return dict(sorted(groups.items()))


def clinicians(boards: Sequence[Board], people: Sequence[Run]) -> Rows:
    """Each participant counts once. A model is averaged over each participant's items in the same way."""
    for run in (run for run in people if run.task != "labels" and not run.items):
        logger.warning("%s has no judged answer, and is left out. Export with --grader.", run.path)
    studies: dict[tuple[str, ...], list[Run]] = defaultdict(list)
    for run in (run for run in people if run.task != "labels" and run.items):
        studies[_what_was_asked(run)].append(run)
    marks = differing(
        [{"data": runs[0].fingerprint[:6], **settings_of(runs[0])} for runs in studies.values()]
    )
    for (key, runs), mark in zip(studies.items(), marks, strict=True):
        name = f"Clinicians: {runs[0].task} on {runs[0].data_name}" + f" ({described(mark)})" * bool(mark)
        alike = [b for b in boards if _what_was_asked(b.first) == key]
        models = {
            f"{label}{f', {b.name}' * (len(alike) > 1)}": run
            for b in alike
            for label, run in b.finished.items()
        }
        for group, members in _groups(runs).items():
            yield {"board": name, "group": group, **_figures([some for _, some in members])}
            for label, model in models.items():
                if against := _against(members, model):
                    yield {"board": name, "group": group, "model": label, **against}


def _what_was_asked(run: Run) -> tuple[str, ...]:
    """A new version of a task reads models' replies anew, which changes nothing that a person entered."""
    return run.task, run.fingerprint, described({**settings_of(run), "task version": None})


def _figures(members: Sequence[Marks]) -> dict[str, float]:
    means = [fmean(marks.values()) for marks in members]
    bounds = across_people(means, 0, 1)._asdict()
    return {
        "clinicians": fmean(means),
        **bounds,
        "participants": len(members),
        "fewest_answers": min(map(len, members)),
        "answers": sum(map(len, members)),
    }


def _against(members: Sequence[tuple[Run, Marks]], model: Run) -> dict[str, float]:
    theirs = {each.item: each.value for each in model.items}
    shared = []
    for run, marks in members:
        # The same sample ids mean the same photographs and wording too.
        same = {item_of(sample) for sample in run.sample_ids & model.sample_ids} & theirs.keys()
        if common := {item: mark for item, mark in marks.items() if item in same}:
            shared.append(common)
    if not shared:
        return {}
    leads = [fmean(theirs[item] - mark for item, mark in marks.items()) for marks in shared]
    lower, upper = across_people(leads, -1, 1)
    on_theirs = fmean(fmean(theirs[item] for item in marks) for marks in shared)
    return {
        **_figures(shared),
        "model_accuracy": on_theirs,
        "lead": fmean(leads),
        "lead_lower": lower,
        "lead_upper": upper,
    }
