"""Printing to a terminal of any encoding."""

import io
import sys


def escape_unprintable() -> None:
    """A terminal that lacks a character must not end a command whose work is done."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
