"""A method's numbers ranking by ranking: the first printing of each, and who repeats it."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from kg.answers.provenance.origins import Origin, by_origin
from kg.answers.search.subgraphs import of_a_dataset
from kg.graph import Graph
from kg.lexicon.directions import is_cost
from kg.lexicon.methods import Name, parse
from kg.lexicon.trust import is_own, is_published, trust_in
from kg.rows import Row, Rows, grouped


class Number(NamedTuple):
    """One value of one model. `repeats` has a row for each other paper that gives it."""

    first: Row
    repeats: list[Row]

    @property
    def is_own(self) -> bool:
        return is_own(self.first)

    @property
    def printed(self) -> str:
        """The words before its paper's name. A paper that is not loaded may have had it before."""
        earliest = self.first["first_printed_in"]
        if not earliest or earliest != self.first["reporting_paper"]:
            return "reported by"
        if self.is_own or self.first["is_origin_loaded"]:
            return "first printed by"
        return "earliest among the loaded papers in"


class Report(NamedTuple):
    """`numbers` has the origin's own first. `papers` counts those that report the method here."""

    ranking: Row
    numbers: list[Number]
    papers: int


class Trace:
    """`rows` are those of `provenance`, and `benchmark` is what they were narrowed to."""

    def __init__(self, graph: Graph, method: str, rows: Rows, benchmark: str | None) -> None:
        self._graph, self._asked = graph, parse(method)
        self._rankings = None if benchmark is None else of_a_dataset(graph, benchmark).rankings
        self.origins = by_origin(graph, method, rows)

    def reports(self, origin: Origin) -> list[Report]:
        """The rankings that most papers use come first."""
        lineage = parse(origin.best["method"]).lineage
        every = self._graph.ask("reports", lineage=lineage)
        is_loaded = any(
            row["first_printed_in"] and row["reporting_paper"] == origin.paper
            for row in every
            if row["attribution"] == "stated"
        )
        rows = [
            row | {"is_meant": self._is_meant(parse(row["method"])), "is_origin_loaded": is_loaded}
            for row in every
            if row["origin_paper"] == origin.paper and row["scaled_value"] is not None
            if self._rankings is None or row["ranking"] in self._rankings
        ]
        reports = map(_report, grouped(rows, "ranking").values())
        return sorted((report for report in reports if report.numbers), key=_prominence)

    def _is_meant(self, name: Name) -> bool:
        """A name with no size or addition stands for its family, but not for a sum of methods."""
        if self._asked.size or self._asked.additions:
            return self._asked.covers(name)
        return not name.additions or "+" not in name.key


def _report(rows: list[Row]) -> Report:
    known = {row["score_iri"] for row in rows}
    groups: dict[str, list[Row]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: row["repeats_iri"] in known):
        groups[row["repeats_iri"] if row["repeats_iri"] in known else row["score_iri"]].append(row)
    numbers = [
        Number(first, _other_papers(later, first["reporting_paper"]))
        for first, *later in groups.values()
        if any(row["is_meant"] for row in (first, *later))
    ]
    numbers.sort(key=_credibility)
    reporting = (row for number in numbers for row in (number.first, *number.repeats))
    return Report(rows[0], numbers, len(_other_papers(reporting, None)))


def _credibility(number: Number) -> tuple[bool, int, int]:
    return not number.is_own, -len(number.repeats), trust_in(number.first["attribution"])


def _other_papers(rows: Iterable[Row], other_than: str | None) -> list[Row]:
    papers = {row["reporting_paper"]: row for row in rows if is_published(row)}
    return [row for paper, row in papers.items() if paper != other_than]


def _prominence(report: Report) -> tuple[object, ...]:
    row = report.ranking
    has_own = report.numbers[0].is_own
    return is_cost(row["board_metric"]), -report.papers, not has_own, row["standing"], row["board"]
