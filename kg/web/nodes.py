"""Every node's URL: a page for its kind, or its triples."""

from kg.api.browsing import Properties, is_inferred, strongest
from kg.display.bibtex import entry
from kg.errors import NotFoundError
from kg.identity import is_iri
from kg.rows import Row, Rows, grouped
from kg.vocab import ID
from kg.web import benchmark, dataset, evidence, method, protocol
from kg.web.exchange import PageRequest, Reply, ServedGraph
from kg.web.render import html, paged

_LINKS_SHOWN = 40


def node(served: ServedGraph, request: PageRequest) -> Reply:
    iri = ID + request.name if request.name else request.first("iri")
    if not is_iri(iri):
        raise NotFoundError(f'"{iri}" is not an IRI.')
    if not (triples := served.kg.described(iri)):
        raise NotFoundError(f"The graph says nothing about {iri}")
    if (media_type := request.best(["text/html", *protocol.GRAPHS])) != "text/html":
        return protocol.rdf(sorted(triples, key=str), media_type)
    properties = served.kg.properties_of(iri)
    match kind := served.kg.kind_of(iri):
        case "Benchmark":
            return benchmark.page(served, request, iri, properties)
        case "KnownDataset" | "Ranking":
            return dataset.page(served, request, iri, properties)
        case "Method":
            return method.page(served, request, properties["label"][0], iri)
        case "Paper":
            return _paper(served, request, iri, properties)
        case "Evidence":
            return evidence.page(served, request, iri, properties)
    return _any_node(served, request, iri, kind or "Term", properties)


def _any_node(
    served: ServedGraph, request: PageRequest, iri: str, kind: str, properties: Properties
) -> Reply:
    kg = served.kg
    pointers = {} if kind in ("Task", "Dataset", "Source") else kg.links_to(iri, _LINKS_SHOWN)
    values = {value for found in (*properties.values(), *pointers.values()) for value in found}
    kept = kg.kept(iri.rpartition("/")[2]) if kind == "Source" else None
    return html(
        "node",
        served,
        iri=iri,
        kind=kind,
        name=kg.name_of(iri),
        properties=properties,
        pointers=pointers,
        has_more=pointers and pointers != kg.links_to(iri, _LINKS_SHOWN + 1),
        names={value: kg.name_of(value) for value in values if kg.kind_of(value)},
        imports=[evidence.kept_file(kept, name) for name in sorted(kept.imports)] if kept else [],
        page=paged(_benchmarks_of(served, iri, kind, properties), request),
    )


def _benchmarks_of(served: ServedGraph, iri: str, kind: str, properties: Properties) -> list[Row]:
    """A dataset's benchmarks, or a task's with those of its subtasks, task by task."""
    if kind == "Dataset":
        return [row for row in served.boards if row["dataset"] in properties["label"]]
    tasks = served.kg.subtasks(iri) if kind == "Task" else ()
    rows = [row for row in served.boards if row["task_iri"] in tasks] if tasks else []
    return sorted(rows, key=lambda row: (row["task_iri"] != iri, row["task"]))


def _introduced(served: ServedGraph, paper: str, rows: Rows) -> list[Row]:
    """A row a name: first those that a source credits to the paper, then the most evaluated."""
    sizes = {row["method"]: row["results"] for row in served.kg.query("introduced", paper=paper)}
    named = grouped(grouped(rows, "relation")["introduced"], "method")
    best = map(strongest, named.values())
    return sorted(best, key=lambda row: (is_inferred(row), -sizes[row["method"]]))


def _tables(served: ServedGraph, reports: list[Row]) -> list[Row]:
    """A paper's own tables in its order, each with what its columns were taken to measure."""
    tables = []
    for iri in {row["benchmark_iri"] for row in reports if row["attribution"] == "stated"}:
        if (properties := served.kg.properties_of(iri))["tableOf"]:
            number = min(properties["tableNumber"], default="")
            columns = served.kg.query("columns", benchmark=iri)
            caption = min(properties["description"], default="")
            tables.append({"iri": iri, "number": number, "caption": caption, "columns": columns})
    tables.sort(key=lambda table: (table["number"].zfill(4), table["iri"]))
    return sorted(tables, key=lambda table: not table["number"].isdigit())


def _paper(served: ServedGraph, request: PageRequest, iri: str, properties: Properties) -> Reply:
    rows = served.kg.query("paper", paper=iri)
    cited = served.kg.reference(iri)
    titles = properties["recordedTitle"] if properties["titleBasis"] == ["best-supported"] else []
    reports = [row for row in rows if row["relation"] == "reports" and row["attribution"] != "zoo"]
    compared = served.kg.query("baseline-origins", paper=iri)
    compared.sort(key=lambda row: not row["origin_paper"])
    tables = _tables(served, reports)
    places = {table["iri"]: place for place, table in enumerate(tables)}
    reports.sort(key=lambda row: places.get(row["benchmark_iri"], len(places)))
    return html(
        "paper",
        served,
        iri=iri,
        paper=cited,
        bibtex="\n".join(entry(cited)),
        basis=next(iter(properties["representativeBasis"]), None),
        other_titles=[title for title in titles if title.casefold() != cited["title"].casefold()],
        introduced=_introduced(served, iri, rows),
        tables=tables,
        short_names={row["iri"]: f"Table {row['number']}" for row in tables if row["number"]},
        baselines=grouped(compared, "origin_paper"),
        compared_by=served.kg.query("compared-by", paper=iri),
        page=paged(reports, request),
    )
