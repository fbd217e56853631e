"""What the harness itself costs: our tasks beside stock Inspect tasks, against an instant model.

Usage: python benchmarks/harness.py [WORKLOAD ...]
"""

import os
import sys
import tempfile
from pathlib import Path

from inspect_ai.log import read_eval_log

from measuring import MODEL, instant_model, measure, real_questions
from stock_tasks import write_trials

STOCK = os.path.relpath(Path(__file__).parent / "stock_tasks.py")


def compare(stock, ours):
    print(f"  stock    {stock}\n  rexwild  {ours}")
    print(f"  rexwild / stock: CPU {ours.cpu / stock.cpu:.2f}, log {ours.log_mb / stock.log_mb:.2f}")


def accuracy(cost):
    log = read_eval_log(cost.log, header_only=True)
    assert log.status == "success", log.error
    return log.results.scores[0].metrics["accuracy"].value


def mcq_pair(folder, table):
    stock = measure(folder, "inspect", "eval", f"{STOCK}@stock_mcq", "-T", f"table={table}", "--model", MODEL)
    arguments = ["inspect", "eval", "rexwild/mcq", "-T", f"dataset={table}", "--model", MODEL]
    first = measure(folder, *arguments, "-T", "shuffle=false")
    assert abs(accuracy(first) - accuracy(stock)) < 0.002
    print(f"  rexwild, with an empty cache and no shuffle  {first}")
    compare(stock, measure(folder, *arguments))


def mcq(folder):
    mcq_pair(folder, real_questions(folder, 950, (750, 600), 90))


def large_photographs(folder):
    mcq_pair(folder, real_questions(folder, 200, (4000, 3000), 93))


def stress(folder):
    table = real_questions(folder, 950, (750, 600), 90)
    ours = measure(folder, "inspect", "eval", "rexwild/stress", "-T", f"dataset={table}", "--model", MODEL)
    trials = folder / "trials.jsonl"
    write_trials(ours.log, trials)
    compare(
        measure(
            folder, "inspect", "eval", f"{STOCK}@stock_trials", "-T", f"trials={trials}", "--model", MODEL
        ),
        ours,
    )


WORKLOADS = {"mcq": mcq, "stress": stress, "large_photographs": large_photographs}

if __name__ == "__main__":
    with instant_model(lambda request: "ANSWER: A"):
        for name in sys.argv[1:] or WORKLOADS:
            print(name, end=": ")
            with tempfile.TemporaryDirectory() as scratch:
                WORKLOADS[name](Path(scratch))
