"""What each number in a draft's table measures, and the ranking that a build would put it on."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from kg.answers.ranking.leaderboard import Selection, leaderboard
from kg.answers.search.benchmarks import benchmark_named
from kg.derive import benchmarks, roles
from kg.derive.measures.choosing import first_choices
from kg.derive.measures.columns import columns_of
from kg.derive.measures.joins import groups_of, rankings_among
from kg.derive.measures.known import known_datasets
from kg.derive.measures.measure import Measure, Measured, ScoreColumn
from kg.derive.measures.resolution import resolved
from kg.derive.measures.stated_measures import is_stated, stated_measure
from kg.errors import KgError
from kg.graph import Graph
from kg.mapping import statements
from kg.mapping.facts import Listing
from kg.records import Benchmark
from kg.store.facts import Overlay

# A number is known by its method's name, its column's name and its value.
Number = tuple[str, str, float | None]


class Placed(NamedTuple):
    """`ranking` is None where no other source has the measure, or the measure is not sure."""

    measure: Measure = Measure()
    ranking: str | None = None


def place(
    graph: Graph, facts: Overlay, table: Benchmark, named: str | None
) -> dict[Number, Placed]:
    """`named` is the user's choice of benchmark, and `facts` must have the draft's listings."""
    iri = statements.iri_of(table)
    for rule in (benchmarks, roles):
        made = (item for item in rule.derive(iri, facts) if not isinstance(item, str))
        facts.add(filed for filed in made if isinstance(filed[1], benchmarks.Summary | roles.Role))
    columns = list(columns_of(iri, facts)) if table.context or not table.task else []
    placed = dict(_by_rule(columns, facts))
    if any(number.ranking for number in placed.values()):
        return placed
    if not named and not table.context:
        with suppress(KgError):
            named = benchmark_named(graph, table.iri or f"{table.task} on {table.dataset}")
    return placed | _on_a_benchmark(graph, facts, table, columns, named) if named else placed


def _by_rule(columns: Sequence[ScoreColumn], facts: Overlay) -> Iterator[tuple[Number, Placed]]:
    stated = [
        stated_measure(column, known_datasets(facts)) for column in filter(is_stated, columns)
    ]
    for measured in resolved([*stated, *first_choices(columns, facts)], facts):
        if not measured.is_placed:
            continue
        placed = Placed(measured.measure, _ranking_of(measured, facts))
        share = measured.column.shares[0]
        for entry in (
            entry for found in facts(Listing, share.benchmark) for entry in found.entries
        ):
            for cell in entry.cells:
                if cell.metric == share.metric and (not share.scores or cell.score in share.scores):
                    yield (entry.name, share.name, cell.value), placed


def _ranking_of(measured: Measured, facts: Overlay) -> str | None:
    """The stored ranking that has the columns which this one would be joined to."""
    stored = facts(Measured, f"dataset {measured.measure.dataset_key}")
    stored = [peer for peer in stored if peer.column.board != measured.column.board]
    if known := known_datasets(facts).get(measured.measure.parent):
        # Other measures' columns only help to tell namesakes apart, and it has none.
        stored = [peer for peer in stored if peer.column.task or _is_alike(peer, measured)]
    groups = groups_of([*stored, measured], known, facts)
    peers = {id(peer) for group in groups if measured in group.members for peer in group.members}
    rankings = rankings_among(groups_of(stored, known, facts), known)
    return next((iri for iri, group in rankings.items() if id(group.lead) in peers), None)


def _is_alike(a: Measured, b: Measured) -> bool:
    ours, theirs = a.measure, b.measure
    return ours.protocols == theirs.protocols and ours.metric_key == theirs.metric_key


def _on_a_benchmark(
    graph: Graph, facts: Overlay, table: Benchmark, columns: Sequence[ScoreColumn], named: str
) -> dict[Number, Placed]:
    """The benchmark gives the dataset. A column that bears a metric's own name needs no guess."""
    placed: dict[Number, Placed] = {}
    best = Selection(top=1)
    for row in leaderboard(graph, named, None, best)[:1]:
        told = (("dataset", row["dataset"]),)
        columns = [replace(old, corrected=told) for old in columns if row["dataset"]]
        placed |= _by_rule(columns, facts)
    scores = [(result.method, score) for result in table.results for score in result.scores]
    for name in {score.metric for _, score in scores}:
        with suppress(KgError):
            for row in leaderboard(graph, named, name, best)[:1]:
                on = Placed(Measure(row["dataset"], row["split"]), row["ranking"])
                for method, score in scores:
                    if score.metric == name:
                        placed[method, name, score.value.number] = on
    return placed
