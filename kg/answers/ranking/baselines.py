"""What a new paper must compare against: what recent papers compare against, and the leaders."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from operator import itemgetter
from typing import NamedTuple

from kg.answers.ranking.leaderboard import Selection, competes, ranking_named
from kg.answers.search.datasets import RankingChoice
from kg.errors import QueryError
from kg.graph import Graph
from kg.lexicon.methods import is_everyday, lineage_as_written, parse, points_nowhere, spelling
from kg.lexicon.roles import is_fragment
from kg.lexicon.trust import is_own, is_published
from kg.prose import counted, some
from kg.rows import Row, Rows
from kg.vocab import KG

COLUMNS = (
    "method origin_paper papers value in_draft recent_papers why model origin_paper_title "
    "reporting_paper source line page board board_metric protocol ranking"
).split()
_LEADERS = 3
# The recent papers are those of a ranking's last years, and its latest few in any case.
_RECENT_YEARS, _LEAST_RECENT = 3, 10


class _Family(NamedTuple):
    """The rows of one paper's method in all its sizes and spellings, the best first."""

    origin: str | None
    rows: list[Row]

    @property
    def comparing(self) -> set[str]:
        """A name with no origin may be a paper's own, unless several papers' tables state it."""
        if self.origin:
            return {row["reporting_paper"] for row in self.rows} - {self.origin}
        stating = {row["reporting_paper"] for row in self.rows if row["attribution"] == "stated"}
        return stating if len(stating) > 1 else set()

    @property
    def name(self) -> str:
        return _family_name(_commonest(self.rows, _family_name)[0])

    @property
    def usual(self) -> Row:
        """Of the model that most papers list, the number that most of them print."""
        rows = _commonest(self.rows, lambda row: parse(row["method"]).model)
        rows = _commonest(sorted(rows, key=lambda row: not is_own(row)), itemgetter("scaled_value"))
        return rows[0]


def _commonest(rows: Sequence[Row], key: Callable[[Row], object]) -> list[Row]:
    """The rows with the key that most papers have. On a tie, those that come first."""
    alike = defaultdict(list)
    for row in rows:
        alike[key(row)].append(row)
    return max(alike.values(), key=lambda same: len({row["reporting_paper"] for row in same}))


def _family_name(row: Row) -> str:
    """ "R-152" is not shortened to a letter."""
    name: str = row["method"]
    family = row["family"] or (name if parse(name).is_sum else lineage_as_written(name))
    return family if len(family) > 1 else name


def baselines(
    graph: Graph, dataset: str, choice: RankingChoice, top: int, drafted: Collection[str] | None
) -> Rows:
    """`drafted` are the names in the rows of a draft's tables."""
    if top < 1:
        raise QueryError("The top must be at least 1.")
    ranking = ranking_named(graph, dataset, choice, Selection(references=False, once=False))
    if ranking.parts:
        raise QueryError(f"{dataset} has parts. Name one: {some(ranking.parts, 8)}.")
    entrants = [row for row in ranking if competes(row) and is_published(row) and _is_named(row)]
    families, recent = _families(entrants), _recent_papers(graph, entrants)
    leaders = families[:_LEADERS] if entrants and entrants[0]["direction"] else []
    compared = sorted(
        (family for family in families if family.comparing),
        key=lambda family: (-len(family.comparing & recent), -len(family.comparing)),
    )[:top]
    rows = Rows(COLUMNS, notes=_what_was_counted(entrants, recent, bool(compared)))
    for family in (*compared, *(leader for leader in leaders if leader not in compared)):
        reasons = {"compared": family in compared, "leads": family in leaders}
        shown = family.rows[0] if reasons["leads"] else family.usual
        found = shown | {
            "method": family.name,
            "origin_paper": family.origin,
            "papers": len(family.comparing),
            "value": shown["scaled_value"],
            "in_draft": None if drafted is None else _is_among(family, drafted),
            "recent_papers": len(family.comparing & recent),
            "why": ", ".join(reason for reason, holds in reasons.items() if holds),
            "model": shown["method"],
        }
        rows.add(*(found[column] for column in COLUMNS))
    if lacking := [row["method"] for row in rows if row["in_draft"] is False]:
        rows.notes.append(f"The draft's tables lack {some(lacking, 20)}.")
    rows.notes += ranking.notes
    return rows


def _is_named(row: Row) -> bool:
    name = row["method"]
    is_textbook = not row["origin_paper"] and is_everyday(lineage_as_written(name))
    return not (points_nowhere(name) or is_fragment(name) or is_textbook)


def _family_key(name: str) -> str:
    return spelling(name) if parse(name).is_sum else parse(name).lineage


def _families(rows: Sequence[Row]) -> list[_Family]:
    """In the order of their best rows. A row with no origin joins a name that has only one."""
    origins: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        origins[_family_key(row["method"])] |= {row["origin_paper"]} - {None}
    found = defaultdict(list)
    for row in rows:
        known = origins[key := _family_key(row["method"])]
        origin = min(known) if len(known) == 1 else row["origin_paper"]
        found[None if origin else key, origin].append(row | {"origin_paper": origin})
    return [_Family(origin, members) for (_, origin), members in found.items()]


def _recent_papers(graph: Graph, rows: Sequence[Row]) -> set[str]:
    """With no dates at all, every paper counts as recent."""
    reporting = {row["reporting_paper"] for row in rows}
    dates = {
        paper: row["value"]
        for paper in filter(None, reporting)
        for row in graph.ask("describe", node=paper)
        if row["property"] == f"{KG}date"
    }
    dated = sorted(((dates[paper], paper) for paper in reporting if dates.get(paper)), reverse=True)
    if not dated:
        return reporting
    since = str(int(dated[0][0][:4]) - _RECENT_YEARS + 1)
    return {paper for at, (day, paper) in enumerate(dated) if day >= since or at < _LEAST_RECENT}


def _is_among(family: _Family, drafted: Collection[str]) -> bool:
    keys = {_family_key(name) for row in family.rows for name in (row["method"], family.name)}
    return not keys.isdisjoint(map(_family_key, drafted))


def _what_was_counted(rows: Sequence[Row], recent: set[str], has_comparisons: bool) -> list[str]:
    if not rows:
        return ["No paper reports a named method on this ranking."]
    papers = counted(len({row["reporting_paper"] for row in rows}), "paper")
    notes = [f"{rows[0]['board']}, {rows[0]['board_metric']}: {papers}, {len(recent)} recent."]
    if not has_comparisons:
        notes.append("None of them is known to compare against another paper's method here.")
    return notes
