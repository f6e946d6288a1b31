"""The explorer's chart and drawing."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date
from math import ceil, inf
from typing import Any, NamedTuple
from urllib.parse import urlencode

import networkx as nx
from markupsafe import Markup

from kg.analysis.drawing import picture
from kg.answers import settings
from kg.answers.progress import record_setters
from kg.answers.provenance import Origin
from kg.identity import short
from kg.lexicon.trust import is_published
from kg.rows import Row
from kg.web.render import node_url

_BARS, _YEARS = 20, 7
# Bars look alike once the least is this share of the greatest.
_CLOSE = 0.75
# In per cent of a chart: the width of a mark, and the height that a name needs.
_MARK, _LINE_HEIGHT = 2.5, 8
_ORIGINS, _REPORTERS, _SIBLINGS = 4, 8, 4


class Bar(NamedTuple):
    """`start` and `length` are percentages of the chart's width."""

    row: Row
    name: str
    start: float
    length: float


class Chart(NamedTuple):
    """Bars begin at zero. Values too close for that are marks on the `scale` between them."""

    bars: list[Bar]
    scale: tuple[float, float] | None


def chart(rows: Sequence[Row]) -> Chart:
    drawn = [row for row in rows if row["scaled_value"] is not None][:_BARS]
    values = [row["scaled_value"] for row in drawn]
    low, high = min(values, default=0), max(values, default=0)
    are_close = 0 < _CLOSE * high < low < high
    if not are_close:
        low, high = min(low, 0), max(high, 0)

    def bar(row: Row) -> Bar:
        value, span = row["scaled_value"], high - low or 1
        if are_close:
            start, length = (value - low) / span * (100 - _MARK), _MARK
        else:
            start, length = (min(value, 0) - low) / span * 100, abs(value) / span * 100
        return Bar(row, settings.told_apart(row, drawn), round(start, 2), round(length, 2))

    return Chart(list(map(bar, drawn)), (low, high) if are_close else None)


class Step(NamedTuple):
    """A record, at its place in a box of 100 by 100. Only as many are named as have room."""

    row: Row
    x: float
    y: float
    is_named: bool


class Progress(NamedTuple):
    """`years` are the places and texts of the marks on the axis of time."""

    steps: list[Step]
    points: str
    years: list[tuple[float, int]]


def progress(rows: Sequence[Row]) -> Progress | None:
    dated = [row for row in rows if row["date"] and row["rank"] and not row["role"]]
    records = record_setters(dated)
    if len({row["date"] for row in records}) < 2:
        return None
    start, end = int(records[0]["date"][:4]), int(max(row["date"] for row in dated)[:4]) + 1
    first, last = records[0]["scaled_value"], records[-1]["scaled_value"]
    steps: list[Step] = []
    last_named = -inf
    for row in reversed(records):
        day = date.fromisoformat(f"{row['date']}-01-01"[:10])
        x = 100 * (day.year - start + (day.month - 1) / 12) / (end - start)
        y = 92 - 82 * (row["scaled_value"] - first) / (last - first or 1)
        steps.insert(0, Step(row, round(x, 1), round(y, 1), y - last_named >= _LINE_HEIGHT))
        last_named = y if steps[0].is_named else last_named
    ends = [*(step.x for step in steps[1:]), 100]
    points = " ".join(f"{s.x},{s.y} {to},{s.y}" for s, to in zip(steps, ends, strict=True))
    years = range(start, end, ceil((end - start) / _YEARS))
    marks = [(round(100 * (year - start) / (end - start), 1), year) for year in years]
    return Progress(steps, points, marks)


def neighbourhood(origins: Sequence[Origin], name: str) -> Markup:
    """A name's methods, their origins and those origins' other methods, and who reports most."""
    view: nx.MultiDiGraph[Any] = nx.MultiDiGraph(name="paper-method")

    def method(label: str, origin: Origin) -> str:
        link = f"/method?{urlencode({'name': label})}#origin-{origins.index(origin) + 1}"
        view.add_node(link, kind="method", label=label)
        return link

    def edge(paper: str, title: str | None, target: str, relation: str) -> None:
        view.add_node(node_url(paper), kind="paper", label=title or short(paper))
        view.add_edge(node_url(paper), target, relation=relation, inferred=False)

    for origin in origins[:_ORIGINS]:
        own = method(name, origin)
        if origin.paper:
            for target in (
                own,
                *(method(other, origin) for other in origin.other_names[:_SIBLINGS]),
            ):
                edge(origin.paper, origin.title, target, "introduces")
        reporters = Counter(
            (row["reporting_paper"], row["reporting_paper_title"])
            for row in origin.rows
            if is_published(row)
        )
        for (paper, title), _ in reporters.most_common(_REPORTERS):
            edge(paper, title, own, "evaluates")
    svg = picture(view, "svg", str).decode()
    # Graphviz has escaped every label and link. Its titles are its own names for the nodes.
    return Markup(re.sub("<title>.*?</title>", "", svg[svg.index("<svg") :]))
