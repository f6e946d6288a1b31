"""The numbers in a loaded paper's tables.

A draft draws on thousands and quotes few. So they are read from the tables as the store keeps
them, and a number's place is looked up only when it is quoted.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial

from kg.derive.origins.methods import Traced
from kg.derive.papers import work_of
from kg.derive.rule import Facts
from kg.graph import Graph
from kg.mapping.facts import Listing
from kg.rows import Row
from kg.vocab import KG

_MEASURE = {
    "dataset": "datasetName",
    "split": "split",
    "protocol": "protocolName",
    "measured": "measuredName",
}


class PrintedTables:
    def __init__(self, graph: Graph, facts: Facts) -> None:
        self._graph, self._facts = graph, facts
        self._about = cache(self._described)

    def _described(self, node: str | None) -> Row:
        rows = self._graph.ask("describe", node=node) if node else ()
        return {row["property"].removeprefix(KG): row["value"] for row in rows}

    def _place(self, evidence: str) -> Row:
        at = self._about(evidence)
        file = at.get("importedFile") or self._about(at.get("source")).get("mainFileName")
        return {"source": file, "line": at.get("line"), "page": at.get("page")}

    def of(self, paper: str) -> list[Row]:
        """In the order of the paper. A record's `locate` gives its place."""
        stated = self._graph.ask("printed-by", paper=paper)
        rankings = {row["score_iri"]: row["ranking"] for row in stated}
        title = work_of(self._facts, paper).title
        whose = {"reporting_paper": paper, "reporting_paper_title": title, "attribution": "stated"}
        iris = sorted({row["benchmark_iri"] for row in stated})
        tables = sorted(filter(None, (list(self._in(iri, rankings)) for iri in iris)), key=_start)
        return [record | whose for table in tables for record in table]

    def _in(self, table: str, rankings: Mapping[str, str | None]) -> Iterator[Row]:
        """`rankings` has the wanted scores, each with its ranking."""
        for listing in self._facts(Listing, table):
            headers = {column.metric: column.name for column in listing.columns}
            for entry in listing.entries:
                traced = self._facts(Traced, entry.method)
                for cell in (cell for cell in entry.cells if cell.score in rankings):
                    ranking = self._about(rankings[cell.score])
                    yield {
                        "method": entry.name,
                        "origin_paper": traced[0].origin if traced else None,
                        "configuration": entry.configuration,
                        "metric": headers[cell.metric],
                        "value": cell.value,
                        "value_text": cell.text,
                        "ranking": rankings[cell.score],
                        "result_iri": entry.result,
                        "benchmark_iri": table,
                        "locate": partial(self._place, cell.evidence),
                        **{column: ranking.get(term) for column, term in _MEASURE.items()},
                    }


def _start(table: Sequence[Row]) -> tuple[str, int, int]:
    at = table[0]["locate"]()
    return at["source"] or "", at["page"] or 0, at["line"] or 0
