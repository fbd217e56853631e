"""Whether a task's models are settled while the task is still being made."""

import click


def models_are_settled() -> bool:
    """True when `inspect` was given only our own tasks. Python code can assign models afterwards.

    Then a wrong model or role gets one line of error, and not one for each sample.
    """
    context = click.get_current_context(silent=True)
    tasks = context.params.get("tasks") if context else None
    return bool(tasks) and all(str(task).startswith("rexwild/") for task in tasks or ())
