"""What two runs can be compared on: their shared items, and each item's values."""

import shlex
from collections.abc import Callable, Iterable

from inspect_ai.scorer import Score

from rexwild_inspect.cases.figures import hits
from rexwild_inspect.cases.triage_figures import rightly_triaged, under_triaged
from rexwild_inspect.cases.urgency import Urgency
from rexwild_inspect.errors import InputError
from rexwild_inspect.records.digests import Answered, Judged, Triaged, digest_in
from rexwild_inspect.records.run import Run
from rexwild_inspect.stats.accuracy import shares
from rexwild_inspect.stats.change import Values
from rexwild_inspect.stats.intervals import Observation

ACCURACY, NOT_UNDER_TRIAGED = "accuracy", "not_under_triaged"
KINDS = {
    **dict.fromkeys(("mcq", "stress", "visual_required"), "questions"),
    **dict.fromkeys(("image_only", "interview"), "diagnoses"),
    "triage": "levels of urgency",
}
"""The tasks that can be compared, and what each scores."""
NOTHING_SHARED = "An item's id stands for its text, key and photographs, so check the dataset and its subset."


def values_of(run: Run) -> Values:
    return _values(run.items, run.under_triage)


def values_in(score: Score) -> dict[str, float]:
    """The same for one sample, from its headline score. Empty if it wasn't scored."""
    match digest_in(score.metadata):
        case Answered() as found:
            values = _values(shares([found.answer("", score, None)], "right"))
        case Judged() as found:
            values = _values(hits([found.case("", score)]))
        case Triaged() as found:
            cases = [found.disposition("", score, None)]
            values = _values(rightly_triaged(cases), under_triaged(cases))
        case _:
            values = {}
    return {name: by_item[""] for name, by_item in values.items() if by_item}


def _values(right: Iterable[Observation], under: Iterable[Observation] = ()) -> Values:
    return {
        ACCURACY: {each.item: float(each.value) for each in right},
        NOT_UNDER_TRIAGED: {each.item: 1 - each.value for each in under},
    }


def clusters_of(run: Run) -> dict[str, str]:
    return {each.item: each.cluster for found in (run.answers, run.cases, run.dispositions) for each in found}


def urgencies_of(run: Run) -> dict[str, Urgency]:
    """A case keeps its id when its urgency is revised, though it then has another key."""
    return {case.item: case.urgency for case in run.dispositions}


def shared_items(base: Run, new: Run) -> set[str]:
    """Those that both set out to ask, under the same key."""
    before, after = urgencies_of(base), urgencies_of(new)
    revised = {item for item in before.keys() & after.keys() if before[item] != after[item]}
    return set(base.counted & new.counted) - revised


def require_same_kind(base: str, new: str) -> None:
    if KINDS[base] != KINDS[new]:
        raise InputError(
            f"The base is a run of {base}, which scores {KINDS[base]}, and {new} scores {KINDS[new]}. "
            f"Name a log of {new} as the base."
        )


def same_grader(base: str | None, new: str | None) -> bool:
    """A reply that needed no grader can stand beside any."""
    return not base or not new or base == new


def scoring_command(run: Run, grader: str | None, *options: str, spelled: Callable[[str], str] = str) -> str:
    """Has a grader judge the log's replies, with no new call to the model. None is the log's own grader.

    `spelled` gives a file's path as the command is to show it.
    """
    scorer = "rexwild/triage_level" if run.task == "triage" else "rexwild/concordance"
    role = ["--model-role", f"grader={grader.partition(' ')[0]}"] if grader else []
    words = ["inspect", "score", spelled(run.path), "--scorer", scorer, *options, *role]
    return shlex.join([*words, "--action", "append", "--overwrite"])


def rescoring_advice(run: Run, grader: str | None) -> str:
    settings = (grader or "").partition(" ")[2]
    return scoring_command(run, grader) + f" (and give that grader these settings: {settings})" * bool(
        settings
    )
