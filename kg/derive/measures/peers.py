"""Which columns of other papers are a column's peers, going by the numbers that they share.

Candidates come from an index of numbers, which keeps only a few witnesses of each. So a thousand
papers that print the same baselines cost a thousand look-ups, and one more paper changes nothing.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Set
from functools import cache

from msgspec.structs import replace

from kg.derive.measures import reasons
from kg.derive.measures.column_words import telling_stems
from kg.derive.measures.likeness import closeness, models_in_common
from kg.derive.measures.measure import PLAIN, Measure, Measured
from kg.derive.rule import Derived, Facts, Rule
from kg.lexicon import catalogue, trees, words
from kg.lexicon.phrases import phrase_key, stem
from kg.mapping.facts import Fact, Filed

_WITNESSES_OF_A_MEASURE = 3
_MEASURES_OF_A_NUMBER = 4
_MOST_PEERS = 12


class FirstChoice(Fact, frozen=True):
    """Under a column: its measure, before its peers are heard."""

    measured: Measured


class ColumnOf(Fact, frozen=True):
    """Under a table: one of its columns."""

    column: str


class Printing(Fact, frozen=True):
    """Under "number FAMILY=VALUE": a placed column that has it."""

    owner: str
    column: str
    measure: Measure


class Witnesses(Fact, frozen=True):
    """Under the same key: the earliest few of those columns for each measure, with their owners."""

    columns: tuple[tuple[str, str], ...]


FILED = (FirstChoice, ColumnOf, Printing)


def filed(measured: Measured) -> Iterator[Filed]:
    column = measured.column
    yield column.id, FirstChoice(measured)
    yield column.board, ColumnOf(column.id)
    if measured.is_placed:
        printing = Printing(column.owner, column.id, measured.measure)
        yield from ((f"number {number}", printing) for number in column.numbers)


def derive(key: str, facts: Facts) -> Derived:
    by_measure: dict[Measure, dict[str, str]] = defaultdict(dict)
    for printing in sorted(facts(Printing, key), key=lambda found: (found.owner, found.column)):
        by_measure[printing.measure].setdefault(printing.owner, printing.column)
    kept = [[*columns.items()][:_WITNESSES_OF_A_MEASURE] for columns in by_measure.values()]
    kept.sort(key=len, reverse=True)
    witnesses = (witness for columns in kept[:_MEASURES_OF_A_NUMBER] for witness in columns)
    yield key, Witnesses(tuple(sorted(witnesses)))


def sharing_numbers(measured: Measured, facts: Facts) -> list[Measured]:
    column = measured.column
    shared = Counter(
        other
        for number in column.numbers
        for witnesses in facts(Witnesses, f"number {number}")
        for owner, other in witnesses.columns
        if owner != column.owner
    )
    likeliest = sorted(
        (other for other in shared if shared[other] > 1), key=lambda other: (-shared[other], other)
    )
    found = [facts(FirstChoice, other)[0].measured for other in likeliest[:_MOST_PEERS]]
    ours = frozenset(column.numbers)

    def is_enough(other: Measured) -> bool:
        """Two models agree by chance too often, unless they are on one dataset."""
        least = 2 if other.measure.parent == measured.measure.parent else 3
        return models_in_common(ours, other.column.numbers) >= least

    return list(filter(is_enough, found))


def is_one_ranking(ours: Measured, theirs: Measured) -> bool:
    model = trees.model("join")
    return model.probability(pair_features(ours, theirs)) >= model.threshold


def with_its_peers(measured: Measured, facts: Facts) -> Measured:
    """The column and its peers vote, and it takes the winning measure that its own words allow."""
    peers = [other for other in sharing_numbers(measured, facts) if is_one_ranking(measured, other)]
    peers = [peer for peer in peers if allows(measured, peer.measure)]
    if not peers:
        return measured
    votes: Counter[Measure] = Counter()
    for voter in [*peers, measured] if measured.is_placed else peers:
        votes[voter.measure] += _weight(voter)
    best = max(votes, key=lambda measure: (votes[measure], repr(measure)))
    agreeing = [peer for peer in peers if peer.measure == best]
    measured = replace(measured, agrees_with=tuple(sorted(peer.column.id for peer in agreeing)))
    if measured.is_placed and best == measured.measure:
        return measured
    return replace(
        measured,
        measure=best,
        reason=reasons.taken((best.in_words, "its baselines' numbers elsewhere")),
        is_placed=True,
        confidence=max(peer.confidence for peer in agreeing),
        is_known=any(peer.is_known for peer in agreeing),
        needs_a_peer=all(peer.needs_a_peer for peer in agreeing),
    )


def _weight(voter: Measured) -> int:
    """A known measure has the names that most others use, and a stated protocol is no guess."""
    stated = sum(value in voter.measure.protocols for _, value in voter.outright)
    return (
        round(100 * voter.confidence)
        + 100 * (voter.is_known + stated)
        - 30 * voter.needs_a_peer
        + 30
    )


def allows(measured: Measured, measure: Measure) -> bool:
    """What a source states outright is never overruled."""
    theirs = {catalogue.aspect_of(protocol): protocol for protocol in measure.protocols}
    theirs |= {"dataset": measure.parent, "subset": measure.subset, "metric": measure.metric or ""}
    theirs["split"] = measure.split or "test"
    # Another paper's "semi-supervised" may be said of its own rows only.
    if any(
        name.startswith("few-") for name in {*measure.protocols} - {*measured.measure.protocols}
    ):
        return False
    if (
        "protocol" in dict(measured.column.corrected)
        and measure.protocols != measured.measure.protocols
    ):
        return False
    return all(_fits(value, theirs.get(part, PLAIN)) for part, value in measured.outright)


def _fits(stated: str, value: str) -> bool:
    """ "Few-shot" may be any number of shots, and "AP" may be box AP."""
    return (
        value == stated
        or value.endswith((f" {stated}", f"-{stated}"))
        or (stated.startswith("few-") and value not in (PLAIN, "0-shot"))
    )


def pair_features(ours: Measured, theirs: Measured) -> trees.Features:
    a, b = ours.measure, theirs.measure
    numbers = [{*side.column.numbers} for side in (ours, theirs)]
    models, values = (
        [{number.partition("=")[at] for number in side} for side in numbers] for at in (0, 2)
    )
    shared = numbers[0] & numbers[1]
    agreeing = {number.partition("=")[0] for number in shared}
    topics = [{*side.topics} - _everyday_stems() for side in (ours, theirs)]
    return {
        "shared numbers": min(10, len(shared)),
        "models with a shared number": min(10, len(agreeing)),
        "share of the numbers": _overlap(*numbers),
        "share of the values": _overlap(*values),
        "shared models": min(10, len(models[0] & models[1])),
        "shared models with other numbers": min(10, len(models[0] & models[1]) - len(agreeing)),
        "close in range": min(
            closeness(ours.column.span, theirs.column.span),
            closeness(theirs.column.span, ours.column.span),
        ),
        "alike in subject": _overlap(*topics) if all(topics) else -1,
        "alike in header": _overlap(
            telling_stems(ours.column.heading), telling_stems(theirs.column.heading)
        ),
        "cite one paper": _same(ours.cited, theirs.cited),
        "same dataset": _same(phrase_key(a.parent), phrase_key(b.parent)),
        "same metric": _same(a.metric and a.metric_key, b.metric and b.metric_key),
        "same subset": phrase_key(a.subset) == phrase_key(b.subset),
        "same split": (a.split or "test") == (b.split or "test"),
        "same protocols": a.protocols == b.protocols,
        "known measures": ours.is_known + theirs.is_known,
        "least confidence": round(
            min(side.confidence * side.is_placed for side in (ours, theirs)), 1
        ),
    }


@cache
def _everyday_stems() -> frozenset[str]:
    return frozenset(map(stem, words("plain") | words("function") | words("any-task")))


def _overlap(ours: Set[str], theirs: Set[str]) -> float:
    return (
        round(20 * len(ours & theirs) / min(len(ours), len(theirs))) / 20 if ours and theirs else 0
    )


def _same(ours: str | None, theirs: str | None) -> int:
    return 0 if not (ours and theirs) else 1 if ours == theirs else -1


RULE = Rule(derive, (Printing,), files=(Witnesses,))
