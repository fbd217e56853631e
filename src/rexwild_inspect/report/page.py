"""Lay the tables and charts out as one self-contained page."""

import base64
import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any

from jinja2 import Environment

from rexwild_inspect.report.boards import Board
from rexwild_inspect.report.drawn import CHARTS
from rexwild_inspect.report.tables import Table

_FIELD = re.compile(r"\{([^:}]+)(?::([^}]+))?\}")
_EMPTY = "–"


def _resource(name: str) -> str:
    return files("rexwild_inspect.report").joinpath(name).read_text(encoding="utf-8")


def _formatted(value: Any, form: str | None) -> str:
    if form == "%":
        return f"{value:.1%}"
    if form == "+":
        return f"{100 * value:+z.1f}".replace("-", "−")
    if form == "p":
        return "< 0.001" if value < 0.001 else f"{value:.3f}"
    return format(value, form or "")


def _cell(pattern: str, row: Mapping[str, Any]) -> str:
    if any(row.get(name) is None for name, _ in _FIELD.findall(pattern)):
        return _EMPTY
    return _FIELD.sub(lambda found: _formatted(row[found[1]], found[2]), pattern)


@dataclass
class Page:
    photos: Mapping[tuple[str, str], Sequence[str]]
    """Data URIs by board and question."""
    charts: dict[str, str] = field(default_factory=dict)
    """Filled while the page is made: each chart's SVG by its file's name."""

    def html(self, boards: Sequence[Board], tables: Mapping[str, Table]) -> str:
        parts = []
        for number, board in enumerate(boards, 1):
            own = {name: [row for row in rows if row["board"] == board.name] for name, rows in tables.items()}
            warnings = [
                f"{label} has {run.scored} of its samples. It is left out of rankings and comparisons."
                for label, run in board.runs.items()
                if not run.finished
            ]
            warnings += [
                f"{row['run']}: {row['unscored']} cases have no verdict, which can bias its accuracy upward."
                for row in own.get("diagnosis", ())
                if row["unscored"]
            ]
            sections = self._sections(f"{number}-{board.first.task}", {**own, "profile": []})
            parts.append({"title": board.name, "warnings": warnings, "sections": sections})
        for name in "clinicians", "label_agreement":
            for title in dict.fromkeys(row["board"] for row in tables.get(name, ())):
                own = {name: [row for row in tables[name] if row["board"] == title]}
                parts.append({"title": title, "sections": self._sections(str(len(parts) + 1), own)})
        # Profiles are for comparing question sets, so they share one chart.
        if profiles := self._sections("all", {"profile": tables.get("profile", [])}):
            parts.append({"title": "Question sets", "sections": profiles})
        return (
            Environment(autoescape=True, trim_blocks=True)
            .from_string(_resource("page.html"))
            .render(parts=parts)
        )

    def _sections(self, prefix: str, tables: Mapping[str, Table]) -> list[dict[str, Any]]:
        sections = []
        for name, section in tomllib.loads(_resource("sections.toml")).items():
            if not (rows := tables.get(name)):
                continue
            columns = [
                c for c in section.pop("columns", ()) if any(_cell(c[1], row) != _EMPTY for row in rows)
            ]
            section["columns"] = [
                {
                    "heading": heading,
                    "is_number": not any(
                        isinstance(row.get(_FIELD.findall(pattern)[0][0]), str) for row in rows
                    ),
                }
                for heading, pattern in columns
            ]
            section["rows"] = [
                {
                    "cells": [_cell(pattern, row) for _, pattern in columns],
                    "photos": self.photos.get((row["board"], row.get("question_id", ""))),
                }
                for row in rows
            ]
            section["paragraph"] = rows[0].get("methods")
            if name in CHARTS and (svg := CHARTS[name](tables)):
                self.charts[f"{prefix}-{name}.svg"] = svg
                section["chart"] = f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
            sections.append(section)
        return sections
