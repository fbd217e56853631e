"""Sort runs into boards: groups on the same items, settings and grader. Only those are ranked together."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from rexwild_inspect.cache import digest
from rexwild_inspect.models.roles import decoding, with_decoding
from rexwild_inspect.records.run import Run
from rexwild_inspect.stats.intervals import mean

_ORDER = ("mcq", "visual_required", "stress", "image_only", "interview", "triage", "judge_check", "profile")
_SHOWN_WITH_A_QUESTION = (
    *("perturb", "system message", "solver", "prompt", "perspective"),
    *("max_edge", "reasoning", "confidence"),
)
_SECRET = re.compile(r"(?i)key|token$|secret|password|auth|url")


@dataclass(frozen=True, eq=False)
class Board:
    name: str
    settings: dict[str, Any]
    runs: dict[str, Run]
    """By label: the finished runs, best first, then the others. A label means one model on every board."""
    marks: dict[str, Any]
    """The settings that tell it from similar boards."""

    @property
    def first(self) -> Run:
        return next(iter(self.runs.values()))

    @property
    def finished(self) -> dict[str, Run]:
        return {label: run for label, run in self.runs.items() if run.finished and run.items}


def settings_of(run: Run) -> dict[str, Any]:
    """Everything but the respondent that bears on what is asked and how it is judged."""
    settings = dict(run.settings.arguments)
    if run.config.system_message:
        settings["system message"] = digest(run.config.system_message)[:6]
    if run.settings.prompt:
        settings["prompt"] = digest(asdict(run.settings.prompt))[:6]
    if steps := run.other_solver:
        names = [step.solver.removeprefix("rexwild/") for step in steps]
        settings["solver"] = f"{'+'.join(names)} {digest(repr([step.params for step in steps]))[:6]}"
        if run.settings.solver not in [step.solver for step in steps]:
            # These belong to the solver that was replaced.
            settings |= dict.fromkeys(("shuffle", "perspective", "reasoning", "confidence", "prompt"))
    if "max_turns" in settings and (patient := run.player("patient")):
        settings["patient"] = with_decoding(patient.model, patient.config)
    settings |= {"grader": run.grader, "task version": run.settings.version}
    return {name: value for name, value in sorted(settings.items()) if value is not None}


def asks_reasoning(board: Board) -> bool:
    return bool(board.settings.get("reasoning"))


def decoding_of(run: Run) -> dict[str, Any]:
    """What the user set for the respondent. A system message changes what is asked, so it is a setting."""
    config = run.config.model_copy(update={"system_message": None})
    local = run.header.eval.model_args if run.model.startswith("hf-vision/") else {}
    found = decoding(config) | {name: value for name, value in local.items() if value}
    if product := run.settings.product:
        given = {k: digest(v)[:6] if _SECRET.search(k) else v for k, v in run.agent_arguments.items()}
        model = {} if run.model.startswith("none/") else {"model": run.model}
        found |= {**model, **given, **({"code": product.file_hash} if product.file_hash else {})}
    return found


def described(settings: Mapping[str, Any]) -> str:
    return ", ".join(
        f"{name}={str(value).lower() if isinstance(value, bool) else value}"
        for name, value in settings.items()
    )


def differing(settings: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Each one's entries that the others don't all share."""
    return [
        {k: v for k, v in own.items() if any(other.get(k) != v for other in settings)} for own in settings
    ]


def _numbered(names: Iterable[str]) -> list[str]:
    seen: Counter[str] = Counter()
    numbered = []
    for name in names:
        seen[name] += 1
        numbered.append(name if seen[name] == 1 else f"{name} #{seen[name]}")
    return numbered


def boards_of(runs: Sequence[Run]) -> list[Board]:
    grouped: dict[object, list[Run]] = defaultdict(list)
    for run in sorted(
        (run for run in runs if run.participant is None), key=lambda run: run.header.eval.created
    ):
        grouped[run.task_name, run.fingerprint, run.samples_hash, described(settings_of(run))].append(run)
    groups = sorted(
        grouped.values(), key=lambda group: (_ORDER.index(group[0].task), -len(group), -len(group[0].planned))
    )
    names, all_marks = [], []
    for first, *_ in groups:
        # A false start, such as a run without its grader, is nothing to tell other boards from.
        alike = [
            group[0]
            for group in groups
            if (group[0].task_name, group[0].data_name) == (first.task_name, first.data_name)
            and (group[0] is first or any(run.items for run in group))
        ]
        marks = differing([{"data": run.fingerprint[:6], **settings_of(run)} for run in alike])[
            alike.index(first)
        ]
        if any(run.planned == first.planned and run.samples_hash != first.samples_hash for run in alike):
            marks["files"] = first.samples_hash
        # A changed condition is named even where there is nothing to tell it from.
        marks |= {k: v for k, v in settings_of(first).items() if k in ("perturb", "system message")}
        all_marks.append(marks)
        names.append(
            f"{first.task_name} on {first.data_name}, n={len(first.planned)}"
            + f" ({described(marks)})" * bool(marks)
        )
    models = _model_names([run for group in groups for run in group])
    return [
        Board(name, settings_of(group[0]), _labelled(group, models), marks)
        for name, group, marks in zip(_numbered(names), groups, all_marks, strict=True)
    ]


def covers(other: Board, board: Board) -> bool:
    """Whether `other` has put this board's plain questions to all of its models."""

    def asked(each: Board) -> object:
        settings = [each.settings.get(name) or None for name in _SHOWN_WITH_A_QUESTION]
        return bool(each.first.answers), each.first.fingerprint, each.first.planned, settings

    return asked(other) == asked(board) and board.runs.keys() <= other.runs.keys()


def without_repeats(boards: Iterable[Board]) -> list[Board]:
    """Leave out a stress board whose plain questions another of these has put to the same models."""

    def fullest_first(board: Board) -> tuple[int, bool, int]:
        conditions = board.first.settings.conditions
        return -len(board.runs), bool(conditions), -len(conditions)

    boards, kept = list(boards), list[Board]()
    for board in sorted(boards, key=fullest_first):
        if not (board.first.settings.conditions and any(covers(other, board) for other in kept)):
            kept.append(board)
    return [board for board in boards if board in kept]


def _model_names(runs: Sequence[Run]) -> dict[Run, str]:
    """As short as they can be, while runs that differ in their respondent or its settings differ in name."""
    by_respondent: dict[str, list[Run]] = defaultdict(list)
    for run in runs:
        by_respondent[run.respondent].append(run)
    endings = Counter(respondent.rpartition("/")[2] for respondent in by_respondent)
    names = {}
    for respondent, same in by_respondent.items():
        ending = respondent.rpartition("/")[2]
        for run, marks in zip(same, differing([decoding_of(run) for run in same]), strict=True):
            if run.settings.product and not run.model.startswith("none/"):
                marks["model"] = marks.get("model", run.model.rpartition("/")[2])
            name = ending if endings[ending] == 1 else respondent
            names[run] = name + f" ({described(marks)})" * bool(marks)
    return names


def _labelled(runs: list[Run], models: Mapping[Run, str]) -> dict[str, Run]:
    labels = []
    for run in runs:
        state = f"stopped by its {run.stopped_by} limit" if run.stopped_by else "unfinished"
        state = "stopped early" if run.stopped_early else state
        labels.append(models[run] + f" [{state}]" * (not run.finished))
    labelled = zip(_numbered(labels), runs, strict=True)
    return dict(
        sorted(
            labelled,
            key=lambda entry: (not entry[1].finished, -mean(entry[1].items) if entry[1].items else 1),
        )
    )
