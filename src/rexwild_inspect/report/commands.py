"""The commands that a report offers. People share reports, so these name none of the user's outer folders."""

import json
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from rexwild_inspect.records.key_changes import judging_command
from rexwild_inspect.records.run import Run
from rexwild_inspect.report.boards import Board

_DATA_ARGUMENTS = ("dataset", "images", "subset", "topics", "columns")
_MOST_PLACES = 3


def eval_commands(
    task: str, runs: Iterable[Run], like: Run | None = None, changes: Mapping[str, object] | None = None
) -> Iterator[str]:
    """Put these runs' respondents to a task of ours, on the data of the run `like` or else the task's own.

    Where `like` is a run of that task, it is repeated with all its arguments, apart from `changes`.
    """
    start = ["inspect", "eval", f"rexwild/{task}"]
    if like:
        spec, given = like.header.eval, like.header.eval.task_args_passed
        if like.task == task:
            start[-1], given = spec.task, {k: v for k, v in given.items() if not k.startswith("agent")}
        elif like.task_name == like.task:
            given = {name: value for name, value in given.items() if name in _DATA_ARGUMENTS}
        else:
            # The arguments of a user's own task mean nothing to ours.
            given = {"dataset": like.data_name}
        for name, value in {**given, **(changes or {})}.items():
            start += ["-T", f"{name}={_argument(value)}"] * (value is not None)
        start += ["--limit", str(spec.config.limit)] * isinstance(spec.config.limit, int)
    end = [word for role in _roles(task, like) for word in ("--model-role", role)]
    runs = list(runs)
    if models := list(dict.fromkeys(run.model for run in runs if not run.settings.product)):
        yield shlex.join([*start, "--model", ",".join(models), *end])
    for agent, model in dict.fromkeys((_agent(run), run.model) for run in runs if run.settings.product):
        yield shlex.join([*start, *agent, "--model", model, *end])


def under(perturb: str | None) -> dict[str, object]:
    """The changes that give a run its partner under a condition. One that stops early is never paired."""
    return {"perturb": perturb, "against": None, "margin": None}


def _roles(task: str, like: Run | None) -> list[str]:
    """Only runs with the same grader and patient are compared."""
    if like and like.task == task:
        played = ((role, like.player(role)) for role in like.header.eval.model_roles or ())
        return [f"{role}={by.model}" for role, by in played if by]
    return ["grader=GRADER"] * (task in ("image_only", "interview")) + ["patient=PATIENT"] * (
        task == "interview"
    )


def browse_command(
    places: Sequence[str], boards: Sequence[Board], board: Board, label: str, outcome: str
) -> str:
    """`places` are the report's own logs, so that `browse` gives models and boards the same names."""
    words = ["rexwild", "browse", *(map(_path, places) if 0 < len(places) <= _MOST_PLACES else ["LOGS"])]
    if len(boards) > 1:
        alone = sum(other.first.task_name == board.first.task_name for other in boards) == 1
        words += ["--task", board.first.task_name if alone else board.name]
    if changes := board.runs[label].changes:
        words += ["--keys", _path(changes.corrections.name)]
    return shlex.join([*words, "--model", label, "--outcome", outcome])


def retry_command(run: Run) -> str:
    return shlex.join(["inspect", "eval-retry", _path(run.path)])


def judging_commands(runs: Iterable[Run]) -> tuple[str, ...]:
    return tuple(filter(None, (judging_command(run, _path) for run in runs)))


def _path(place: str) -> str:
    """From the working folder, if it lies within that."""
    path, here = Path(place).resolve(), Path.cwd().resolve()
    is_within = "://" not in place and path.is_relative_to(here)
    return path.relative_to(here).as_posix() if is_within else f"PATH/TO/{path.name}"


def _agent(run: Run) -> tuple[str, ...]:
    """Its arguments may hold addresses and keys, so the user fills those in."""
    given = run.header.eval.task_args.get("agent")
    name = _argument(given) if isinstance(given, str) else f"FILE.py@{run.respondent}"
    return "-T", f"agent={name}", *["-T", "agent_args=AS_BEFORE"] * bool(run.agent_arguments)


def _argument(value: object) -> str:
    if isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, list):
        return ",".join(map(str, value))
    parts = re.split(r"[/\\]", str(value).partition("?")[0].rstrip("/\\"))
    return "/".join(parts if len(parts) <= 2 else ["PATH/TO", *parts[-2:]])
