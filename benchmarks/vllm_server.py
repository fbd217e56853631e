"""A stress run on a vLLM server, beside a stock task that sends the same trials with the text first.

Start the server with `rexwild serve MODEL`, and VLLM_SERVER_DEV_MODE=1 so that its caches can be emptied.
Usage: VLLM_BASE_URL=http://127.0.0.1:8000/v1 python benchmarks/vllm_server.py MODEL [PHOTOGRAPHS]
"""

import os
import sys
import tempfile
from pathlib import Path

import requests
from inspect_ai.log import read_eval_log_samples

from harness import STOCK
from measuring import data_folder, measure, pad_questions
from stock_tasks import write_trials


def timed(folder, task, *arguments):
    for cache in "prefix", "mm", "encoder":
        address = f"{os.environ['VLLM_BASE_URL'].removesuffix('/v1')}/reset_{cache}_cache"
        requests.post(address, timeout=60).raise_for_status()
    # The same short cap for both: with the text first, a small model writes captions instead of answers.
    settings = [
        "--model",
        f"vllm/{sys.argv[1]}",
        "--temperature",
        0,
        "--max-tokens",
        8,
        "--attempt-timeout",
        3000,
    ]
    cost = measure(folder, "inspect", "eval", task, *arguments, *settings)
    calls = [e for sample in read_eval_log_samples(cost.log) for e in sample.events if e.event == "model"]
    used = [e.output.usage for e in calls if any(part.type == "image" for part in e.input[-1].content)]
    cached = sum(usage.input_tokens_cache_read or 0 for usage in used)
    share = cached / (cached + sum(usage.input_tokens for usage in used))
    print(f"{task}: {cost.wall:.1f} s, {len(calls)} calls", flush=True)
    print(f"  {share:.0%} of image-bearing prompts' tokens came from the cache", flush=True)
    return cost


with tempfile.TemporaryDirectory() as scratch:
    folder = Path(scratch)
    questions = pad_questions(data_folder(), folder, int(sys.argv[2]) if sys.argv[2:] else 6)
    ours = timed(folder, "rexwild/stress", *(f"-T{name}={value}" for name, value in questions.items()))
    write_trials(ours.log, folder / "trials.jsonl")
    stock = timed(folder, f"{STOCK}@stock_trials", "-T", f"trials={folder / 'trials.jsonl'}")
    print(f"speed-up {stock.wall / ours.wall:.2f}x")
