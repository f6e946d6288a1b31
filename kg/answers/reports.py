"""A method's numbers ranking by ranking: the first printing of each, and who repeats it."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from kg.graph import Graph
from kg.lexicon.directions import is_cost
from kg.lexicon.methods import parse
from kg.lexicon.trust import is_own, is_published, trust_in
from kg.rows import Row


class Number(NamedTuple):
    """One value of one model. `repeats` has a row for each other paper that gives it."""

    first: Row
    repeats: list[Row]

    @property
    def is_own(self) -> bool:
        return is_own(self.first)


class Report(NamedTuple):
    """`numbers` has the origin's own first. `papers` counts those that report the method here."""

    ranking: Row
    numbers: list[Number]
    papers: int


def reports_of(
    graph: Graph, name: str, origin: str | None, rankings: Collection[str] | None
) -> list[Report]:
    """A name with no size stands for its family. The rankings that most papers use come first."""
    asked = parse(name)
    by_ranking: dict[str, list[Row]] = defaultdict(list)
    for row in graph.ask_often("reports", lineage=asked.lineage):
        its = parse(row["method"])
        is_meant = not asked.size or set(asked.size) == set(its.size)
        is_meant = is_meant and ("+" not in row["method"] or its.additions == asked.additions)
        is_wanted = rankings is None or row["ranking"] in rankings
        if is_wanted and row["origin_paper"] == origin and row["scaled_value"] is not None:
            by_ranking[row["ranking"]].append(row | {"is_meant": is_meant})
    reports = [_report(rows) for rows in by_ranking.values()]
    return sorted((report for report in reports if report.numbers), key=_standing)


def _report(rows: list[Row]) -> Report:
    known = {row["score_iri"] for row in rows}
    groups: dict[str, list[Row]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: row["repeats_iri"] in known):
        groups[row["repeats_iri"] if row["repeats_iri"] in known else row["score_iri"]].append(row)
    numbers = [
        Number(first, _one_a_paper(later, first["reporting_paper"]))
        for first, *later in groups.values()
        if any(row["is_meant"] for row in (first, *later))
    ]
    numbers.sort(
        key=lambda one: (not one.is_own, -len(one.repeats), trust_in(one.first["attribution"]))
    )
    reporting = (row for one in numbers for row in (one.first, *one.repeats))
    return Report(rows[0], numbers, len(_one_a_paper(reporting, None)))


def _one_a_paper(rows: Iterable[Row], other_than: str | None) -> list[Row]:
    papers = {row["reporting_paper"]: row for row in rows if is_published(row)}
    return [row for paper, row in papers.items() if paper != other_than]


def _standing(report: Report) -> tuple[object, ...]:
    row = report.ranking
    has_own = report.numbers[0].is_own
    return is_cost(row["board_metric"]), -report.papers, not has_own, row["standing"], row["board"]
