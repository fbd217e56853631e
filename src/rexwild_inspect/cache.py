"""The user's cache folder, which several threads and runs may share."""

import hashlib
import json
import os
import uuid
from collections.abc import Callable
from pathlib import Path


def digest(*parts: object) -> str:
    """A hash of JSON values that is the same on every machine."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("REXWILD_CACHE") or user_cache_path("rexwild")).expanduser().absolute()


def write_whole(path: Path, content: bytes) -> None:
    """Write so that no reader, and no later run, ever finds half a file."""
    # The cache holds patients' photographs.
    cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def made_once(name: str, make: Callable[[], bytes]) -> Path:
    """The cached file of this name. One caller makes it, while any others wait."""
    path = cache_folder() / name
    if not path.exists():
        from filelock import FileLock

        cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(cache_folder() / "locks" / digest(name)):
            if not path.exists():
                write_whole(path, make())
    return path
