"""The error for input that the user can mend."""

from collections.abc import Sequence

from click import ClickException


class InputError(ClickException):
    """Bad input. The message names the file, the row and the mend.

    Both `inspect` and `rexwild` are Click commands, so they print it without a traceback. Were it a
    `ValueError`, `inspect score` would replace its message with one about a missing scorer.
    """


def raise_all(heading: str, problems: Sequence[str]) -> None:
    """Report every problem at once, so that one round of edits mends them."""
    if len(problems) == 1:
        raise InputError(problems[0])
    if problems:
        raise InputError("\n".join([f"{heading} ({len(problems)} problems):", *problems]))
