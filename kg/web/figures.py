"""The explorer's chart and drawing."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple
from urllib.parse import urlencode

import networkx as nx
from markupsafe import Markup

from kg.analysis.drawing import picture
from kg.answers.provenance import Origin
from kg.identity import short
from kg.rows import Row
from kg.web.render import node_url

_BARS = 20
_ORIGINS, _REPORTERS, _SIBLINGS = 4, 8, 4


class Bar(NamedTuple):
    """`start` and `length` are percentages of the chart's width. Every bar begins at zero."""

    row: Row
    start: float
    length: float


def bars(rows: Sequence[Row]) -> list[Bar]:
    drawn = [row for row in rows if row["value"] is not None][:_BARS]
    values = [0, *(row["value"] for row in drawn)]
    low, span = min(values), max(values) - min(values) or 1
    return [
        Bar(
            row,
            round((min(row["value"], 0) - low) / span * 100, 2),
            round(abs(row["value"]) / span * 100, 2),
        )
        for row in drawn
    ]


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
            if row["reporting_paper"]
        )
        for (paper, title), _ in reporters.most_common(_REPORTERS):
            edge(paper, title, own, "evaluates")
    svg = picture(view, "svg", str).decode()
    # Graphviz has escaped every label and link. Its titles are its own names for the nodes.
    return Markup(re.sub("<title>.*?</title>", "", svg[svg.index("<svg") :]))
