"""A user's question about rankings, as every front end puts it."""

from collections.abc import Mapping, Sequence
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
        if self.top is not None and self.top < 1:
            raise QueryError("The top must be at least 1.")
        asked = datasets.Asked(metric, self.protocol, self.split)
        # A filter on the shots picks the ranking that has them, if the dataset has one.
        if not asked.protocol and (shots := settings.protocol_in(self.where)):
            rankings = datasets.rankings_named(self.graph, benchmark)[0]
            if any(row["protocol"] == shots for row in rankings):
                asked = asked._replace(protocol=shots)
        target = resolve.ranking(self.graph, benchmark, asked, self.as_recorded)
        sources = sources_named(self.graph, list(self.sources)) if self.sources else None
        chosen = (self.where, self.references, sources, self.as_recorded, once)
        selection = Selection(*chosen, self.published, self.ablations, self.top)
        rows = leaderboard(self.graph, target.iri, target.metric, selection)
        rows.notes += target.notes
        return rows

    def table(
        self, names: Sequence[str], metrics: Sequence[str], methods: Sequence[str], top: int | None
    ) -> "BaselineTable":
        """`names` are those of several datasets, or else the words of one benchmark's."""
        from kg.answers.baselines import baselines

        whole = " ".join(names)
        are_several = len(names) > 1 and not datasets.rankings_named(self.graph, whole)[0]
        if not (
            are_several and any(datasets.rankings_named(self.graph, one)[0] for one in names[:-1])
        ):
            names = [whole]
        asked: Sequence[str | None] = [*dict.fromkeys(metrics)] or [None]
        boards = [
            [self.leaderboard(name, one, once=False) for one in asked]
            for name in dict.fromkeys(names)
        ]
        return baselines(self.graph, boards, methods, top)
