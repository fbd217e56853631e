"""Everything that a report is made from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from rexwild_inspect.records.run import Run
from rexwild_inspect.report.boards import Board, boards_of
from rexwild_inspect.report.outcomes import failures
from rexwild_inspect.report.tables import Table, all_tables


@dataclass(frozen=True)
class Results:
    boards: Sequence[Board]
    tables: Mapping[str, Table]

    @classmethod
    def of(cls, runs: Sequence[Run], places: Sequence[str] = ()) -> Self:
        """`places` are the logs as the user named them, for the commands that open their failures."""
        boards = boards_of(runs)
        tables = all_tables(boards, runs) | {"failures": list(failures(boards, places))}
        return cls(boards, {name: rows for name, rows in tables.items() if rows})

    @property
    def models(self) -> dict[str, Run]:
        """Each model with a finished run, by label, in the order of the first board that ranks it."""
        found: dict[str, Run] = {}
        for board in sorted(self.boards, key=lambda board: "perturb" in board.marks):
            found |= {label: run for label, run in board.finished.items() if label not in found}
        return found

    def rows(self, table: str, board: Board) -> Table:
        return [row for row in self.tables.get(table, ()) if row["board"] == board.name]

    def by_model(self, table: str, board: Board) -> dict[str, dict[str, Any]]:
        """For a table with one row a run: those of the board's finished runs, by label."""
        return {row["run"]: row for row in self.rows(table, board) if row["run"] in board.finished}

    def headlines(self, board: Board) -> dict[str, dict[str, Any]]:
        """The rows that give its finished runs' accuracy, whatever the task."""
        return (
            self.by_model("accuracy", board)
            | self.by_model("diagnosis", board)
            | self.by_model("triage", board)
        )
