"""A benchmark's page, and its ranking as a file."""

import re
from collections import Counter, defaultdict

from kg.answers import settings
from kg.answers.baselines import baselines
from kg.answers.leaderboard import Selection, leaderboard
from kg.answers.metrics import choose_metric, metrics_of
from kg.answers.resolve import benchmark as benchmark_named
from kg.display import bibtex, paper_table
from kg.errors import QueryError
from kg.identity import is_iri, short
from kg.rows import Row, Rows
from kg.web import figures, protocol
from kg.web.exchange import PageRequest, Reply, ServedGraph
from kg.web.lookup import Properties, properties_of
from kg.web.render import html, paged

_FILTERS_SHOWN = 4
_CHOICES_SHOWN = 100


def _selection(asked: PageRequest) -> Selection:
    where = {name[2:]: value for name, value in asked.fields if name.startswith("s.") and value}
    if (source := asked.one("source")) and not is_iri(source):
        raise QueryError(f'The source "{source}" is not an IRI.')
    return Selection(where, not asked.one("no_references"), [source] if source else None)


def _ranking(served: ServedGraph, iri: str, metric: str | None, selection: Selection) -> Rows:
    key = ("ranking", iri, metric, repr(selection))
    return served.remembered(key, lambda: leaderboard(served.graph, iri, metric, selection))


def _choices(rows: Rows) -> list[tuple[str, set[str]]]:
    """The settings to filter by, with their values. Those that most rows have come first."""
    values: dict[str, Counter[str]] = defaultdict(Counter)
    for configuration, count in Counter(row["configuration"] for row in rows).items():
        for setting, value in settings.recorded(configuration).items():
            values[setting][value] += count
    ordered = sorted(values, key=lambda setting: (-values[setting].total(), setting))
    return [(name, set(values[name])) for name in ordered if len(values[name]) <= _CHOICES_SHOWN]


def page(served: ServedGraph, asked: PageRequest, iri: str, said: Properties) -> Reply:
    graph, selection = served.graph, _selection(asked)
    metrics = served.remembered(("metrics", iri), lambda: metrics_of(graph, iri))
    # A paper's table shows its own numbers, and links to the rankings that they are in.
    is_table = bool(said["label"]) and not said["dataset"]
    metrics = [row for row in metrics if not is_table or row["benchmark_iri"] == iri]
    selection = selection._replace(as_recorded=is_table)
    metric = choose_metric(graph, iri, metrics, asked.one("metric") or None) if metrics else None
    name = metric["metric_iri"] if metric else None
    rows = _ranking(served, iri, name, selection)
    unfiltered = _ranking(served, iri, name, Selection(as_recorded=is_table))
    choices = served.remembered(("choices", iri, name), lambda: _choices(unfiltered))
    chosen = {setting: {str(value)} for setting, value in selection.where.items()}
    chosen |= {
        setting: values | chosen[setting] for setting, values in choices if setting in chosen
    }
    rankings: dict[str, Row] = {}
    for row in sorted(metrics, key=lambda row: row["benchmark_iri"] != iri):
        known = rankings.setdefault(row["board_metric_iri"], row | {"scores": 0})
        known["scores"] += row["scores"]
    shown = paged(rows, asked)
    parts = [
        row for row in metrics if metric and row["board_metric_iri"] == metric["board_metric_iri"]
    ]
    return html(
        "benchmark",
        iri=iri,
        name=said["prefLabel"][0],
        description=min(said["description"], default=None),
        task=min(said["task"], default=None),
        paper=rows[0]["reporting_paper"] if is_table and rows else None,
        board=properties_of(served, name)["board"][0] if name else iri,
        rankings=list(rankings.values()),
        metric=metric,
        joined=[
            row | {"benchmark": properties_of(served, row["benchmark_iri"])["prefLabel"][0]}
            for row in parts
            if row["basis"]
        ],
        sources=graph.ask("board-sources", benchmark=iri) if not is_table else [],
        selection=selection,
        choices=(dict(choices[:_FILTERS_SHOWN]) | chosen).items(),
        notes=rows.notes,
        findings=served.findings_on(iri),
        bars=figures.bars(shown.rows),
        progress=served.remembered(
            ("progress", iri, name, repr(selection)), lambda: figures.progress(rows)
        ),
        query=[("iri", iri), *(field for field in asked.fields if field[0] not in ("iri", "page"))],
        page=shown,
    )


def download(served: ServedGraph, asked: PageRequest) -> Reply:
    """CSV has every row that passes the filters, and LaTeX the best ten methods."""
    iri = benchmark_named(served.graph, asked.one("iri"))
    metric, selection, format = asked.one("metric") or None, _selection(asked), asked.one("format")
    name = "-".join(re.findall(r"\w+", short(iri)))[:80]
    if format == "csv":
        rows = _ranking(served, iri, metric, selection)
        return protocol.as_file(rows, "csv")._replace(download=f"{name}.csv")
    if format not in ("tex", "bib"):
        raise QueryError('The "format" must be csv, tex or bib.')
    table = baselines(
        served.graph, [[_ranking(served, iri, metric, selection._replace(once=False))]], (), None
    )
    lines = paper_table.latex(table) if format == "tex" else bibtex.entries(table.references)
    return Reply("".join(f"{line}\n" for line in lines).encode(), download=f"{name}.{format}")
