"""A ranking as a page shows it, and as a file. Both go by one reading of the request."""

import re
from typing import Any

from kg.display import bibtex, charts, paper_table
from kg.errors import QueryError
from kg.identity import short
from kg.rows import Rows, Topic, notes_on
from kg.web import protocol
from kg.web.exchange import Body, PageRequest, Reply, ServedGraph
from kg.web.render import paged


def _filters(request: PageRequest) -> dict[str, Any]:
    """The arguments of KnowledgeGraph.leaderboard that a page's controls give."""
    return {
        "where": request.prefixed("s."),
        "references": not request.first("no_references"),
        "source": tuple(filter(None, request.all("source"))),
        "published": bool(request.first("published")),
    }


def _ranking(served: ServedGraph, iri: str, metric: str | None, request: PageRequest) -> Rows:
    options = _filters(request)
    options.update(metric=metric, as_recorded=served.kg.is_a_table(iri))
    return served.kg.leaderboard(iri, **options)


def shown(
    served: ServedGraph, request: PageRequest, iri: str, metric: str | None
) -> dict[str, Any]:
    """What the templates filters.html and ranked.html need."""
    kg, filters = served.kg, _filters(request)
    rows = _ranking(served, iri, metric, request)
    whole, is_table = _ranking(served, iri, metric, PageRequest([])), kg.is_a_table(iri)
    offered = kg.filters(whole, is_table)
    page = paged(rows, request)
    doubts = notes_on(rows, Topic.DOUBT) if rows else rows.notes
    return {
        "filters": filters,
        "settings": offered.settings_with(filters["where"]),
        "sources": offered.sources,
        "doubts": doubts,
        "notes": [note for note in rows.notes if note not in doubts],
        "chart": charts.chart(page.rows),
        "progress": charts.progress(rows),
        "query": [
            ("iri", iri),
            *(pair for pair in request.fields if pair[0] not in ("iri", "page")),
        ],
        "page": page,
    }


def download(served: ServedGraph, request: PageRequest) -> Reply:
    """Each format has the rows of the page, and no others."""
    iri, format = request.first("iri"), request.first("format")
    if format not in ("csv", "tex", "bib", "ttl"):
        raise QueryError('The "format" must be csv, tex, bib or ttl.')
    rows = _ranking(served, iri, request.first("metric") or None, request)
    name = "-".join(re.findall(r"\w+", short(iri)))[:80] + f".{format}"
    if format == "csv":
        return protocol.as_file(rows, "csv")._replace(download=name)
    if format == "ttl":
        served.kg.export_ranking(rows, body := Body())
        return Reply(body.getvalue(), "text/turtle", download=name)
    table = served.kg.as_table(rows)
    lines = paper_table.latex(table) if format == "tex" else bibtex.entries(table.references)
    return Reply("".join(f"{line}\n" for line in lines).encode(), download=name)
