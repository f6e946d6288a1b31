"""Every node's URL: a page for its kind, or its triples."""

from collections import defaultdict
from itertools import islice

from pyoxigraph import NamedNode

from kg.answers.cite import reference
from kg.answers.provenance import strongest
from kg.display.bibtex import entry
from kg.errors import NotFoundError
from kg.export import ontology
from kg.identity import is_iri
from kg.rows import Row, Rows
from kg.vocab import ID, RDF
from kg.web import benchmark, dataset, evidence, method, protocol
from kg.web.exchange import PageRequest, Reply, ServedGraph
from kg.web.lookup import Properties, kind_of, local_name, name_of, properties_of
from kg.web.render import html, paged

_LINKS_SHOWN = 40


def node(served: ServedGraph, asked: PageRequest) -> Reply:
    iri = ID + asked.name if asked.name else asked.one("iri")
    if not is_iri(iri):
        raise NotFoundError(f'"{iri}" is not an IRI.')
    quads = served.graph.engine.quads_for_pattern(subject := NamedNode(iri), None, None)
    triples = [quad.triple for quad in quads] or [
        t for t in ontology.triples() if t.subject == subject
    ]
    if not triples:
        raise NotFoundError(f"The graph says nothing about {iri}")
    if (media_type := asked.best(["text/html", *protocol.GRAPHS])) != "text/html":
        return protocol.rdf(sorted(triples, key=str), media_type)
    said = properties_of(served, iri)
    match kind := kind_of(served, iri):
        case "Benchmark":
            return benchmark.page(served, asked, iri, said)
        case "KnownDataset" | "Ranking":
            return dataset.page(served, asked, iri, said)
        case "Method":
            return method.page(served, asked, said["label"][0], iri)
        case "Paper":
            return _paper(served, asked, iri, said)
        case "Evidence":
            return evidence.page(served, iri, said)
        case None:
            for triple in triples:
                said[local_name(triple.predicate.value)].append(getattr(triple.object, "value", ""))
    return _any_node(served, asked, iri, kind or "Term", said)


def _any_node(
    served: ServedGraph, asked: PageRequest, iri: str, kind: str, said: Properties
) -> Reply:
    quads = served.graph.engine.quads_for_pattern(None, None, NamedNode(iri))
    pointers = defaultdict(list)
    first = list(islice(quads, 0 if kind in ("Task", "Dataset", "Source") else _LINKS_SHOWN + 1))
    for quad in first[:_LINKS_SHOWN]:
        if quad.predicate.value != f"{RDF}type" and quad.subject != quad.object:
            pointers[local_name(quad.predicate.value)].append(getattr(quad.subject, "value", ""))
    values = {value for found in (*said.values(), *pointers.values()) for value in found}
    names = {
        v: name_of(served, v) for v in values if "://" in v and is_iri(v) and kind_of(served, v)
    }
    return html(
        "node",
        served,
        iri=iri,
        kind=kind,
        name=names.get(iri) or (said["label"] or [name_of(served, iri)])[0],
        said=said,
        pointers=pointers,
        has_more=len(first) > _LINKS_SHOWN,
        names=names,
        imports=evidence.imports_of(served, iri) if kind == "Source" else [],
        page=paged(_benchmarks_of(served, iri, kind, said), asked),
    )


def _benchmarks_of(served: ServedGraph, iri: str, kind: str, said: Properties) -> list[Row]:
    """A dataset's benchmarks, or a task's with those of its subtasks, task by task."""
    if kind == "Dataset":
        return [row for row in served.boards if row["dataset"] in said["label"]]
    tasks = {iri}
    while kind == "Task" and (
        below := {r["task_iri"] for r in served.tasks if r["parent_iri"] in tasks} - tasks
    ):
        tasks |= below
    rows = [row for row in served.boards if row["task_iri"] in tasks] if kind == "Task" else []
    return sorted(rows, key=lambda row: (row["task_iri"] != iri, row["task"]))


def _introduced(served: ServedGraph, paper: str, rows: Rows) -> list[Row]:
    """A row a name: first those that a source credits to the paper, then the most evaluated."""
    sizes = {row["method"]: row["results"] for row in served.kg.query("introduced", paper=paper)}
    named = defaultdict(list)
    for row in rows:
        if row["relation"] == "introduced":
            named[row["method"]].append(row)
    return sorted(
        map(strongest, named.values()),
        key=lambda row: (
            row["origin_basis"] not in ("corrected", "recorded"),
            -sizes[row["method"]],
        ),
    )


def _tables(served: ServedGraph, reports: list[Row]) -> list[Row]:
    """A paper's own tables in its order, each with what its columns were taken to measure."""
    tables = []
    for iri in {row["benchmark_iri"] for row in reports if row["attribution"] == "stated"}:
        if (said := properties_of(served, iri))["tableOf"]:
            number = min(said["tableNumber"], default="")
            columns = served.kg.query("columns", benchmark=iri)
            caption = min(said["description"], default="")
            tables.append({"iri": iri, "number": number, "caption": caption, "columns": columns})
    return sorted(
        tables, key=lambda one: (not one["number"].isdigit(), one["number"].zfill(4), one["iri"])
    )


def _paper(served: ServedGraph, asked: PageRequest, iri: str, said: Properties) -> Reply:
    graph = served.graph
    rows = served.remembered(("paper", iri), lambda: served.kg.query("paper", paper=iri))
    cited = reference(graph, iri)
    reports = [row for row in rows if row["relation"] == "reports" and row["attribution"] != "zoo"]
    baselines = defaultdict(list)
    compared = served.kg.query("baseline-origins", paper=iri)
    for row in sorted(compared, key=lambda row: not row["origin_paper"]):
        baselines[row["origin_paper"], row["origin_paper_title"]].append(row)
    tables = _tables(served, reports)
    places = {table["iri"]: place for place, table in enumerate(tables)}
    reports.sort(key=lambda row: places.get(row["benchmark_iri"], len(places)))
    return html(
        "paper",
        served,
        iri=iri,
        paper=cited,
        bibtex="\n".join(entry(cited)),
        basis=next(iter(said["representativeBasis"]), None),
        other_titles=[]
        if said["titleBasis"] != ["best-supported"]
        else [t for t in said["recordedTitle"] if t.casefold() != cited["title"].casefold()],
        introduced=_introduced(served, iri, rows),
        tables=tables,
        short_names={one["iri"]: f"Table {one['number']}" for one in tables if one["number"]},
        baselines=baselines,
        compared_by=served.kg.query("compared-by", paper=iri),
        page=paged(reports, asked),
    )
