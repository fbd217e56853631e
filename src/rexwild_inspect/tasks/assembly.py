"""What all tasks share: how they fail, and how a log names its data and settings."""

from collections.abc import Sequence
from importlib.metadata import version as installed_version
from typing import Any, Protocol

from inspect_ai import Task
from inspect_ai.agent import Agent
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.model import GenerateConfig
from inspect_ai.solver import Solver
from inspect_ai.util import registry_info

from rexwild_inspect.cache import digest
from rexwild_inspect.errors import InputError
from rexwild_inspect.models.products import Product, load_agent
from rexwild_inspect.tasks.against import until_settled
from rexwild_inspect.tasks.supervision import Supervisor


class Data(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def revision(self) -> str | None: ...
    @property
    def fingerprint(self) -> str: ...


def respondent(agent: object, agent_args: dict[str, Any] | None) -> tuple[Agent | None, Product | None]:
    """Neither, for the bare model."""
    if agent is None and agent_args:
        raise InputError("agent_args: there is no agent to give them to. Add -T agent=NAME.")
    return (None, None) if agent is None else load_agent(agent, agent_args)


def assemble(
    data: Data,
    samples: Sequence[Sample],
    supervisor: Supervisor,
    solver: Solver,
    setup: Sequence[Solver] = (),
    notes: dict[str, Any] | None = None,
    against: str | None = None,
    margin: float | None = None,
    **parts: Any,
) -> Task:
    """`notes` go in the log's metadata, for people. `parts` are further arguments of `Task`."""
    if margin is not None and against is None:
        raise InputError("margin: there is no run to be gated against. Add -T against=LOG.")
    steps = {"setup": tuple(registry_info(step).name for step in setup), "solver": registry_info(solver).name}
    settings = supervisor.settings.model_copy(update={"fingerprint": data.fingerprint, **steps})
    # A retry must not keep samples that another version of the task, or of the agent, answered.
    for sample in samples:
        sample.id = (
            f"{sample.id}-{digest(settings.version, settings.product and settings.product.file_hash)[:4]}"
        )
    # `eval-set` reuses a log of the same task, arguments and version, whatever the data was.
    version = f"{settings.version}-{data.fingerprint}-{digest(sorted(str(s.id) for s in samples))[:6]}"
    location = f"{data.name}@{data.revision}" if data.revision else None
    supervisor.settings, supervisor.data = settings, data
    supervisor.task = Task(
        dataset=MemoryDataset(list(samples), name=data.name, location=location),
        setup=list(setup) or None,
        solver=solver,
        version=version,
        metadata={"rexwild": installed_version("rexwild"), **(notes or {}), **settings.as_metadata(version)},
        early_stopping=supervisor,
        cleanup=supervisor.end_sample,
        # Inspect would otherwise retry a failing request for ever.
        config=GenerateConfig(max_retries=10),
        fail_on_error=True,
        continue_on_fail=True,
        **parts,
    )
    return supervisor.task if against is None else until_settled(supervisor, against, margin)
