"""Make a folder whole or not at all."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rexwild_inspect.errors import InputError


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """Yields a draft, which takes the folder's place once it is filled."""
    try:
        if folder.exists() and any(folder.iterdir()):
            raise InputError(f"{folder} is not empty. Name a new folder.")
        folder.absolute().parent.mkdir(parents=True, exist_ok=True)
        scratch = tempfile.TemporaryDirectory(dir=folder.absolute().parent)
    except OSError as error:
        raise InputError(f"{folder} can't be made: {error.strerror}. Name another folder.") from None
    with scratch:
        draft = Path(scratch.name, "draft")
        # It will hold keys and photographs.
        draft.mkdir(mode=0o700)
        yield draft
        if folder.exists():
            # It may be the working folder, which can't be replaced.
            for entry in draft.iterdir():
                entry.rename(folder / entry.name)
        else:
            draft.rename(folder)
