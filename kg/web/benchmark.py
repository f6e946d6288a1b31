"""A benchmark's page."""

from kg.api.browsing import Properties
from kg.rows import Row, grouped
from kg.web import ranking
from kg.web.exchange import PageRequest, Reply, ServedGraph
from kg.web.render import html


def page(served: ServedGraph, request: PageRequest, iri: str, node: Properties) -> Reply:
    kg, wanted = served.kg, request.first("metric") or None
    metrics, metric = kg.metrics(iri, wanted)
    is_table, metric_iri = kg.is_a_table(iri), metric["metric_iri"] if metric else None
    if request.first("left_out"):
        return html("left_out", served, **ranking.in_groups(served, request, iri, metric_iri))
    shown = ranking.shown(served, request, iri, metric_iri)
    first: Row = next(iter(shown["page"].rows), {})
    own_first = sorted(metrics, key=lambda row: row["benchmark_iri"] != iri)
    members = grouped(own_first, "board_metric_iri")
    rankings = [
        rows[0] | {"is_empty": not any(row["scores"] for row in rows)} for rows in members.values()
    ]
    joined = [row for row in members[metric and metric["board_metric_iri"]] if row["basis"]]
    return html(
        "benchmark",
        served,
        iri=iri,
        name=node["prefLabel"][0],
        description=min(node["description"], default=None),
        task=min(node["task"], default=None),
        paper=first.get("reporting_paper") if is_table else None,
        dataset=first and min(kg.properties_of(first["ranking"])["onDataset"], default=None),
        heading=metric and metric["metric" if is_table else "board_metric"],
        board=kg.properties_of(metric_iri)["board"][0] if metric_iri else iri,
        rankings=rankings,
        metric=metric,
        joined=[row | {"benchmark": kg.name_of(row["benchmark_iri"])} for row in joined],
        findings=kg.findings_on(iri),
        **shown,
    )
