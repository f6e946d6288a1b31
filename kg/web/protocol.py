"""Answers for programs: the SPARQL 1.1 Protocol, the templates as JSON, and RDF."""

import re
from collections.abc import Iterable
from typing import Any

from pyoxigraph import (
    NamedNode,
    QueryResultsFormat,
    QueryTriples,
    RdfFormat,
    Triple,
    parse,
    serialize,
)

from kg.api.browsing import inert, prefixes, templates
from kg.display import formats
from kg.errors import QueryError
from kg.identity import is_iri, short
from kg.rows import Rows
from kg.vocab import ID
from kg.web.exchange import RESULT_LIMIT, Body, HttpError, PageRequest, Reply, ServedGraph

# As Turtle, a triple takes on average between so many bytes.
_LEAST_BYTES, _MOST_BYTES = 50, 300
_RESULTS = {
    "application/sparql-results+json": QueryResultsFormat.JSON,
    "application/sparql-results+xml": QueryResultsFormat.XML,
    "text/csv": QueryResultsFormat.CSV,
    "text/tab-separated-values": QueryResultsFormat.TSV,
    "application/json": QueryResultsFormat.JSON,
    "application/xml": QueryResultsFormat.XML,
}
GRAPHS = {
    "text/turtle": RdfFormat.TURTLE,
    "application/n-triples": RdfFormat.N_TRIPLES,
    "application/rdf+xml": RdfFormat.RDF_XML,
    "application/ld+json": RdfFormat.JSON_LD,
}
ROW_TYPES = {"json": "application/json", "csv": "text/csv", "tsv": "text/tab-separated-values"}
_DESCRIPTION = """
@prefix sd: <http://www.w3.org/ns/sparql-service-description#> .
@prefix format: <http://www.w3.org/ns/formats/> .
<#service> a sd:Service ;
  sd:endpoint <> ;
  sd:supportedLanguage sd:SPARQL11Query ;
  sd:resultFormat format:SPARQL_Results_JSON, format:SPARQL_Results_XML, format:SPARQL_Results_CSV,
    format:SPARQL_Results_TSV, format:Turtle, format:N-Triples, format:RDF_XML, format:JSON-LD ;
  sd:defaultDataset <#dataset> .
<#dataset> a sd:Dataset ; sd:defaultGraph <#graph> .
<#graph> a sd:Graph .
"""


def _whole(body: Body, media_type: str) -> Reply:
    content = body.getvalue()
    if media_type.endswith("xml") and re.search(rb"[\0-\x08\x0b\x0c\x0e-\x1f]", content):
        raise HttpError(
            406, "The answer holds a control character, which XML cannot. Ask for another format."
        )
    is_turtle = media_type in ("text/turtle", "application/n-triples")
    return Reply(inert(content) if is_turtle else content, media_type)


def rdf(triples: Iterable[Triple], media_type: str) -> Reply:
    serialize(triples, body := Body(), GRAPHS[media_type], prefixes=prefixes(ID, aligned=False))
    return _whole(body, media_type)


def sparql(served: ServedGraph, request: PageRequest) -> Reply:
    if request.all("update"):
        raise HttpError(403, "This endpoint is read-only.")
    if not request.fields and is_iri(request.url):
        quads = parse(_DESCRIPTION, RdfFormat.TURTLE, base_iri=request.url)
        return rdf((quad.triple for quad in quads), request.best(list(GRAPHS)))
    if len(queries := request.all("query")) != 1:
        raise QueryError('Give exactly one "query" parameter.')
    with served.kg.answering(queries[0], **_dataset(request)) as answer:
        if isinstance(answer, QueryTriples):
            return rdf(answer, request.best(list(GRAPHS)))
        media_type = request.best(list(_RESULTS))
        answer.serialize(body := Body(), _RESULTS[media_type])
        return _whole(body, media_type)


def _dataset(request: PageRequest) -> dict[str, Any]:
    """All our data is in the default graph, so any graph that is named here is empty."""
    graphs: dict[str, list[NamedNode]] = {"default_graph": [], "named_graphs": []}
    for kind, field in zip(graphs, ("default-graph-uri", "named-graph-uri"), strict=True):
        for iri in filter(None, request.all(field)):
            if not is_iri(iri):
                raise QueryError(f'The graph "{iri}" is not an IRI.')
            graphs[kind].append(NamedNode(iri))
    return graphs if any(graphs.values()) else {}


def as_file(rows: Rows, format: str) -> Reply:
    body = Body()
    body.writelines(f"{line}\n".encode() for line in formats.lines(rows, rows.columns, format))
    return Reply(body.getvalue(), ROW_TYPES[format])


def template(served: ServedGraph, request: PageRequest) -> Reply:
    if not request.name:
        return as_file(templates.listing(), "json")
    # Only a bundled one: `query` would also take the path of a file.
    name = templates.bundled(request.name).name
    return as_file(served.kg.query(name, **request.parameters()), "json")


def can_export_all(served: ServedGraph) -> bool:
    """Whether the whole graph surely fits an answer, so that a page may link to it."""
    return served.kg.size_in_triples * _MOST_BYTES < RESULT_LIMIT


def turtle(served: ServedGraph, request: PageRequest) -> Reply:
    given = request.parameters(("task", "benchmark"))
    name = "-".join(re.findall(r"\w+", " ".join(("sotakg", *map(short, given.values())))))[:100]
    task, benchmark = request.first("task") or None, request.first("benchmark") or None
    if not (task or benchmark) and served.kg.size_in_triples * _LEAST_BYTES > RESULT_LIMIT:
        raise HttpError(
            422,
            f"The whole graph is larger than the limit of {RESULT_LIMIT >> 20} MiB. Each ranking's "
            "page has its own Turtle, and /export?task=NAME gives a task's. Whoever has the store "
            "can write all of it with `kg export`.",
        )
    served.kg.export(body := Body(), format="turtle", task=task, benchmark=benchmark)
    return Reply(body.getvalue(), "text/turtle", download=f"{name}.ttl")
