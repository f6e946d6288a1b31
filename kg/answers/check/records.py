"""The numbers that a draft is set against. Its own are left out, in case it has been built."""

from functools import cache

from kg.answers.check.draft import DraftFacts
from kg.answers.provenance.origins import voted_origin
from kg.answers.ranking.leaderboard import Selection, leaderboard
from kg.derive.papers import work_of
from kg.graph import Graph
from kg.lexicon.methods import parse
from kg.records import Paper
from kg.rows import Row, Rows


class Records:
    def __init__(self, graph: Graph, draft: DraftFacts) -> None:
        self._graph, self._draft = graph, draft
        self.ranking, self._printed_by = cache(self._ranking), cache(self._printed)

    def _ranking(self, iri: str | None) -> Rows:
        rows = leaderboard(self._graph, iri, None, Selection(once=False)) if iri else Rows(())
        return rows.with_rows(filter(self._is_evidence, rows))

    def _is_evidence(self, row: Row) -> bool:
        is_ours = row["reporting_paper"] in self._draft.selves and row["attribution"] == "stated"
        return row["value"] is not None and not is_ours

    def _printed(self, paper: str) -> list[Row]:
        title = work_of(self._draft.facts, paper).title
        whose = {"reporting_paper": paper, "reporting_paper_title": title, "attribution": "stated"}
        rows = (row | whose for row in self._graph.ask("printed-by", paper=paper))
        return list(filter(self._is_evidence, rows))

    def printed_for(self, method: str, cited: tuple[Paper, ...]) -> list[Row]:
        """The cited papers' numbers, or those of the name's origin where the row cites nothing."""
        if cited:
            return [row for paper in cited for row in self._printed_by(paper.iri)]
        voted = voted_origin(self._graph, parse(method).lineage)
        return self._printed_by(voted["origin_paper"]) if voted else []
