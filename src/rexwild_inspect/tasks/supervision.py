"""Watch over a run: refuse what can't be right before any call, and fail a run that measures nothing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from copy import copy as shallow_copy
from dataclasses import dataclass, field
from typing import Any

from inspect_ai import Task
from inspect_ai.dataset import Sample
from inspect_ai.log import EvalSpec, transcript
from inspect_ai.model import ModelName, get_model
from inspect_ai.scorer import SampleScore, Score
from inspect_ai.solver import TaskState
from inspect_ai.util import EarlyStop, registry_info
from pydantic import JsonValue

from rexwild_inspect.errors import InputError
from rexwild_inspect.models.local_models import LOCAL, LocalModel
from rexwild_inspect.models.ongoing import OngoingRun, SolverKind, begin
from rexwild_inspect.models.roles import role_model
from rexwild_inspect.questions.plan import Neighbours, Plan
from rexwild_inspect.records.digests import Graded, digest_in
from rexwild_inspect.records.photographs import forget_replaced_images
from rexwild_inspect.records.settings import RunSettings
from rexwild_inspect.records.trials import USE_AN_AGENT

PATIENCE = 20
"""A run ends once this many samples, the first in its order, have failed or measured nothing, unless
another has measured something."""

_CAUSES = {
    "no_response": "Every reply was cut off before its answer. Raise --max-tokens, or a sample's limits.",
    "invalid_response_format": "Every reply was empty or couldn't be read. Look at one with `inspect view`, "
    "and check that this is a chat model which is sent the right template.",
    "grader_failed": "The judging model failed, or its replies couldn't be read. Look at one with "
    "`inspect view`. If it was cut off, raise its max_tokens. Otherwise name another model.",
    "not_applicable": "The condition applies to none of these samples.",
}


@dataclass
class _Progress:
    spec: EvalSpec
    first: set[object]
    """Of the first samples, those that haven't yet come back empty."""
    completed: int = 0
    failed: int = 0
    skipped: int = 0
    measured: bool = False
    causes: Counter[str] = field(default_factory=Counter)
    verdicts: int = 0


@dataclass(eq=False)
class Supervisor:
    """Inspect's `EarlyStopping`, which is the one part of a task that sees its run begin and end."""

    settings: RunSettings
    plan: Plan | None = None
    roles: Sequence[str] = ()
    takes_any_solver: bool = False
    """Whether each sample is one request, which any solver can make."""
    selected_by: Sequence[str] = ()
    """The models whose blind answers chose the questions."""
    data: object = None
    task: Task = field(init=False)
    # A task can be running on several models at once.
    _progress: ContextVar[_Progress] = field(default_factory=lambda: ContextVar("rexwild_progress"))

    def __deepcopy__(self, memo: dict[int, Any]) -> Supervisor:
        """A copy of a task is watched by a supervisor of its own."""
        copy = shallow_copy(self)
        copy.task = memo.get(id(self.task), self.task)
        return copy

    async def start_task(self, task: EvalSpec, samples: list[Sample], epochs: int) -> str:
        solver = self._solver_kind(task)
        run = OngoingRun(task.run_id, solver, data=self.data, config=self.task.config)
        if self.plan:
            asked = ((sample.metadata or {})["question_id"] for sample in samples)
            run.pool, run.neighbours = self.plan.pool, Neighbours(self.plan, asked)
        begin(run)
        self._progress.set(_Progress(task, {sample.id for sample in samples[:PATIENCE]}))
        self._check_respondent(task, solver)
        for model in get_model(), *(role_model(role, self.roles) for role in self.roles):
            if ModelName(model).api in LOCAL:
                await LocalModel(model).require_usable()
        return "rexwild"

    async def schedule_sample(self, id: str | int, epoch: int) -> EarlyStop | None:
        progress = self._progress.get()
        if progress.first or progress.measured or progress.completed + progress.failed < PATIENCE:
            return None
        progress.skipped += 1
        return EarlyStop(id=id, epoch=epoch, reason="The first samples measured nothing.")

    async def end_sample(self, state: TaskState) -> None:
        """The task's cleanup. Inspect tells `EarlyStopping` nothing of a sample that failed."""
        has_failed = not state.scores and any(event.event == "error" for event in transcript().events)
        if has_failed and (progress := self._progress.get(None)):
            progress.failed += 1
            progress.first -= {state.sample_id}
        await forget_replaced_images(state)

    async def complete_sample(self, id: str | int, epoch: int, scores: dict[str, SampleScore]) -> None:
        progress = self._progress.get()
        progress.completed += 1
        headline = next((each.score for each in scores.values()), Score(value=0))
        if headline.reason in _CAUSES:
            progress.causes[str(headline.reason)] += 1
            progress.first -= {id} if headline.reason != "not_applicable" else set()
        else:
            progress.measured = True
        if isinstance(digest := digest_in(headline.metadata), Graded):
            progress.verdicts += digest.verdicts

    async def complete_task(self) -> dict[str, JsonValue]:
        progress = self._progress.get()
        if progress.causes and not progress.measured:
            [(cause, count)] = progress.causes.most_common(1)
            advice = _CAUSES[cause].replace(
                "Every", "Every" if count == progress.completed else "Nearly every"
            )
            raise InputError(f"This run measured nothing in {progress.completed} samples. {advice}")
        # Also where a sample that was already under way has since measured something.
        if progress.skipped:
            raise InputError(
                f"This run stopped, since its first {PATIENCE} samples failed or measured nothing. "
                "See why with `inspect view`, mend that, and run `inspect eval-retry LOG`."
            )
        if progress.causes["grader_failed"] and "grader" in self.roles and not progress.verdicts:
            # An identical name needs no judge, so only right answers would have scores.
            raise InputError(f"The grader gave no verdict. {_CAUSES['grader_failed']}")
        if not progress.completed and progress.spec.config.fail_on_error is not True:
            raise InputError("This run measured nothing: every sample failed.")
        return {}

    def _solver_kind(self, spec: EvalSpec) -> SolverKind:
        solver: Any = self.task.solver
        steps = [registry_info(step).name for step in (solver if isinstance(solver, Sequence) else [solver])]
        if spec.solver:
            steps = list(_steps({"name": spec.solver, "params": spec.solver_args or {}}))
        names = [step.removeprefix("inspect_ai/") for step in steps]
        askers = {self.settings.solver, *(["rexwild/ask"] if self.settings.prompt else [])}
        if self.settings.product and self.settings.solver not in names:
            raise InputError("--solver would replace the agent. Give one of the two.")
        if not self.takes_any_solver and names[-1] not in askers:
            advice = f" {USE_AN_AGENT}" * (self.settings.task not in ("judge_check", "profile", "author"))
            raise InputError(
                f"This run puts several trials, turns or stages, and the solver {names[-1]} would see only "
                f"one.{advice}"
            )
        if self.settings.solver in names:
            return "own"
        return "words_questions" if {*askers, "multiple_choice"} & {*names} else "unknown"

    def _check_respondent(self, spec: EvalSpec, solver: SolverKind) -> None:
        product = self.settings.product
        if ModelName(get_model()).api == "none" and solver == "own" and not product:
            raise InputError("Name what to evaluate: --model PROVIDER/MODEL, or -T agent=FILE.py@NAME")
        # The same weights under another provider are the same model.
        selectors = {name.rpartition("/")[2].casefold() for name in self.selected_by}
        for name in spec.model, *([product.name] if product else []):
            if name.rpartition("/")[2].casefold() in selectors:
                raise InputError(
                    f"This subset was selected on the blind answers of {name}, which would lower its blind "
                    "accuracy by construction. Run `rexwild subset` on other models' logs only."
                )


def _steps(solver: dict[str, Any]) -> Iterator[str]:
    """The names in a logged solver, in order. Only a `chain` shows what it holds."""
    if solver["name"].removeprefix("inspect_ai/") != "chain":
        yield solver["name"]
    for step in solver["params"].get("solvers", ()):
        for each in step if isinstance(step, list) else [step]:
            yield from _steps(each) if isinstance(each, dict) else [str(each)]
