"""What all tasks share: how they fail, and how a log names its data."""

from collections.abc import Sequence
from importlib.metadata import version as installed_version
from typing import Any, Protocol

from inspect_ai import Task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.model import GenerateConfig

from rexwild_inspect.cache import digest


class Data(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def revision(self) -> str | None: ...
    @property
    def fingerprint(self) -> str: ...


def assemble(
    data: Data, samples: Sequence[Sample], version: int, notes: dict[str, Any], **parts: Any
) -> Task:
    """Raise `version` when scores stop being comparable. `notes` go in the log's metadata."""
    return Task(
        dataset=MemoryDataset(list(samples), name=data.name),
        # `eval-set` reuses a log of the same task, arguments and version, whatever the data was.
        version=f"{version}-{digest(data.fingerprint, sorted(str(sample.id) for sample in samples))[:12]}",
        metadata={
            "dataset": data.name,
            "revision": data.revision,
            "fingerprint": data.fingerprint,
            "rexwild": installed_version("rexwild"),
            **notes,
        },
        # Inspect would otherwise retry a failing request for ever.
        config=GenerateConfig(max_retries=10),
        fail_on_error=True,
        continue_on_fail=True,
        **parts,
    )
