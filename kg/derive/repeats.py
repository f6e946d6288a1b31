"""One model's several numbers on a ranking: which is its first printing, and which repeat that."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from msgspec import Struct

from kg.derive.matching import Likeness, is_same_number, likeness
from kg.derive.origins.methods import Traced
from kg.derive.papers import work_of
from kg.derive.ranking import RankedMetric, Ranking, Scored
from kg.derive.rule import Derived, Facts, Rule, finding
from kg.document.precision import agree
from kg.identity import ARXIV
from kg.lexicon.methods import Name, parse, points_nowhere
from kg.lexicon.trust import trust_in
from kg.mapping.facts import Fact, ListedResult, ListedScore, Listing
from kg.mapping.terms import about, link, typed

_MOST_RIVALS = 20


class RowPapers(Fact, frozen=True, eq=False):
    """Under a benchmark: the origin of each named method, and each reporting paper with its date.

    With these, a ranking makes one look-up for a table, and not two for each score.
    """

    origins: dict[str, str | None]
    reporters: dict[str, tuple[str, str | None]]


def row_papers(benchmark: str, facts: Facts) -> Derived:
    entries = [entry for listing in facts(Listing, benchmark) for entry in listing.entries]
    named = (entry.method for entry in entries if not points_nowhere(entry.name))
    origins = {method: next((t.origin for t in facts(Traced, method)), None) for method in named}
    works = {entry.paper: work_of(facts, entry.paper) for entry in entries if entry.paper}
    yield benchmark, RowPapers(origins, {at: (w.paper, w.first_seen) for at, w in works.items()})


class _Printed(Struct, gc=False):
    """A score of a model that has a name. `paper` is None for one that a zoo measured."""

    cell: ListedScore
    entry: ListedResult
    listing: Listing
    name: Name
    value: float
    origin: str | None
    paper: str | None
    date: str | None

    @property
    def is_stated(self) -> bool:
        return self.listing.attribution == "stated"

    @property
    def is_in_its_origin(self) -> bool:
        return self.paper is not None and self.paper == self.origin


def derive(ranking: Ranking, rescaled: Mapping[str, float], facts: Facts) -> Derived:
    by_value: dict[float, list[_Printed]] = defaultdict(list)
    by_origin: dict[str | None, list[_Printed]] = defaultdict(list)
    for part in ranking.parts:
        yield from _two_values(part)
        for printed in _named_scores(part, rescaled, facts(RowPapers, part.benchmark)[0]):
            by_value[printed.value].append(printed)
            by_origin[printed.origin].append(printed)
    vouched: set[str] = set()
    for same in (same for equal in by_value.values() for same in _printings(equal)):
        yield from _traced(same)
        if any(printed.is_in_its_origin and printed.is_stated for printed in same):
            vouched.update(printed.cell.score for printed in same)
    for scores in by_origin.values():
        if any(printed.is_in_its_origin or printed.cell.score in vouched for printed in scores):
            yield from _against_the_origin(ranking, scores, vouched)


def _named_scores(
    part: RankedMetric, rescaled: Mapping[str, float], papers: RowPapers
) -> Iterator[_Printed]:
    for cell, entry, listing in part.scores:
        if cell.value is not None and entry.method in papers.origins:
            link = entry.paper if listing.attribution != "zoo" else None
            paper, date = papers.reporters[link] if link else (None, None)
            value, origin = rescaled.get(cell.score, cell.value), papers.origins[entry.method]
            yield _Printed(cell, entry, listing, parse(entry.name), value, origin, paper, date)


def _printings(equal: list[_Printed]) -> list[list[_Printed]]:
    """Scores of one value, grouped by their model. The earliest printing leads each group."""
    groups: list[list[_Printed]] = []
    # Two statements in one column are two results, which happen to tie. The archive repeats rows.
    stated: set[tuple[int, str]] = set()
    for printed in sorted(equal, key=_precedence):
        for at in range(max(0, len(groups) - _MOST_RIVALS), len(groups)):
            is_a_tie = (at, printed.cell.metric) in stated and printed.is_stated
            if not is_a_tie and _repeats(groups[at][0], printed):
                groups[at].append(printed)
                break
        else:
            at = len(groups)
            groups.append([printed])
        if printed.is_stated:
            stated.add((at, printed.cell.metric))
    return groups


def _precedence(printed: _Printed) -> tuple[object, ...]:
    """The origin's own statement leads, since a paper's revision may quote a later paper."""
    trust, has_additions = trust_in(printed.listing.attribution), bool(printed.name.additions)
    # A bare year sorts after its months, and no date after every year.
    date = f"{printed.date}-13" if printed.date else "~"
    standing = not printed.is_in_its_origin, not printed.paper, date, trust, has_additions
    # Within a month, arXiv's IDs are in the order of submission.
    return *standing, printed.paper or "", printed.cell.score


def _likeness(a: _Printed, b: _Printed) -> Likeness:
    return likeness(a.name, b.name, bool(a.origin and a.origin == b.origin))


def _repeats(a: _Printed, b: _Printed) -> bool:
    """For two scores of one value."""
    if not (alike := _likeness(a, b)).may_repeat:
        return False
    ours, theirs = a.entry.configuration, b.entry.configuration
    differ = ours and theirs and ours != theirs
    if a.listing is b.listing:
        return a.listing.attribution == "linked" and alike.should_agree and not differ
    is_quoted = a.paper and b.paper and (a.listing.is_in_a_paper or b.listing.is_in_a_paper)
    return bool(is_quoted or not differ)


def _traced(same: list[_Printed]) -> Derived:
    first = link(same[0].cell.score)
    earliest = link(_earliest([printed for printed in same if printed.listing.is_in_a_paper]))
    for printed in same:
        repeats = None if printed is same[0] else first
        yield about(printed.cell.score, repeats=repeats, firstPrintedIn=printed.paper and earliest)


def _earliest(printings: list[_Printed]) -> str | None:
    """The paper that leads, unless another is known to be earlier, be the leader the origin."""
    earliest = next(iter(printings), None)
    for printed in printings:
        if earliest and _is_earlier(printed, earliest):
            earliest = printed
    return earliest.paper if earliest else None


def _is_earlier(a: _Printed, b: _Printed) -> bool:
    """A bare year is no earlier or later than its months."""
    if not (a.date and b.date and a.paper and b.paper):
        return False
    if a.date == b.date and a.paper.startswith(ARXIV) and b.paper.startswith(ARXIV):
        return a.paper < b.paper
    return a.date[: len(b.date)] < b.date[: len(a.date)]


def _against_the_origin(ranking: Ranking, scores: list[_Printed], vouched: set[str]) -> Derived:
    """Whether the one origin of these scores gives each. If not, neither need be wrong."""
    by_model = defaultdict(list)
    for printed in (printed for printed in scores if printed.is_in_its_origin):
        by_model[printed.name.model].append(printed)
    for printed in (printed for printed in scores if printed.origin):
        cell, name, own = printed.cell, printed.entry.name, by_model[printed.name.model]
        # A link to the origin paper does not show that the paper gives the number.
        against = [other for other in own if other.is_stated or not printed.is_in_its_origin]
        if not against and cell.score not in vouched:
            continue
        matches = cell.score in vouched or any(_agree(printed, other) for other in against)
        yield about(cell.score, matchesOrigin=typed(str(matches).lower(), "boolean"))
        if not matches and not printed.is_in_its_origin and printed.listing.is_in_a_paper:
            stated = [other for other in against if other.is_stated] or against
            theirs = " or ".join(sorted({other.cell.text for other in stated})[:3])
            message = f"{name} has {cell.text} for {ranking.metric_name} on {ranking.name} "
            message += f"here, and {theirs} in the paper that introduced it."
            place = {"evidence": cell.evidence, "benchmark": ranking.board}
            yield finding("differs-from-origin", cell.score, name, message, **place)


def _agree(a: _Printed, b: _Printed) -> bool:
    as_recorded = (a.value, b.value) == (a.cell.value, b.cell.value)
    return a.value == b.value or is_same_number(a.cell.text, b.cell.text, on_one_scale=as_recorded)


def _two_values(part: RankedMetric) -> Derived:
    by_result: dict[str, list[Scored]] = defaultdict(list)
    for scored in part.scores:
        by_result[scored.entry.result].append(scored)
    for result, scores in by_result.items():
        if len(scores) < 2:
            continue
        values = {s.cell.text if s.cell.value is None else s.cell.value for s in scores}
        texts = [scored.cell.text for scored in scores]
        # One source may only round what another gives in full.
        if len(values) > 1 and not all(agree(min(texts), text) for text in texts):
            name = min(scored.entry.name for scored in scores)
            message = (
                f"{name} has both {min(texts)} and {max(texts)} for {part.name} on {part.label}."
            )
            evidence = max(scored.cell.evidence for scored in scores)
            yield finding("sources-disagree", result, name, message, evidence=evidence)


RULE = Rule(row_papers, (Listing,), files=(RowPapers,))
