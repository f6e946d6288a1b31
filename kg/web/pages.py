"""The explorer's pages that are about the whole graph."""

from collections import Counter, defaultdict
from collections.abc import Collection

from kg import templates
from kg.answers import resolve
from kg.answers.audit import rules
from kg.answers.search import iris_in
from kg.errors import NotFoundError, QueryError
from kg.graph import TripleRows
from kg.identity import is_iri
from kg.rows import Row, Rows
from kg.sparql import check
from kg.vocab import KG
from kg.web import protocol
from kg.web.exchange import PageRequest, Reply, ServedGraph
from kg.web.lookup import kind_of, name_of, pointing, properties_of
from kg.web.render import html, paged
from kg.web.wording import in_words

_NAMES_FOUND = 500
_TASKS_SHOWN, _DATASETS_SHOWN = 9, 30
_EXAMPLE = """SELECT ?method ?origin (COUNT(?result) AS ?results)
WHERE {
  ?result kg:method ?node .
  ?node rdfs:label ?method ; kg:origin ?origin .
}
GROUP BY ?method ?origin
ORDER BY DESC(?results) ?method
LIMIT 20"""


def home(served: ServedGraph, asked: PageRequest) -> Reply:
    # A paper's tables are reached from the paper.
    boards = [
        row
        for row in served.boards
        if row["board_iri"] == row["benchmark_iri"]
        and (row["dataset"] or row["benchmark"] == row["benchmark_iri"])
    ]
    tasks = defaultdict(list)
    for row in boards:
        tasks[row["task_iri"]].append(row)
    largest = sorted(
        (rows for task, rows in tasks.items() if task),
        key=lambda rows: -sum(r["rows"] for r in rows[:3]),
    )
    return html(
        "home",
        served,
        stats=served.stats,
        tasks=largest[:_TASKS_SHOWN],
        datasets=[row for row in served.datasets if row["rankings"] > row["boards"]][
            :_DATASETS_SHOWN
        ],
        reused=served.most_reused,
        page=paged(boards, asked, 25),
    )


def search(served: ServedGraph, asked: PageRequest) -> Reply:
    text = asked.one("q")
    found = served.kg.search(text, limit=_NAMES_FOUND)
    groups: dict[str, list[Row]] = defaultdict(list)
    for row in found:
        # A method's page shows all that bear its name.
        groups[row["label"] if row["kind"] == "method" else row["iri"]].append(row)
    for iri in iris_in(text):
        if is_iri(iri) and (kind := kind_of(served, iri)):
            groups = {
                iri: [
                    {
                        "kind": kind.lower(),
                        "label": name_of(served, iri),
                        "iri": iri,
                        "results": None,
                    }
                ]
            }
    return html(
        "search",
        served,
        text=text,
        notes=found.notes if len(groups) > 1 else [],
        page=paged(list(groups.values()), asked, 50),
    )


def sources(served: ServedGraph, asked: PageRequest) -> Reply:
    page = paged(served.kg.sources(), asked)
    # A paper's file name says little, and two files may share one, so these show what they hold.
    names = Counter(row["source"] for row in page.rows)
    holds = {
        row["source_iri"]: row["paper_title"] or _largest_in(served, row["source_iri"])
        for row in page.rows
        if names[row["source"]] > 1 or row["kind"] == "paper"
    }
    return html("sources", served, page=page, holds=holds)


def _largest_in(served: ServedGraph, source: str) -> str:
    """The name of a source's largest benchmark."""
    listed = set(pointing(served, "listedIn", source))
    names = (row["benchmark"] for row in served.benchmarks if row["benchmark_iri"] in listed)
    return str(next(names, ""))


def audit(served: ServedGraph, asked: PageRequest) -> Reply:
    chosen, known = asked.one("rule"), rules()
    if chosen and chosen not in known:
        raise NotFoundError(f'No audit rule is named "{chosen}".')
    text = asked.one("q")
    listed = [
        row
        for row in served.findings
        if chosen in ("", row["rule"]) and text.casefold() in row["message"].casefold()
    ]
    counts, page = Counter(row["rule"] for row in served.findings), paged(listed, asked, 50)
    metrics = {row["subject_iri"]: _metric_of(served, row["subject_iri"]) for row in page.rows}
    return html(
        "audit",
        served,
        rules=known,
        counts=counts,
        chosen=chosen,
        text=text,
        metrics=metrics,
        page=page,
    )


def _metric_of(served: ServedGraph, subject: str | None) -> str | None:
    """The metric that a finding is about, if its subject is a metric or a score."""
    kind = kind_of(served, subject) if subject else None
    if subject and kind == "Score":
        return properties_of(served, subject)["metric"][0]
    return subject if kind == "Metric" else None


def query(served: ServedGraph, asked: PageRequest) -> Reply:
    """The form, with its answer if it was sent, as a page or as a download."""
    if not (text := asked.one("query")):
        return query_form(served, asked, None)
    try:
        rows = _answer(served, asked, text)
    except QueryError as error:
        return query_form(served, asked, None, in_words(error), 400)
    format = asked.one("format")
    if isinstance(rows, TripleRows) and format == "turtle":
        return protocol.rdf(rows.triples, "text/turtle")._replace(download="answer.ttl")
    if format in protocol.ROW_TYPES:
        return protocol.as_file(rows, format)._replace(download=f"answer.{format}")
    cells = {
        cell for row in paged(rows, asked).rows for cell in row.values() if isinstance(cell, str)
    }
    iris = {cell for cell in cells if "://" in cell and is_iri(cell)}
    nodes = {iri for iri in iris if iri.startswith(KG) or kind_of(served, iri)}
    return query_form(served, asked, rows, nodes=nodes)


def _answer(served: ServedGraph, asked: PageRequest, text: str) -> Rows:
    if not (name := asked.one("template")):
        return served.kg.sparql(text)
    if text.split() == templates.bundled(name).text.split():
        return served.kg.query(name, **_given(asked))
    # The text has been edited, and may no longer have the example's parameters.
    check(text)
    edited = templates.Template("The query", text)
    given = {name: value for name, value in _given(asked).items() if name in edited.parameters}
    return resolve.ask(served.graph, edited, given)


def _given(asked: PageRequest) -> dict[str, str]:
    return {key[2:]: value for key, value in asked.fields if key.startswith("p.") and value}


def query_form(
    served: ServedGraph | None,
    asked: PageRequest,
    rows: Rows | None,
    problem: str | None = None,
    status: int = 200,
    nodes: Collection[str] = (),
) -> Reply:
    """`nodes` are the links in the answer that have a page here."""
    example = templates.bundled(name) if (name := asked.one("template")) else None
    return html(
        "query",
        served,
        status=status,
        text=asked.one("query") or (example.text if example else _EXAMPLE),
        problem=problem,
        example=example,
        given=_given(asked),
        examples=[
            row
            for row in templates.listing()
            if "questions" in templates.bundled(row["name"]).header["tags"]
        ],
        answer=rows,
        nodes=nodes,
        downloads=[*protocol.ROW_TYPES, *["turtle"] * isinstance(rows, TripleRows)],
        page=paged(rows or [], asked),
    )
