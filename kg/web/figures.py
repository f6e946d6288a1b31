"""The explorer's chart and drawing."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date
from itertools import pairwise
from typing import Any, NamedTuple
from urllib.parse import urlencode

import networkx as nx
from markupsafe import Markup

from kg.analysis.drawing import picture
from kg.answers import settings
from kg.answers.progress import record_setters
from kg.answers.provenance import Origin
from kg.identity import short
from kg.rows import Row
from kg.web.render import node_url

_BARS = 20
_ORIGINS, _REPORTERS, _SIBLINGS = 4, 8, 4


class Bar(NamedTuple):
    """`start` and `length` are percentages of the chart's width. Every bar begins at zero."""

    row: Row
    name: str
    start: float
    length: float


def bars(rows: Sequence[Row]) -> list[Bar]:
    drawn = [row for row in rows if row["scaled_value"] is not None][:_BARS]
    values = [0, *(row["scaled_value"] for row in drawn)]
    low, span = min(values), max(values) - min(values) or 1
    return [
        Bar(
            row,
            settings.told_apart(row, drawn),
            round((min(row["scaled_value"], 0) - low) / span * 100, 2),
            round(abs(row["scaled_value"]) / span * 100, 2),
        )
        for row in drawn
    ]


class Progress(NamedTuple):
    """The rows that set a record, and the points of a line through them in a box of 100 by 100."""

    records: list[Row]
    points: str
    until: str


def progress(rows: Sequence[Row]) -> Progress | None:
    dated = [row for row in rows if row["date"] and row["rank"] and not row["role"]]
    records = record_setters(dated)
    if len({row["date"] for row in records}) < 2:
        return None
    until = max(row["date"] for row in dated)
    days = [
        date.fromisoformat(f"{day}-01-01"[:10]).toordinal()
        for day in (*(r["date"] for r in records), until)
    ]
    xs = [100 * (day - days[0]) / (days[-1] - days[0] or 1) for day in days]
    first, last = records[0]["scaled_value"], records[-1]["scaled_value"]
    ys = [95 - 90 * (row["scaled_value"] - first) / (last - first or 1) for row in records]
    points = " ".join(
        f"{a:.1f},{y:.1f} {b:.1f},{y:.1f}" for (a, b), y in zip(pairwise(xs), ys, strict=True)
    )
    return Progress(records, points, until)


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
            if row["reporting_paper"] and row["attribution"] != "zoo"
        )
        for (paper, title), _ in reporters.most_common(_REPORTERS):
            edge(paper, title, own, "evaluates")
    svg = picture(view, "svg", str).decode()
    # Graphviz has escaped every label and link. Its titles are its own names for the nodes.
    return Markup(re.sub("<title>.*?</title>", "", svg[svg.index("<svg") :]))
