"""The numbers that a doubt is about, and how a correction names them."""

from collections.abc import Sequence
from typing import NamedTuple

from kg.errors import NotFoundError
from kg.graph import Graph
from kg.rows import Row
from kg.vocab import KG

PARTS = ("dataset", "metric", "split", "protocol")
_TERMS = ("datasetName", "measuredName", "split", "protocolName")


class Measure(NamedTuple):
    dataset: str | None = None
    metric: str | None = None
    split: str | None = None
    protocol: str | None = None

    @property
    def in_words(self) -> str:
        return ", ".join(filter(None, self))


class Number(NamedTuple):
    """One score, as a row of the template `ranked`, with all the scores of its `column`."""

    row: Row
    column: Sequence[Row]
    measure: Measure
    is_placed: bool

    @property
    def alike(self) -> list[Row]:
        """The scores of its column that were placed, or left out, together with it."""
        shared = ("ranking", "measure_reason")
        return [row for row in self.column if all(row[key] == self.row[key] for key in shared)]

    @property
    def as_a_row(self) -> dict[str, object]:
        """The keys of a correction that takes in this number alone."""
        row = self.row
        table = {"benchmark": row["benchmark_iri"], "column": row["metric"]}
        return table | {"method": row["method"], "value": row["value"]}

    @property
    def as_a_column(self) -> dict[str, object]:
        """Likewise for those that are `alike`. Rows of another protocol stay where they are."""
        values = {row["value"] for row in self.alike if row["value"] is not None}
        is_whole = len(self.alike) == len(self.column)
        return self.as_a_row | {"method": None, "value": None if is_whole else sorted(values)}


def measure_of(graph: Graph, ranking: str) -> tuple[Measure, bool]:
    """What a ranking measures as far as that is known, and whether it is placed."""
    values = {row["property"]: row["value"] for row in graph.ask("describe", node=ranking)}
    return Measure(*(values.get(KG + term) for term in _TERMS)), f"{KG}isUnplaced" not in values


def number_of(graph: Graph, row: Row) -> Number:
    """Of the `row`, only `score_iri` and `metric_iri` are needed."""
    bounds = {"least": -1e308, "most": 1e308}
    column = graph.ask("ranked", by=f"{KG}metric", of=row["metric_iri"], **bounds)
    for score in column:
        if score["score_iri"] == row["score_iri"]:
            return Number(score, column, *measure_of(graph, score["ranking"]))
    raise NotFoundError("That number is no longer in the store.")
