"""Time every task and command, at 10 items, the usual size and ten times that, against an instant model.

Usage: python benchmarks/scaling.py [--sizes ten usual tenfold] [--only NAME ...] [--skip-python]

Every run has a process of its own and empty caches. A row gives the command line's cost, then Python's.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from inspect_ai.log import read_eval_log

from measuring import MODEL, instant_model, measure

# isort: split
# `measuring` puts the tests' modules on the path.
import invented
from rexwild_inspect.study.database import Study
from servers import Files

QUESTIONS, CASES = (invented.questions, 950), (invented.cases, 376)
TASKS = {
    "mcq": QUESTIONS,
    "visual_required": QUESTIONS,
    "profile": QUESTIONS,
    "image_only": CASES,
    "interview": CASES,
    "judge_check": (invented.pairs, 356),
    "author": (invented.photographs, 100),
    "stress": QUESTIONS,
}
ROLES = {role: f"openai-api/fake/{role}" for role in ("patient", "grader")}
SIZES = {"ten": lambda usual: 10, "usual": lambda usual: usual, "tenfold": lambda usual: 10 * usual}


def afresh(folder, *command):
    for cache in "cache", "inspect-cache":
        shutil.rmtree(folder / cache, ignore_errors=True)
    return measure(folder, *command)


def show(name, count, *costs):
    print(f"{name:16}{count:6}", *costs, sep=" | ", flush=True)


def run_task(folder, name, dataset, count, skip_python):
    roles = ROLES if TASKS[name] is CASES else {}
    flags = [f"--model-role={role}={model}" for role, model in roles.items()]
    script = (
        "import inspect_ai, rexwild;"
        f"inspect_ai.eval(rexwild.{name}({dataset!r}), model={MODEL!r}, model_roles={roles!r})"
    )
    by_command = afresh(
        folder, "inspect", "eval", f"rexwild/{name}", "-T", f"dataset={dataset}", "--model", MODEL, *flags
    )
    log, costs = read_eval_log(by_command.log, header_only=True), [by_command]
    assert log.status == "success" and log.results.completed_samples == count, log.error
    if not skip_python:
        costs.append(afresh(folder, "python", "-c", script))
        assert str(read_eval_log(costs[1].log, header_only=True).results.scores) == str(log.results.scores)
    show(name, count, *costs)
    return by_command.log


def run_commands(folder, name, dataset, count, log):
    """Those that take this task's data or log."""

    def timed(label, *arguments):
        show(label, count, afresh(folder, "rexwild", *arguments))

    if name == "mcq":
        timed("check", "check", dataset)
        timed("estimate stress", "estimate", "stress", "-T", f"dataset={dataset}")
        home = Path(dataset).parent
        with Files(
            {file.relative_to(home).as_posix(): file.read_bytes() for file in home.rglob("*.*")}
        ) as web:
            timed("fetch", "fetch", f"{web.url}/questions.csv")
        timed("study create", "study", "create", folder / "study", "--task", "mcq", "--dataset", dataset)
        timed("study invite", "study", "invite", folder / "study", "A")
        study = Study(folder / "study")
        for item in study.items:
            study.save_answer(study.participants()[0], item, {"option": 0})
        timed("study export", "study", "export", folder / "study")
    if name == "visual_required":
        timed("subset", "subset", log, "--output", folder / "subset.txt")
    if name == "author":
        timed("export", "export", log, folder / "benchmark")
    if name in ("mcq", "stress", "interview"):
        page = afresh(folder, "rexwild", "report", log, "--output", folder / "report")
        tables = afresh(folder, "python", "-c", f"import rexwild; rexwild.report_tables({str(log)!r})")
        show(f"report {name}", count, page, tables)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=SIZES)
    parser.add_argument("--only", nargs="+", choices=TASKS, default=TASKS)
    parser.add_argument("--skip-python", action="store_true", help="run tasks by the command alone")
    chosen = parser.parse_args()
    with instant_model(invented.reply):
        for size in chosen.sizes:
            for name in chosen.only:
                with tempfile.TemporaryDirectory() as scratch:
                    folder, (invent, usual) = Path(scratch), TASKS[name]
                    count = SIZES[size](usual)
                    dataset = invent(folder / "set", count)
                    log = run_task(folder, name, dataset, count, chosen.skip_python)
                    run_commands(folder, name, dataset, count, log)
    with tempfile.TemporaryDirectory() as scratch:
        for arguments in "--help", "config gpt-5", "serve --dry-run":
            show(arguments, 0, measure(Path(scratch), "rexwild", *arguments.split()))


if __name__ == "__main__":
    main()
