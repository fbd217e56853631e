"""`rexwild report`."""

from pathlib import Path

import click


@click.command()
@click.argument("logs", nargs=-1, required=True)
@click.option(
    "-o", "--output", type=click.Path(file_okay=False, path_type=Path), default="report", show_default=True
)
@click.option(
    "--photographs", is_flag=True, help="Show photographs of the questions that every model missed."
)
def report(logs: tuple[str, ...], output: Path, photographs: bool) -> None:
    """Compare runs: print a leaderboard, and write a page, its figures and its tables.

    LOGS are logs of any rexwild tasks, or folders of them.
    """
    from rexwild_inspect.report.boards import boards_of
    from rexwild_inspect.report.output import leaderboard, write_report
    from rexwild_inspect.report.runs import read_runs
    from rexwild_inspect.report.tables import all_tables

    runs = read_runs(logs)
    boards = boards_of(runs)
    tables = all_tables(boards, runs)
    page = write_report(output, boards, tables, photographs)
    click.echo("\n".join([*leaderboard(boards, tables), f"Open {page}"]))
