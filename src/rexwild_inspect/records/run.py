"""One run's settings and results, as its log's header and sample summaries give them."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from inspect_ai.log import EvalLog, EvalPlanStep, EvalScore
from inspect_ai.model import GenerateConfig, ModelConfig

from rexwild_inspect.cache import digest
from rexwild_inspect.cases.figures import Diagnosed, hits
from rexwild_inspect.cases.triage_figures import Disposition, rightly_triaged, under_triaged
from rexwild_inspect.records.corrections import Corrections
from rexwild_inspect.records.digests import Digest
from rexwild_inspect.records.labelled_log import LabelledLog
from rexwild_inspect.records.samples import as_shown, item_of
from rexwild_inspect.records.settings import RunSettings
from rexwild_inspect.records.stopping import Stopping
from rexwild_inspect.stats.accuracy import Answer, shares
from rexwild_inspect.stats.calibration import Claim
from rexwild_inspect.stats.intervals import Observation


class Asked(NamedTuple):
    """A question as one epoch showed and answered it, under `original` in a stress test."""

    item: str
    sample_id: str
    stem: str
    key: str
    answer: str | None
    key_place: int | None
    chosen_place: int | None


class Marked(NamedTuple):
    """The key and the answer behind one score, as text. The key is None where a log doesn't give it."""

    epoch: int
    key: str | None
    answer: str | None


@dataclass(eq=False)
class KeyChanges:
    """What a file of corrections did to one run."""

    corrections: Corrections
    before: Run
    """The run as its log has it."""
    by_item: dict[str, str] = field(default_factory=dict)
    """`key`, `excluded`, or `unjudged` for a diagnosis that waits for its new verdicts."""
    left_out: dict[str, set[str]] = field(default_factory=dict)
    """By condition, the items whose trials can't follow their corrected key."""


@dataclass(eq=False)
class Run:
    header: EvalLog
    settings: RunSettings
    scored: int = 0
    stopped_by: str | None = None
    """The kind of limit, if one ended samples before their answers. Those samples aren't scored."""
    conditions: dict[str, list[Answer]] = field(default_factory=dict)
    """For `mcq`, its answers are under `original`."""
    asked: list[Asked] = field(default_factory=list)
    judged: dict[str, list[Diagnosed]] = field(default_factory=dict)
    """By grader."""
    triaged: dict[str, list[Disposition]] = field(default_factory=dict)
    """By grader. Letters need none, and are under the empty name."""
    claimed: dict[str, list[Claim]] = field(default_factory=dict)
    """By grader, likewise."""
    marked: dict[tuple[str, str], list[Marked]] = field(default_factory=dict)
    """By condition and grader, in step with the lists in `conditions`, `judged` and `triaged`."""
    grader: str | None = None
    other: dict[tuple[str, str], list[tuple[str, Digest]]] = field(default_factory=dict)
    """Further scores with their items, by kind and by what they are about."""
    unknown: dict[str, EvalScore] = field(default_factory=dict)
    """The results of other packages' scorers, by name."""
    calls: int | None = None
    """The respondent's calls to models. Format 1 didn't count them."""
    changes: KeyChanges | None = None
    """Set where a file of corrections was given. The results above are then the corrected ones."""

    @property
    def task(self) -> str:
        """Ours, even where the user's own task wraps it."""
        return self.settings.task

    @property
    def task_name(self) -> str:
        return self.header.eval.task.removeprefix("rexwild/")

    @property
    def path(self) -> str:
        return self.header.location.removeprefix("file://")

    @property
    def model(self) -> str:
        return self.header.eval.model

    @property
    def respondent(self) -> str:
        """The agent's name, or the bare model's."""
        return self.settings.product.name if self.settings.product else self.model

    @property
    def participant(self) -> dict[str, str] | None:
        """A person's role and specialty."""
        return (self.header.eval.metadata or {}).get("participant")

    @cached_property
    def labelled_log(self) -> LabelledLog | None:
        """The log that a person labelled. Studies that were made in database format 1 don't know it."""
        found = (self.header.eval.metadata or {}).get("labelled_log")
        return LabelledLog.model_validate(found) if found else None

    @property
    def config(self) -> GenerateConfig:
        return self.header.eval.model_generate_config.merge(self.header.plan.config)

    def player(self, role: str) -> ModelConfig | None:
        """The model that had this role when the log was written."""
        logged = (self.header.eval.model_roles or {}).get(role)
        return logged[0] if isinstance(logged, list) else logged

    @property
    def other_solver(self) -> list[EvalPlanStep]:
        """The steps that ran, unless they were just the task's own."""
        steps = [step for step in self.header.plan.steps if step.solver not in self.settings.setup]
        is_own = [step.solver for step in steps] == [self.settings.solver] and not self.header.eval.solver
        return [] if is_own else steps

    @property
    def agent_arguments(self) -> dict[str, Any]:
        """Those in `agent_args`, or those that an agent was made with in Python."""
        given = self.header.eval.task_args
        made = given.get("agent")
        return {
            **(made.get("params", {}) if isinstance(made, dict) else {}),
            **(given.get("agent_args") or {}),
        }

    @property
    def data_name(self) -> str:
        """A path's last parts: the rest would only publish the user's folders."""
        name = self.header.eval.dataset.name or "its own samples"
        return "/".join(name.replace("\\", "/").partition("?")[0].rstrip("/").split("/")[-2:])

    @property
    def fingerprint(self) -> str:
        return self.settings.fingerprint

    @property
    def revision(self) -> str | None:
        location = self.header.eval.dataset.location or ""
        return location.rpartition("@")[2] if "@" in location else None

    @cached_property
    def sample_ids(self) -> frozenset[str]:
        """They differ where the items do, or local photographs, substitutes or a template behind them."""
        return frozenset(map(as_shown, self.header.eval.dataset.sample_ids or ()))

    @cached_property
    def samples_hash(self) -> str:
        return digest(sorted(self.sample_ids))[:6]

    @cached_property
    def planned(self) -> frozenset[str]:
        """The items that it set out to ask."""
        return frozenset(map(item_of, self.sample_ids))

    @cached_property
    def counted(self) -> frozenset[str]:
        """The planned items that no correction excludes."""
        done = self.changes.by_item if self.changes else {}
        return frozenset(item for item in self.planned if done.get(item) != "excluded")

    @property
    def finished(self) -> bool:
        """`--no-fail-on-error` lets a run succeed with samples missing."""
        return self._has_all_but(0)

    @cached_property
    def stopping(self) -> Stopping | None:
        """For a run with `against=`, whether or not it stopped early."""
        return Stopping.of(self.header)

    @property
    def stopped_early(self) -> bool:
        """Its answers decided where it stopped, so its accuracy is biased. It doesn't count as finished."""
        return not self.finished and bool(self.stopping and self._has_all_but(self.stopping.samples_saved))

    def _has_all_but(self, skipped: int) -> bool:
        epochs = self.header.eval.config.epochs or 1
        return self.header.status == "success" and self.scored + skipped >= len(self.planned) * epochs

    @property
    def answers(self) -> list[Answer]:
        return self.conditions.get("original", [])

    @property
    def blind_answers(self) -> list[Answer]:
        is_blind = self.settings.arguments.get("perturb") == "no_image"
        return self.answers if is_blind else self.conditions.get("no_image", [])

    @property
    def cases(self) -> list[Diagnosed]:
        return self.judged.get(self.grader or "", [])

    @property
    def dispositions(self) -> list[Disposition]:
        return self.triaged.get(self.grader or "", [])

    @property
    def claims(self) -> list[Claim]:
        """Each headline answer with its stated confidence, if the run asked for that."""
        return self.claimed.get(self.grader or "", []) if self.settings.arguments.get("confidence") else []

    @cached_property
    def under_triage(self) -> list[Observation]:
        """1 for each case that was given too low a level, among those where home care is wrong."""
        return under_triaged(self.dispositions)

    @cached_property
    def items(self) -> list[Observation]:
        """What its headline accuracy is the mean of."""
        if self.dispositions:
            return rightly_triaged(self.dispositions)
        return hits(self.cases) if self.cases else shares(self.answers, "right")

    def digests[D: Digest](self, kind: str, type_: type[D]) -> dict[str, list[tuple[str, D]]]:
        """The further scores of one kind with their items, by what they are about."""
        return {
            about: [(item, each) for item, each in found if isinstance(each, type_)]
            for (its_kind, about), found in self.other.items()
            if its_kind == kind
        }
