"""Read a text file that a user names, and check the names that users give."""

import os
from pathlib import Path

from rexwild_inspect.errors import InputError

MAX_BYTES = 500_000_000


def check_name(name: str | Path) -> None:
    """Under a locale that isn't UTF-8, a name with accents can't be opened, or can't be logged."""
    try:
        os.fsencode(name)
        str(name).encode()
    except UnicodeEncodeError:
        raise InputError(
            f"The name {str(name)!a} doesn't fit this system's encoding. Set PYTHONUTF8=1, or change it."
        ) from None


def read_text(path: Path, name: str | None = None) -> str:
    """UTF-8, with or without a byte-order mark."""
    path, name = path.expanduser(), name or str(path)
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{name} is over {MAX_BYTES // 10**6} MB. Split it, or save a table as Parquet.")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"{name} can't be read: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f'{name}, line {line}: the text is not UTF-8. Save it as UTF-8 (in Excel, "CSV UTF-8" or .xlsx).'
        ) from None
