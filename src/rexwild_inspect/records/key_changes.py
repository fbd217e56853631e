"""What a file of corrections did to some runs: in figures, and in words."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from rexwild_inspect.models.roles import with_decoding
from rexwild_inspect.records.pairing import scoring_command
from rexwild_inspect.records.run import Run
from rexwild_inspect.stats.intervals import mean


def before_and_after(run: Run) -> dict[str, Any]:
    """The run's accuracy with and without the corrections. Empty if none was applied to it."""
    if not (changes := run.changes) or not changes.by_item:
        return {}
    kinds = list(changes.by_item.values())
    return {
        "keys_changed": len(kinds) - kinds.count("excluded"),
        "excluded": kinds.count("excluded"),
        "accuracy_before": mean(changes.before.items) if changes.before.items else None,
        "accuracy_after": mean(run.items) if run.items else None,
        "n_before": len(changes.before.items),
        "n_after": len(run.items),
    }


def in_words(label: str, run: Run) -> Iterator[str]:
    """The same figures as a sentence, then what couldn't follow the corrections."""
    if not run.changes or not (found := before_and_after(run)):
        return
    before, after = (
        f"{found[f'accuracy_{when}']:.1%} of {found[f'n_{when}']}" if found[f"n_{when}"] else "nothing"
        for when in ("before", "after")
    )
    yield f"{label}: {before} before the corrections, {after} after."
    yield from (f"{label}: {note}" for note in caveats(run))
    if command := judging_command(run):
        yield f"  {command}"


def caveats(run: Run) -> Iterator[str]:
    """What the corrections left out of the run, or couldn't reach."""
    if not (changes := run.changes) or not changes.by_item:
        return
    if changes.left_out:
        counts = ", ".join(f"{len(items)} under {name}" for name, items in changes.left_out.items())
        yield f"Answers that can't follow a corrected key are left out: {counts}."
    if run.unknown:
        yield f"Other packages' scores are not corrected: {', '.join(run.unknown)}."
    if waiting := _unjudged(run):
        need = "needs new verdicts, and is" if waiting == 1 else "need new verdicts, and are"
        yield f"{_counted(waiting, 'corrected diagnosis', 'corrected diagnoses')} {need} left out until then."


def judging_command(run: Run, spelled: Callable[[str], str] = str) -> str | None:
    """The command that has the run's grader judge the corrected diagnoses, if any wait for that."""
    if not run.changes or not _unjudged(run):
        return None
    is_logged = (own := run.player("grader")) and with_decoding(own.model, own.config) == run.grader
    keys = f"keys={spelled(run.changes.corrections.name)}"
    return scoring_command(run, None if is_logged else run.grader, "-S", keys, spelled=spelled)


def counts_in_words(runs: Sequence[Run]) -> str | None:
    """How many keys were changed, and items excluded, in all these runs. None if none was."""
    kinds = list(_done(runs).values())
    changed, excluded = len(kinds) - kinds.count("excluded"), kinds.count("excluded")
    parts = [f"{_counted(changed, 'key was', 'keys were')} changed"] * bool(changed)
    parts += [f"{_counted(excluded, 'item was', 'items were')} excluded"] * bool(excluded)
    return " and ".join(parts) or None


def tally(runs: Sequence[Run]) -> str | None:
    """The same as a sentence, then the rows that did nothing. None if no file was given."""
    if not (changes := next((run.changes for run in runs if run.changes), None)):
        return None
    sentence = f"{counts_in_words(runs) or 'No key was changed'}."
    if idle := len(changes.corrections.by_item.keys() - _done(runs).keys()):
        rows = _counted(idle, "row of the file changes", "rows of the file change")
        sentence += f" {rows} nothing: these logs lack the item, or have that key already."
    return sentence


def _done(runs: Sequence[Run]) -> dict[str, str]:
    return {item: kind for run in runs if run.changes for item, kind in run.changes.by_item.items()}


def _unjudged(run: Run) -> int:
    """Another grader's lack of verdicts is not this run's."""
    if not run.changes:
        return 0
    waiting = {item for item, kind in run.changes.by_item.items() if kind == "unjudged"}
    return len(waiting & {c.item for c in run.changes.before.cases} - {c.item for c in run.cases})


def _counted(count: int, one: str, several: str) -> str:
    return f"{count} {one if count == 1 else several}"
