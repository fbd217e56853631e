"""The `rexwild` command."""

import click

from rexwild_inspect.commands.fetch import fetch
from rexwild_inspect.commands.subset import subset


@click.group(commands=[fetch, subset])
@click.version_option(package_name="rexwild")
def main() -> None:
    """Tools around the rexwild tasks. Run the tasks with `inspect eval rexwild/mcq --model ...`."""
