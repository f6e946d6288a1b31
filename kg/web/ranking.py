"""A ranking as a page shows it, and as a file. Both go by one reading of the request."""

import re
from typing import Any, NamedTuple

from kg.answers.baselines import as_listed
from kg.answers.leaderboard import is_ranking
from kg.display import bibtex, paper_table
from kg.errors import QueryError
from kg.identity import is_iri, short
from kg.rows import Rows, Topic, notes_on
from kg.web import choices, figures, protocol
from kg.web.exchange import Body, PageRequest, Reply, ServedGraph
from kg.web.lookup import properties_of
from kg.web.render import paged


class Filters(NamedTuple):
    """The arguments of KnowledgeGraph.leaderboard that a page's controls give."""

    where: dict[str, str]
    references: bool = True
    source: tuple[str, ...] = ()
    published: bool = False


def _filters(asked: PageRequest) -> Filters:
    where = {name[2:]: value for name, value in asked.fields if name.startswith("s.") and value}
    sources = tuple(filter(None, asked.all("source")))
    return Filters(where, not asked.one("no_references"), sources, bool(asked.one("published")))


def _ranking(served: ServedGraph, iri: str, metric: str | None, filters: Filters) -> Rows:
    options: dict[str, Any] = filters._asdict()
    options |= {
        "metric": metric,
        "as_recorded": is_a_table(served, iri),
    }
    key = ("ranking", iri, metric, repr(filters))
    return served.remembered(key, lambda: served.kg.leaderboard(iri, **options))


def is_a_table(served: ServedGraph, iri: str) -> bool:
    """A paper's table shows its own numbers, and links to the rankings that they are in."""
    if not is_iri(iri):
        return False
    said = properties_of(served, iri)
    return bool(said["label"]) and not said["dataset"] and not is_ranking(iri)


def shown(served: ServedGraph, asked: PageRequest, iri: str, metric: str | None) -> dict[str, Any]:
    """What the templates filters.html and ranked.html need."""
    filters = _filters(asked)
    rows, whole = (_ranking(served, iri, metric, one) for one in (filters, Filters({})))
    offered = served.remembered(
        ("choices", iri, metric), lambda: choices.of(served, whole, is_a_table(served, iri))
    )
    page, key = paged(rows, asked), ("progress", iri, metric, repr(filters))
    doubts = notes_on(rows, Topic.DOUBT) if rows else rows.notes
    return {
        "filters": filters,
        "settings": offered.settings_with(filters.where),
        "sources": offered.sources,
        "doubts": doubts,
        "notes": [note for note in rows.notes if note not in doubts],
        "chart": figures.chart(page.rows),
        "progress": served.remembered(key, lambda: figures.progress(rows)),
        "query": [("iri", iri), *(one for one in asked.fields if one[0] not in ("iri", "page"))],
        "page": page,
    }


def download(served: ServedGraph, asked: PageRequest) -> Reply:
    """Each format has the rows of the page, and no others."""
    iri, format = asked.one("iri"), asked.one("format")
    if format not in ("csv", "tex", "bib", "ttl"):
        raise QueryError('The "format" must be csv, tex, bib or ttl.')
    rows = _ranking(served, iri, asked.one("metric") or None, _filters(asked))
    name = "-".join(re.findall(r"\w+", short(iri)))[:80] + f".{format}"
    if format == "csv":
        return protocol.as_file(rows, "csv")._replace(download=name)
    if format == "ttl":
        served.kg._export_ranked(rows, body := Body())
        return Reply(body.getvalue(), "text/turtle", download=name)
    table = as_listed(served.graph, rows)
    lines = paper_table.latex(table) if format == "tex" else bibtex.entries(table.references)
    return Reply("".join(f"{line}\n" for line in lines).encode(), download=name)
