"""A benchmark's recorded metrics, and the one that a user means."""

from kg.errors import NotFoundError, QueryError
from kg.graph import Graph
from kg.identity import name_key
from kg.lexicon import table
from kg.lexicon.aliases import alias_key
from kg.rows import Row


def metrics_of(graph: Graph, benchmark: str, as_recorded: bool = False) -> list[Row]:
    """Every recorded metric on a benchmark's board, or only the benchmark's own."""
    rows = graph.ask("board-metrics", benchmark=benchmark)
    return [row for row in rows if not as_recorded or row["benchmark_iri"] == benchmark]


def choose_metric(graph: Graph, benchmark: str, metrics: list[Row], asked: str | None) -> Row:
    """Of several names for one ranking, the benchmark's own comes first."""
    metrics = sorted(metrics, key=lambda row: row["benchmark_iri"] != benchmark)
    if asked is None:
        by_iri = {row["metric_iri"]: row for row in metrics}
        main = (row["metric_iri"] for row in graph.ask("main-metric", benchmark=benchmark))
        return next((by_iri[iri] for iri in main if iri in by_iri), metrics[0])
    found = [row for row in metrics if asked in (row["metric"], row["metric_iri"])]
    found = found or [row for row in metrics if name_key(row["metric"]) == name_key(asked)]
    if not found:
        wanted = alias_key("metric", asked)
        found = [row for row in metrics if alias_key("metric", row["metric"]) == wanted]
    own = [row for row in found if row["benchmark_iri"] == benchmark] or found
    if len({row["board_metric_iri"] for row in own}) == 1:
        return own[0]
    listed = dict.fromkeys(row["metric" if found else "board_metric"] for row in found or metrics)
    names = ", ".join(f'"{name}"' for name in listed) or "none"
    if found:
        raise QueryError(f'"{asked}" could be any of {names}. Give it in its own letter case.')
    raise NotFoundError(f'This benchmark has no metric "{asked}". Its metrics: {names}.')


def complement_of(metric: str | None) -> str | None:
    """
    >>> complement_of("Top-1 Accuracy"), complement_of("top-5 error"), complement_of("F1")
    ('error', 'top-5 accuracy', None)
    """
    for row in table("complements.tsv"):
        for name, other in (("metric", "complement"), ("complement", "metric")):
            if metric and alias_key("metric", row[name]) == alias_key("metric", metric):
                return row[other]
    return None
