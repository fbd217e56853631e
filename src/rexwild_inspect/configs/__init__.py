"""The paper's runs, as files for `inspect eval --run-config`."""

from pathlib import Path

FOLDER = Path(__file__).parent


def config_paths() -> dict[str, Path]:
    return {path.stem: path for path in sorted(FOLDER.glob("*.yaml"))}
