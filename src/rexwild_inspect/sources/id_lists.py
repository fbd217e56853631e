"""A file that lists questions by id: ours, or those in the table's own `id` column."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from rexwild_inspect.errors import InputError, raise_all
from rexwild_inspect.questions.question import Question, QuestionSet
from rexwild_inspect.sources.question_table import ID_COLUMNS
from rexwild_inspect.sources.tables import RowError, column_name, read_table
from rexwild_inspect.text_files import read_text

_SELECTED_BY = "selected on the blind answers of:"


@dataclass(frozen=True)
class IdList:
    ids: frozenset[str]
    selected_by: tuple[str, ...] = ()


class QuestionIndex:
    def __init__(self, data: QuestionSet) -> None:
        self._name = data.name
        self._found: dict[str, list[Question]] = {}
        for question in data.questions:
            for name in {question.id, question.attribution.get("id", "").casefold()} - {""}:
                self._found.setdefault(name, []).append(question)

    def named(self, name: str) -> list[Question]:
        # A sample's id may carry a suffix after its question's.
        key = re.sub(r"^(q[0-9a-f]{12})-[0-9a-f]{6}$", r"\1", name.casefold())
        if key not in self._found:
            raise RowError(f'{self._name} has no question with the id "{name}"')
        return self._found[key]


def read_id_list(name: str, data: QuestionSet) -> IdList:
    """An id a line, with `#` comments; or a table with an id column."""
    path = Path(name).expanduser()
    lines = (
        [] if path.suffix.lower() in (".xlsx", ".parquet", ".json", ".jsonl") else read_text(path).split("\n")
    )
    # A spreadsheet that saves the list again adds quotes and separators.
    lines = [line.strip(' \t,;"') for line in lines]
    headed = any(
        column_name(cell) in ID_COLUMNS for line in lines[:50] for cell in re.split(r"[,;\t|]", line)
    )
    if lines and not headed:
        entries = [(f"{name}, line {n}", line.partition("#")[0].strip()) for n, line in enumerate(lines, 1)]
    else:
        table = read_table({name: path}, lambda columns: any(column in columns for column in ID_COLUMNS))
        entries = [(row.place, row.text(*ID_COLUMNS)) for row in table.rows]
    index, ids, problems = QuestionIndex(data), set[str](), []
    for place, entry in entries:
        try:
            ids.update(q.id for q in index.named(entry)) if entry and entry[0] != "#" else None
        except RowError as fault:
            problems.append(f"{place}: {fault}.")
    raise_all(f"{name} doesn't fit these questions", problems)
    if not ids:
        raise InputError(f"{name} lists no ids. Give one a line, or a column named question_id.")
    models = (line.partition(_SELECTED_BY)[2].strip() for line in lines if _SELECTED_BY in line)
    return IdList(frozenset(ids), tuple(models))


def id_list_text(ids: Iterable[str], selected_by: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in [*(f"# {_SELECTED_BY} {model}" for model in selected_by), *ids])
