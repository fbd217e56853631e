"""Logs of format 1, as the fields of today's records."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import asdict
from typing import Any

from inspect_ai.event import SampleInitEvent
from inspect_ai.log import EvalSample, EvalSampleSummary, EvalSpec, transcript
from inspect_ai.scorer import Score
from inspect_ai.solver import TaskState

from rexwild_inspect.cache import digest
from rexwild_inspect.models.endings import reply_in
from rexwild_inspect.questions.reviews import read_ratings
from rexwild_inspect.records.photographs import photo_records, photos_in
from rexwild_inspect.records.samples import GROUP_PREFIX, group_entries, groups_in

_SOLVERS = {
    "mcq": "put_question",
    "visual_required": "ask_conditions",
    "stress": "ask_conditions",
    "image_only": "diagnose",
    "interview": "interview_patient",
    "judge_check": "judge_pair",
    "profile": "rate_demands",
}
_KINDS = {
    "chosen_option": "answer",
    "concordance": "diagnosis",
    "judge_agreement": "agreement",
    "demands": "ratings",
    **{name: name for name in ("encounter", "error_types", "reasoning_audit", "labels")},
    **dict.fromkeys(("judge_failures", "robustness", "image_gain", "under_condition"), "derived"),
}


def is_ours(spec: EvalSpec) -> bool:
    return spec.task.startswith("rexwild/") and "rexwild" in (spec.metadata or {})


def settings_fields(spec: EvalSpec) -> dict[str, Any]:
    """Arguments were logged as they were typed."""
    notes, task = spec.metadata or {}, spec.task.removeprefix("rexwild/")
    typed = {name: str(value).strip().lower() for name, value in spec.task_args.items()}
    arguments: dict[str, Any] = {
        **{k: typed[k] in ("true", "1") for k in ("shuffle", "reasoning") if k in typed},
        **{k: int(typed[k]) for k in ("seed", "max_edge", "max_turns") if k in typed},
        **{k: typed[k] for k in ("perspective", "persona", "history") if k in typed},
        **{k: notes[k] for k in ("perturb", "rule") if notes.get(k)},
    }
    if at_once := arguments.get("history") == "full":
        del arguments["max_turns"], arguments["persona"]
    version, fingerprint, *_ = str(spec.task_version).split("-")
    # After a retry on edited files, the notes describe the first attempt.
    is_current = notes.get("task_version") == spec.task_version
    return {
        "task": task,
        "version": version,
        "fingerprint": fingerprint,
        "arguments": arguments,
        "prompt": notes.get("prompt") if is_current else None,
        "conditions": notes.get("conditions", ()),
        "setup": [f"rexwild/{name}" for name in ("attach_photographs", "check_roles", "require_other_model")],
        "solver": f"rexwild/{'diagnose' if at_once else _SOLVERS.get(task)}",
    }


def digest_fields(name: str, score: Score, conditions: Collection[str]) -> dict[str, Any] | None:
    """Only its name said what a score was. Scoring again appended `NAME1`, `NAME2` and so on."""
    facts = score.metadata or {}
    kind = "answer" if name in conditions else _KINDS.get(re.sub(r"-?\d+$", "", name))
    if kind is None or not (facts or kind == "ratings"):
        return None
    fields = {"rexwild": kind, **({"condition": name} if name in conditions else {}), **facts}
    # Another package's scorer may have one of these names.
    return fields if kind not in ("answer", "diagnosis") or {"outcome", "cluster"} <= facts.keys() else None


def moves_key(condition: str) -> bool:
    return bool({"mirror", "substitute"} & {*condition.split("+")})


def keeps_options(condition: str) -> bool:
    """Whether the condition asked once, with the question's own options and key, in any order."""
    return not (moves_key(condition) or re.search("circular|unknown_option|distractors", condition))


def keeps_photographs(condition: str) -> bool:
    """Whether the condition showed the sample's own photographs. Format 1 didn't record any others."""
    unchanged = r"original|repeat|reorder|circular|unknown_option|distractors_\w+|reasoning"
    return all(re.fullmatch(unchanged, part) for part in condition.split("+"))


def record_fields(sample: TaskState | EvalSample) -> dict[str, Any]:
    """Empty for a sample that has no record yet."""
    stored, is_old = sample.store.get, sample.metadata.get("rexwild") == 1
    fields: dict[str, Any] = {
        name: value
        for name in ("turns", "made_to_conclude", "relation", "drafts", "stage_counts")
        if (value := stored(f"rexwild:{name}"))
    }
    trials = stored("rexwild:trials", sample.metadata.get("trials") if is_old else None)
    if trials is None:
        return fields | (
            {"ratings": read_ratings(sample.messages[-1].text)} if is_old and sample.messages else {}
        )
    replies = list(stored("rexwild:replies") or [None] * len(trials))
    if replies and replies[0]:
        replies[0] = asdict(reply_in(sample.output))
    stem = sample.input if isinstance(sample.input, str) else sample.input[-1].text
    events = sample.events if isinstance(sample, EvalSample) else transcript().events
    targets = (event.sample.target for event in events if isinstance(event, SampleInitEvent))
    return fields | {
        "exchanges": [
            {"trial": {**trial, "photos": (), "stem": stem}, "reply": reply}
            for trial, reply in zip(trials, replies, strict=True)
        ],
        "conditions": stored("rexwild:conditions") or {"original": range(len(trials))},
        "target": next(map("".join, targets), None),
    }


def cluster_names(samples: Sequence[EvalSampleSummary]) -> dict[str, str]:
    """In place of each record number, a name made from the cluster's samples."""
    members: dict[str, list[str]] = defaultdict(list)
    for sample in (sample for sample in samples if sample.metadata["rexwild"] == 1):
        members[sample.metadata["cluster"]].append(str(sample.id))
    return {cluster: digest(sorted(ids))[:16] for cluster, ids in members.items()}


def forget_details(samples: Sequence[EvalSample], names: dict[str, str], with_history: bool) -> None:
    """Record numbers, paths and further columns go. `names` are the whole log's `cluster_names`."""
    for sample in (sample for sample in samples if sample.metadata["rexwild"] == 1):
        facts = {name: value for name, value in sample.metadata.items() if not name.startswith(GROUP_PREFIX)}
        facts |= {**group_entries(groups_in(sample.metadata)), "cluster": names[facts["cluster"]]}
        for name in facts.keys() & {"photographs", "other_photographs"}:
            facts[name] = photo_records(photos_in(facts[name]))
        if "history" in facts and not with_history:
            facts["history"] = []
        sample.metadata = facts
