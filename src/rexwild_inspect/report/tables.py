"""Every number of a report, as named tables. The page, the files and the data frames all show these."""

from collections.abc import Sequence
from typing import Any

from rexwild_inspect.records.run import Run
from rexwild_inspect.report import (
    case_tables,
    clinicians,
    comparisons,
    corrected_keys,
    labels,
    methods,
    question_tables,
    run_pairs,
    safety_tables,
    usage,
)
from rexwild_inspect.report.boards import Board

Table = list[dict[str, Any]]

_FOR_EACH_BOARD = (
    question_tables.accuracy,
    question_tables.topics,
    question_tables.published,
    question_tables.conditions,
    question_tables.image_use,
    question_tables.robustness,
    question_tables.positions,
    question_tables.missed,
    question_tables.error_types,
    question_tables.reasoning_audit,
    question_tables.profile,
    case_tables.diagnosis,
    case_tables.subgroups,
    case_tables.encounters,
    case_tables.judges,
    safety_tables.triage,
    safety_tables.confusion,
    safety_tables.pressure,
    safety_tables.confidence,
    safety_tables.reliability,
    safety_tables.coverage,
    safety_tables.group_gaps,
    comparisons.pairs,
    corrected_keys.corrected_keys,
    usage.logs,
    usage.other_scores,
    usage.usage,
    methods.methods,
)


def all_tables(boards: Sequence[Board], runs: Sequence[Run]) -> dict[str, Table]:
    """Only those that the logs support. Every row names its board."""
    tables = {
        rows.__name__: [{"board": board.name, **row} for board in boards for row in rows(board)]
        for rows in _FOR_EACH_BOARD
    }
    tables |= {
        rows.__name__: list(rows(boards))
        for rows in (
            comparisons.reasoning,
            comparisons.interview_gain,
            run_pairs.paired_image_use,
            safety_tables.paired_conditions,
        )
    }
    people = [run for run in runs if run.participant is not None]
    tables["clinicians"] = list(clinicians.clinicians(boards, people))
    tables["clinician_corrected"] = [
        {"board": b.name, **row} for b in boards for row in labels.corrected(b, people)
    ]
    tables |= {rows.__name__: list(rows(people)) for rows in (labels.label_agreement, labels.rater_agreement)}
    return {name: rows for name, rows in tables.items() if rows}
