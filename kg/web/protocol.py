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

from kg import templates
from kg.display import formats
from kg.errors import QueryError
from kg.export.syntaxes import inert, prefixes
from kg.identity import is_iri, short
from kg.rows import Rows
from kg.sparql import check
from kg.vocab import ID
from kg.web.exchange import RESULT_LIMIT, Body, HttpError, PageRequest, Reply, ServedGraph

# As Turtle, a statement takes well over a hundred bytes.
_STATEMENTS_THAT_FIT = RESULT_LIMIT // 100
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


def sparql(served: ServedGraph, asked: PageRequest) -> Reply:
    if asked.all("update"):
        raise HttpError(403, "This endpoint is read-only.")
    if not asked.fields and is_iri(asked.url):
        quads = parse(_DESCRIPTION, RdfFormat.TURTLE, base_iri=asked.url)
        return rdf((quad.triple for quad in quads), asked.best(list(GRAPHS)))
    if len(queries := asked.all("query")) != 1:
        raise QueryError('Give exactly one "query" parameter.')
    check(queries[0])
    with served.graph.answering(queries[0], **_dataset(asked)) as answer:
        if isinstance(answer, QueryTriples):
            return rdf(answer, asked.best(list(GRAPHS)))
        media_type = asked.best(list(_RESULTS))
        answer.serialize(body := Body(), _RESULTS[media_type])
        return _whole(body, media_type)


def _dataset(asked: PageRequest) -> dict[str, Any]:
    """All our data is in the default graph, so any graph that is named here is empty."""
    default, named = (
        list(filter(None, asked.all(f"{kind}-graph-uri"))) for kind in ("default", "named")
    )
    for iri in (*default, *named):
        if not is_iri(iri):
            raise QueryError(f'The graph "{iri}" is not an IRI.')
    graphs = {
        "default_graph": list(map(NamedNode, default)),
        "named_graphs": list(map(NamedNode, named)),
    }
    return graphs if default or named else {}


def as_file(rows: Rows, format: str) -> Reply:
    body = Body()
    body.writelines(f"{line}\n".encode() for line in formats.lines(rows, rows.columns, format))
    return Reply(body.getvalue(), ROW_TYPES[format])


def template(served: ServedGraph, asked: PageRequest) -> Reply:
    if not asked.name:
        return as_file(templates.listing(), "json")
    # Only a bundled one: `query` would also take the path of a file.
    name = templates.bundled(asked.name).name
    return as_file(served.kg.query(name, **asked.parameters()), "json")


def turtle(served: ServedGraph, asked: PageRequest) -> Reply:
    given = asked.parameters(("task", "benchmark"))
    name = "-".join(re.findall(r"\w+", " ".join(("sotakg", *map(short, given.values())))))[:100]
    task, benchmark = asked.one("task") or None, asked.one("benchmark") or None
    if not (task or benchmark) and served.graph.head.statements > _STATEMENTS_THAT_FIT:
        raise HttpError(
            422,
            f"The whole graph is larger than the limit of {RESULT_LIMIT >> 20} MiB. Each ranking's "
            "page has its own Turtle, and /export?task=NAME gives a task's. Whoever has the store "
            "can write all of it with `kg export`.",
        )
    served.kg.export(body := Body(), format="turtle", task=task, benchmark=benchmark)
    return Reply(body.getvalue(), "text/turtle", download=f"{name}.ttl")
