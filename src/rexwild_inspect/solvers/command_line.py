"""Whether a task is being made by the `inspect` command, for our tasks alone."""

import click


def only_our_tasks() -> bool:
    """Then the process is ours, and its models are settled: Python code could assign them afterwards."""
    context = click.get_current_context(silent=True)
    tasks = context.params.get("tasks") if context else None
    return bool(tasks) and all(str(task).startswith("rexwild/") for task in tasks or ())
