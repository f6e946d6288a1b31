"""A user's question about rankings, as every front end puts it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from kg.answers import datasets, resolve, settings
from kg.answers.leaderboard import Selection, leaderboard
from kg.answers.sources import sources_named
from kg.errors import QueryError
from kg.graph import Graph
from kg.rows import Rows

if TYPE_CHECKING:
    from kg.answers.baselines import BaselineTable


@dataclass(frozen=True, slots=True)
class Question:
    """The fields are those of KnowledgeGraph.leaderboard. `sources` are as the user names them."""

    graph: Graph
    protocol: str | None = None
    split: str | None = None
    where: Mapping[str, object] = field(default_factory=dict)
    references: bool = True
    sources: Sequence[str] = ()
    as_recorded: bool = False
    published: bool = False
    ablations: bool = False
    top: int | None = None

    def leaderboard(self, benchmark: str, metric: str | None, once: bool = True) -> Rows:
        _check_top(self.top)
        if self.as_recorded and (self.protocol or self.split):
            raise QueryError("A benchmark as it is recorded has no other protocol or split.")
        asked = datasets.Asked(metric, self.protocol, self.split)
        # A filter on the shots picks the ranking that has them, if the dataset has one.
        shots = settings.protocol_in(self.where)
        if shots and not asked.protocol and not self.as_recorded:
            rankings = datasets.rankings_named(self.graph, benchmark)[0]
            if any(row["protocol"] == shots for row in rankings):
                asked = asked._replace(protocol=shots)
        target = resolve.ranking(self.graph, benchmark, asked, self.as_recorded)
        sources = sources_named(self.graph, list(self.sources)) if self.sources else None
        selection = Selection(
            where=self.where,
            references=self.references,
            sources=sources,
            as_recorded=self.as_recorded,
            once=once,
            published=self.published,
            ablations=self.ablations,
            top=self.top,
        )
        rows = leaderboard(self.graph, target.iri, target.metric, selection)
        rows.notes += target.notes
        return rows

    def table(
        self, names: Sequence[str], metrics: Sequence[str], methods: Sequence[str], top: int | None
    ) -> "BaselineTable":
        """`names` are those of several datasets, or else the words of one benchmark's."""
        from kg.answers.baselines import baselines

        _check_top(top)
        asked: Sequence[str | None] = metrics or [None]
        boards: dict[tuple[str, ...], list[Rows]] = {}
        for name in names if self._are_several(names) else [" ".join(names)]:
            own = _each_once(self.leaderboard(name, one, once=False) for one in asked)
            boards.setdefault(tuple(own), list(own.values()))
        return baselines(self.graph, list(boards.values()), methods, top)

    def _are_several(self, names: Sequence[str]) -> bool:
        """ "ImageNet top-1" is one name, and "MMLU 5-shot" with "MMLU 0-shot" two."""
        if len(names) < 2:
            return False
        found = [datasets.rankings_named(self.graph, name)[0] for name in names]
        if all(found) and len({rows[0]["dataset"] for rows in found}) == 1:
            return True
        return any(found[:-1]) and not datasets.rankings_named(self.graph, " ".join(names))[0]


def _check_top(top: int | None) -> None:
    if top is not None and top < 1:
        raise QueryError("The top must be at least 1.")


def _each_once(boards: Iterable[Rows]) -> dict[str, Rows]:
    """Two names may be of one ranking."""
    return {board[0]["ranking"] if board else " ".join(board.notes): board for board in boards}
