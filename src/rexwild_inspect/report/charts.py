"""Charts as SVG. Colours are Okabe and Ito's, for colour-blind readers, and each series has a shape too."""

import io
import textwrap
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_SHAPES = "osD^vPX*"
_GREY = "#666666"
_STYLE: dict[Any, Any] = {
    # A dollar sign in a model's name is not mathematics.
    "text.parse_math": False,
    "font.size": 9.5,
    # Text stays text, so that the viewer's fonts draw scripts that matplotlib's own lacks.
    "svg.fonttype": "none",
    "svg.hashsalt": "rexwild",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}


class Point(NamedTuple):
    row: str
    series: str
    value: float
    lower: float
    upper: float


@contextmanager
def _chart(height: float, svg: io.StringIO) -> Iterator[Axes]:
    """The file grows to hold whatever lies outside the axes, so labels never have to share room."""
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(5.2, height))
        axes = figure.add_axes((0, 0, 1, 1))
        yield axes
        figure.savefig(svg, format="svg", bbox_inches="tight", metadata={"Date": None, "Creator": None})


def _name_rows(axes: Axes, rows: Sequence[str]) -> None:
    axes.set_yticks(range(len(rows)), [textwrap.fill(row, 30, max_lines=2, placeholder="…") for row in rows])
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0, pad=8)


def _legend(axes: Axes) -> None:
    handles, labels = axes.get_legend_handles_labels()
    wrapped = [textwrap.fill(label.strip(), 80) for label in labels]
    columns = max(1, min(4, 64 // (max(map(len, labels), default=0) + 4)))
    if handles:
        axes.legend(
            handles, wrapped, loc="lower left", bbox_to_anchor=(0, 1), ncols=columns, borderaxespad=0.2
        )


def intervals(
    points: Sequence[Point], title: str, marks: Mapping[str, float], mark_name: str = "Chance"
) -> str:
    """A dot and its interval for each series in each row. Without `marks`, the values are changes."""
    rows, series = (
        list(dict.fromkeys(names)) for names in zip(*((p.row, p.series) for p in points), strict=True)
    )
    in_row = {row: [p.series for p in points if p.row == row] for row in rows}
    svg, most = io.StringIO(), max(map(len, in_row.values()))
    with _chart(len(rows) * max(0.36, 0.13 * most + 0.14), svg) as axes:
        for number, name in enumerate(series):
            own = [p for p in points if p.series == name]
            places = [
                rows.index(p.row) + 0.8 * ((in_row[p.row].index(name) + 0.5) / len(in_row[p.row]) - 0.5)
                for p in own
            ]
            is_published = name.startswith("Published")
            colour = _GREY if is_published else _COLOURS[number % len(_COLOURS)]
            axes.hlines(places, [p.lower for p in own], [p.upper for p in own], color=colour, linewidth=1.4)
            style: dict[str, Any] = {
                "color": colour,
                "markerfacecolor": "white" if is_published else colour,
                "markersize": 5.5,
            }
            # Matplotlib leaves out of the legend any label that starts with an underscore.
            axes.plot(
                [p.value for p in own],
                places,
                _SHAPES[number % len(_SHAPES)],
                label=f" {name}",
                clip_on=False,
                **style,
            )
        for place in range(0, len(rows), 2):
            axes.axhspan(place - 0.5, place + 0.5, color="#f3f3f3", linewidth=0, zorder=0)
        if marks:
            starts = [rows.index(row) - 0.5 for row in marks]
            axes.vlines(
                list(marks.values()),
                starts,
                [s + 1 for s in starts],
                _GREY,
                "dashed",
                label=mark_name,
                linewidth=1,
            )
            axes.set_xlim(0, 1)
        else:
            axes.axvline(0, color=_GREY, linewidth=1)
        axes.xaxis.set_major_formatter(PercentFormatter(1, symbol="%" if marks else ""))
        axes.set_xlabel(title)
        _name_rows(axes, rows)
        _legend(axes)
    return svg.getvalue()


def stacked(rows: Sequence[str], parts: Mapping[str, Sequence[float]], title: str) -> str:
    svg, starts = io.StringIO(), [0.0] * len(rows)
    with _chart(0.4 * len(rows), svg) as axes:
        for colour, (name, shares) in zip(("#56B4E9", "#d9d9d9", "#E69F00"), parts.items(), strict=True):
            bars = axes.barh(
                range(len(rows)), shares, 0.7, starts, color=colour, edgecolor="white", label=name
            )
            axes.bar_label(bars, [f"{share:.0%}" * (share >= 0.07) for share in shares], label_type="center")
            starts = [start + share for start, share in zip(starts, shares, strict=True)]
        axes.set(xlim=(0, 1), xlabel=title)
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        _name_rows(axes, rows)
        _legend(axes)
    return svg.getvalue()


def two_axes(points: Mapping[str, tuple[float, float]], across: str, up: str) -> str:
    """Names are in the legend, where points that coincide can't make them overlap."""
    svg = io.StringIO()
    with _chart(4, svg) as axes:
        for number, (name, point) in enumerate(points.items()):
            colour = _COLOURS[number % len(_COLOURS)]
            axes.plot(
                *point,
                _SHAPES[number % len(_SHAPES)],
                color=colour,
                markersize=9,
                label=f" {name}",
                clip_on=False,
            )
        axes.set(xlim=(0, 1), ylim=(0, 1), xlabel=across, ylabel=up)
        axes.grid(color="#e5e5e5")
        _legend(axes)
    return svg.getvalue()
