"""The page of every method that bears one name."""

from collections import Counter
from itertools import groupby

from kg.answers.cite import reference
from kg.display.bibtex import entry
from kg.errors import NotFoundError
from kg.identity import name_key
from kg.rows import Topic, notes_on
from kg.web import figures
from kg.web.exchange import PageRequest, Reply, ServedGraph
from kg.web.lookup import properties_of
from kg.web.render import html, paged

_IN_FULL = 20


def named(served: ServedGraph, asked: PageRequest) -> Reply:
    return page(served, asked, asked.one("name"))


def page(served: ServedGraph, asked: PageRequest, name: str, iri: str | None = None) -> Reply:
    """`iri` is the method of the row that led here, whose own reason is told first."""
    graph = served.graph
    if not (rows := served.remembered(("method", name), lambda: served.kg.provenance(name))):
        raise NotFoundError(" ".join(rows.notes))
    trace = served.remembered(("trace", name), lambda: served.kg._trace(name, rows))
    origins = trace.origins
    reports = served.remembered(("reports", name), lambda: list(map(trace.reports, origins[:3])))
    preferred = properties_of(served, origins[0].best["method_iri"])["mainName"]
    own = next((row["method"] for row in rows if name_key(row["method"]) == name_key(name)), None)
    heading = preferred[0] if preferred else own or origins[0].best["method"]
    numbers = {origin.paper: number for number, origin in enumerate(origins, 1)}
    listed = [row for origin in origins for row in origin.rows]
    sizes = Counter(row["board"] for row in listed)
    counts = Counter((row["board"], row["board_metric"]) for row in listed)
    listed.sort(
        key=lambda row: (-counts[row["board"], row["board_metric"]], row["board_metric"] or "")
    )
    listed.sort(key=lambda row: (-sizes[row["board"]], row["board"] or ""))
    shown = paged(listed, asked)
    return html(
        "method",
        served,
        name=heading,
        origins=origins,
        reports=reports,
        own=next((row for row in rows if row["method_iri"] == iri and row["origin_paper"]), None),
        in_full=_IN_FULL,
        numbers=numbers,
        bibtex={
            o.paper: "\n".join(entry(reference(graph, o.paper)))
            for o in origins[:_IN_FULL]
            if o.paper
        },
        notes=notes_on(rows, Topic.OTHER_NAME),
        conflicts=sum(origin.best["origin_basis"] == "recorded" for origin in origins),
        name_only=next(iter(notes_on(rows, Topic.NO_ORIGIN)), None),
        drawing=figures.neighbourhood(origins, heading),
        boards=[
            (board, list(found)) for board, found in groupby(shown.rows, lambda row: row["board"])
        ],
        page=shown,
    )
