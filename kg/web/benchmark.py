"""A benchmark's page."""

from kg.answers.metrics import choose_metric, metrics_of
from kg.rows import Row
from kg.web import ranking
from kg.web.exchange import PageRequest, Reply, ServedGraph
from kg.web.lookup import Properties, properties_of
from kg.web.render import html


def page(served: ServedGraph, asked: PageRequest, iri: str, said: Properties) -> Reply:
    graph = served.graph
    metrics = served.remembered(("metrics", iri), lambda: metrics_of(graph, iri))
    is_table = ranking.is_a_table(served, iri)
    metrics = [row for row in metrics if not is_table or row["benchmark_iri"] == iri]
    metric = choose_metric(graph, iri, metrics, asked.one("metric") or None) if metrics else None
    name = metric["metric_iri"] if metric else None
    shown = ranking.shown(served, asked, iri, name)
    first: Row = next(iter(shown["page"].rows), {})
    rankings: dict[str, Row] = {}
    for row in sorted(metrics, key=lambda row: row["benchmark_iri"] != iri):
        known = rankings.setdefault(row["board_metric_iri"], row | {"scores": 0})
        known["scores"] += row["scores"]
    parts = [
        row for row in metrics if metric and row["board_metric_iri"] == metric["board_metric_iri"]
    ]
    return html(
        "benchmark",
        served,
        iri=iri,
        name=said["prefLabel"][0],
        description=min(said["description"], default=None),
        task=min(said["task"], default=None),
        paper=first.get("reporting_paper") if is_table else None,
        dataset=min(properties_of(served, first["ranking"])["onDataset"], default=None)
        if first
        else None,
        heading=metric and metric["metric" if is_table else "board_metric"],
        board=properties_of(served, name)["board"][0] if name else iri,
        rankings=list(rankings.values()),
        metric=metric,
        joined=[
            row | {"benchmark": properties_of(served, row["benchmark_iri"])["prefLabel"][0]}
            for row in parts
            if row["basis"]
        ],
        findings=served.findings_on(iri),
        **shown,
    )
