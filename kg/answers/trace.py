"""A method's trace: its origins, and under each one the first printing of every number."""

from kg.answers.provenance import Origin, by_origin
from kg.answers.reports import Report, reports_of
from kg.answers.scopes import scope_of
from kg.graph import Graph
from kg.rows import Rows, Topic, notes_on


class Trace:
    """`rows` are those of `provenance`, and `benchmark` is what they were narrowed to."""

    def __init__(self, graph: Graph, method: str, rows: Rows, benchmark: str | None) -> None:
        self._graph = graph
        self._name = None if notes_on(rows, Topic.OTHER_NAME) else method
        self._scope = scope_of(graph, None, benchmark, whole_dataset=True)
        self.origins = by_origin(graph.ask, method, rows)

    def reports(self, origin: Origin) -> list[Report]:
        name = self._name or origin.best["method"]
        return reports_of(self._graph, name, origin.paper, self._scope and self._scope.rankings)
