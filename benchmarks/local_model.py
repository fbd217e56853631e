"""Time hf-vision against plain generation.

Runs a task through Inspect, then replays every model call in its log through `plain_generate`.
Both times include loading the weights; only hf-vision's includes Inspect's own work. The weights are
loaded once beforehand, so that neither side pays for their download or for importing Transformers.

    REXWILD_TEST_DATA=DIR python benchmarks/local_model.py mcq
"""

import argparse
import json
import os
import re
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from inspect_ai import eval as run
from inspect_ai.event import ModelEvent
from inspect_ai.log import read_eval_log

from measuring import instant_model, pad_questions
from plain_generate import Plain
from rexwild import read_answer


def patient_or_grader(request: Any) -> str:
    if request.body["model"] == "patient":
        return "It itches, and it has grown since last summer."
    # A run without diagnoses is an error, so any word of the conclusion is taken for one.
    if conclusion := re.search(r"(?m)^Reply: (.*)", request.text):
        return json.dumps(re.findall(r"(?<= )\w{3,}(?= )", conclusion[1])[:1])
    return "different"


def interviews(data: Path, scratch: Path, photographs: int) -> dict[str, Any]:
    """Ten questions and a conclusion, of up to 32 tokens each, with a scripted patient and grader."""
    instant_model(patient_or_grader)
    os.environ["INSPECT_CACHE_DIR"] = str(scratch / "cache")
    return {
        "tasks": "rexwild/interview",
        "task_args": {"dataset": str(data / "pad-ufes-20/sample_rows.csv"), "max_turns": 10},
        "model_roles": {role: f"openai-api/fake/{role}" for role in ("patient", "grader")},
        "max_tokens": 32,
        "limit": photographs,
    }


# Arguments for Inspect's `eval`, from the data folder, a scratch folder and a count of photographs.
WORKLOADS: dict[str, Callable[[Path, Path, int], dict[str, Any]]] = {
    "mcq": lambda *inputs: {"tasks": "rexwild/mcq", "task_args": pad_questions(*inputs)},
    "stress": lambda *inputs: {"tasks": "rexwild/stress", "task_args": pad_questions(*inputs)},
    "interview": interviews,
}


@contextmanager
def timed(label: str, seconds: dict[str, tuple[float, float]]) -> Iterator[None]:
    if on_gpu := torch.cuda.is_available():
        torch.cuda.reset_peak_memory_stats()
    held, wall, cpu = torch.cuda.memory_allocated(), time.perf_counter(), time.process_time()
    yield
    wall, cpu = seconds[label] = time.perf_counter() - wall, time.process_time() - cpu
    print(f"{label:<10} {wall:7.1f} s ({cpu:.1f} s of CPU)", flush=True)
    if on_gpu:
        print(
            f"{'':<10} {(torch.cuda.max_memory_allocated() - held) / 1e9:7.1f} GB of GPU memory at the peak"
        )


def calls_in(location: str, model: str) -> list[ModelEvent]:
    log = read_eval_log(location, resolve_attachments=True)
    if log.status != "success":
        errors = filter(None, [log.error, *(sample.error for sample in log.samples or [])])
        sys.exit(f"The run failed: {[error.message for error in errors]}")
    events = [event for sample in log.samples or [] for event in sample.events]
    # A reply from Inspect's cache cost hf-vision nothing, so plain generation isn't charged for it.
    return [e for e in events if isinstance(e, ModelEvent) and e.model == model and e.cache != "read"]


def answer(call: ModelEvent, reply: str) -> object:
    """The option that a reply chose, or, where it chose none, the reply itself."""
    options = re.findall(r"(?m)^\[[A-Z]\] (.*)$", call.input[-1].text)
    index = read_answer(reply, options).index if options else None
    return reply if index is None else index


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("workload", choices=WORKLOADS)
    parser.add_argument("--model", default="HuggingFaceTB/SmolVLM-256M-Instruct")
    parser.add_argument("--dtype", help="default: hf-vision's choice for this machine")
    parser.add_argument("--photographs", type=int, default=6)
    parser.add_argument("--max-tokens", type=int, help="a model with random weights always uses them all")
    args = parser.parse_args()
    if not (data := os.environ.get("REXWILD_TEST_DATA")):
        parser.error("set REXWILD_TEST_DATA to the folder that holds pad-ufes-20/")

    model = f"hf-vision/{args.model}"
    seconds: dict[str, tuple[float, float]] = {}
    Plain(args.model, None, "auto", "auto")
    with tempfile.TemporaryDirectory() as scratch:
        workload = WORKLOADS[args.workload](Path(data).resolve(), Path(scratch), args.photographs)
        if args.max_tokens:
            workload["max_tokens"] = args.max_tokens
        with timed("hf-vision", seconds):
            [log] = run(
                **workload, model=model, model_args={"dtype": args.dtype}, log_dir=scratch, display="none"
            )
        calls = calls_in(log.location, model)

    used = calls[0].output.metadata or {}
    with timed("plain", seconds):
        plain = Plain(args.model, used["revision"], used["device"], used["dtype"])
        replies = [(call, plain.reply(call.input, call.config)) for call in calls]

    same_replies = sum(call.output.completion == reply for call, reply in replies)
    same_answers = sum(answer(call, call.output.completion) == answer(call, reply) for call, reply in replies)
    print(f"{len(calls)} calls, {used['dtype']} on {used['device']}")
    tokens = sum(call.output.usage.output_tokens for call in calls)
    print(f"reply length  {tokens / len(calls):.0f} tokens on average")
    wall, cpu = (theirs / ours for theirs, ours in zip(seconds["plain"], seconds["hf-vision"], strict=True))
    print(f"speed-up      {wall:.2f}x ({cpu:.2f}x in CPU time)")
    print(f"same answers  {same_answers / len(calls):.1%}")
    print(f"same replies  {same_replies / len(calls):.1%}")


if __name__ == "__main__":
    main()
