"""Read runs from their logs' headers and sample summaries, never from whole samples."""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path

from inspect_ai.log import EvalLog, EvalSampleSummary, list_eval_logs
from inspect_ai.scorer import Score

from rexwild_inspect.cache import digest
from rexwild_inspect.errors import InputError
from rexwild_inspect.records import first_format
from rexwild_inspect.records.choices import deciding_choice, mark, unpacked
from rexwild_inspect.records.corrections import Corrections, read_corrections
from rexwild_inspect.records.digests import Answered, Digest, Headline, Judged, Triaged, digest_in
from rexwild_inspect.records.log_header import log_header
from rexwild_inspect.records.rekeying import corrected
from rexwild_inspect.records.run import Asked, KeyChanges, Marked, Run
from rexwild_inspect.records.sample_summaries import sample_summaries
from rexwild_inspect.records.samples import item_of
from rexwild_inspect.records.settings import RunSettings, logged_settings

logger = logging.getLogger(__name__)


Copies = list[tuple[EvalLog, list[EvalSampleSummary]]]
"""A run's logs, oldest first. `inspect score` saves copies with further scores, and the newest holds."""
NO_RUNS = "There is no run of a rexwild task to compare there. Inspect writes logs to ./logs by default."


def read_runs(places: Iterable[str | PathLike[str]], keys: str | PathLike[str] | None = None) -> list[Run]:
    """`places` are logs or folders of them. `keys` is a file of corrections, applied to every run."""
    corrections = read_corrections(keys)
    if not (runs := [run for copies in read_copies(places) for run in runs_in(copies, corrections)]):
        raise InputError(NO_RUNS)
    return runs


def read_copies(places: Iterable[str | PathLike[str]]) -> Iterator[Copies]:
    """Of a retried run, only the last attempt."""
    attempts: dict[str, list[EvalLog]] = defaultdict(list)
    for header in _headers(places):
        attempts[header.eval.task_id].append(header)
    for headers in attempts.values():
        last = max(headers, key=lambda header: (header.eval.created, header.status == "success"))
        copies = (header for header in headers if header.eval.eval_id == last.eval.eval_id)
        yield [(header, sample_summaries(header.location)) for header in copies]


def runs_in(copies: Copies, corrections: Corrections) -> list[Run]:
    """A run counts once for each grader that judged it. There is none if the log isn't for us."""
    if not (logged := _read(copies)):
        return []
    runs = [replace(logged, grader=grader or None) for grader in (*logged.judged, *logged.triaged)] or [
        logged
    ]
    if not corrections.name:
        return runs
    now = Run(logged.header, logged.settings, changes=(changes := KeyChanges(corrections, logged)))
    for header, samples in copies:
        _add_scores(now, header, samples)
    return [replace(now, grader=run.grader, changes=replace(changes, before=run)) for run in runs]


def _headers(places: Iterable[str | PathLike[str]]) -> Iterator[EvalLog]:
    """Oldest file first."""
    files: dict[str, float] = {}
    for place in map(str, places):
        if Path(place).is_file():
            files[str(Path(place).resolve())] = Path(place).stat().st_mtime * 1000
        elif "://" in place and place.endswith((".eval", ".json")):
            files[place] = 0
        elif "://" in place or Path(place).is_dir():
            files.update((info.name, info.mtime or 0) for info in list_eval_logs(place))
        else:
            raise InputError(f'There is no log or folder "{place}".')
    for name in sorted(files, key=lambda name: (files[name], name)):
        yield log_header(name)


def _read(copies: Copies) -> Run | None:
    header = copies[-1][0]
    settings = logged_settings(header.eval)
    if settings and settings.task == "author":
        logger.warning("%s wrote questions, and has nothing to compare.", header.location)
        return None
    run = Run(header, settings or RunSettings(task=""))
    for copy, samples in copies:
        _add_scores(run, copy, samples)
        # Each copy counts only the graders that scored it.
        header.stats.model_usage = copy.stats.model_usage | header.stats.model_usage
        header.stats.role_usage = copy.stats.role_usage | header.stats.role_usage
    if settings is None:
        if not (run.answers or run.judged):
            logger.warning("%s has no task or scorer of rexwild's, and is left out.", header.location)
            return None
        shown = sorted({repr((s.id, _text(s), s.choices, s.target)) for s in samples})
        run.settings = RunSettings(
            task="mcq" if run.answers else "image_only", fingerprint=digest(shown)[:12]
        )
    return run


def _add_scores(run: Run, header: EvalLog, samples: list[EvalSampleSummary]) -> None:
    new, ours = Run(header, run.settings), set[str]()
    for sample in samples:
        found = digests_in(sample, run.settings.conditions)
        ours |= found.keys()
        outcomes = {each.outcome for each, _ in found.values() if isinstance(each, Headline)}
        # A limit that a sample met only after its answers took nothing from it.
        if sample.limit and (not outcomes or "cut_off" in outcomes):
            run.stopped_by = sample.limit
            continue
        new.scored += bool(sample.scores) and not sample.error
        item, changes = item_of(sample.id), run.changes
        now = corrected(
            run, sample, list(found.values()), changes.corrections.by_item.get(item) if changes else None
        )
        for each, score in now.scores:
            _add(new, now.sample, each, score)
        if changes and now.change:
            changes.by_item[item] = now.change
            for name in now.left_out:
                changes.left_out.setdefault(name, set()).add(item)
        counts = (getattr(each, "calls", None) for each, _ in found.values())
        if (calls := next((count for count in counts if count is not None), None)) is not None:
            new.calls = (new.calls or 0) + calls
    run.scored, run.asked = max(run.scored, new.scored), new.asked or run.asked
    run.calls = run.calls if new.calls is None else new.calls
    run.conditions |= new.conditions
    run.judged |= new.judged
    run.triaged |= new.triaged
    run.claimed |= new.claimed
    run.marked |= new.marked
    run.other |= new.other
    results = header.results.scores if header.results else ()
    run.unknown |= {each.name: each for each in results if each.name not in ours and each.scored_samples}


def digests_in(
    sample: EvalSampleSummary, conditions: Collection[str] = ()
) -> dict[str, tuple[Digest, Score]]:
    """Our scores, by name."""
    found = {}
    for name, score in (sample.scores or {}).items():
        is_current = "rexwild" in (score.metadata or {})
        fields = score.metadata if is_current else first_format.digest_fields(name, score, conditions)
        if each := digest_in(fields):
            found[name] = each, score
    return found


def _add(run: Run, sample: EvalSampleSummary, found: Digest, score: Score) -> None:
    item = item_of(sample.id)
    if isinstance(found, Headline) and getattr(found, "condition", "original") == "original":
        run.claimed.setdefault(getattr(found, "grader", ""), []).append(found.claim(item, score))
    if isinstance(found, Headline):
        place = getattr(found, "condition", "original"), getattr(found, "grader", "")
        run.marked.setdefault(place, []).append(Marked(sample.epoch, _key(sample, found), score.answer))
    if isinstance(found, Triaged):
        run.triaged.setdefault(found.grader, []).append(found.disposition(item, score, sample.metadata))
    elif isinstance(found, Judged):
        run.judged.setdefault(found.grader, []).append(found.case(item, score, sample.metadata))
    elif isinstance(found, Answered):
        run.conditions.setdefault(found.condition, []).append(found.answer(item, score, sample.metadata))
        if found.condition == "original":
            shown = _text(sample), str(sample.target), score.answer, found.key, found.chosen
            run.asked.append(Asked(item, str(sample.id), *shown))
    elif type(found) is not Digest:
        run.other.setdefault((found.rexwild, found.about), []).append((item, found))


def _key(sample: EvalSampleSummary, found: Headline) -> str | None:
    """A condition may have moved the sample's key."""
    if isinstance(found, Triaged):
        return "-".join(dict.fromkeys((found.least, found.most)))
    target = sample.target if isinstance(sample.target, str) else sample.target[0]
    if not isinstance(found, Answered) or found.condition == "original":
        return target
    if not (choices := unpacked(found.choices)):
        return None if first_format.moves_key(found.condition) else target
    speaking = deciding_choice(choices)
    options = target, *(sample.choices or ())
    return next((option for option in options if mark(option) == speaking.options[speaking.key]), None)


def _text(sample: EvalSampleSummary) -> str:
    return sample.input if isinstance(sample.input, str) else "\n".join(m.text for m in sample.input)
