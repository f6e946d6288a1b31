"""What a method is a size or spelling of, and which other methods it builds on."""

from collections.abc import Collection, Iterator

from kg.derive.introductions import Claim, Strength
from kg.derive.namesakes import Reporter, match
from kg.derive.rule import Facts
from kg.lexicon.methods import is_common, parse, points_nowhere, stems


def by_origin(facts: Facts, written: str) -> dict[str, Claim]:
    """For each paper that claims one, the shortest name that this one is a size or spelling of."""
    name = parse(written)
    found: dict[str, Claim] = {}
    settled: set[str] = set()
    # "GA + KL" is a combination, and no size of GA.
    is_sum = "+" in name.key.rstrip("+") and name.parts and "(" not in written
    for key in (name.key, *(() if is_sum else (stem.key for stem in name.stems))):
        for claim in facts(Claim, key):
            longer = found.get(claim.paper)
            if (
                longer
                and longer.strength == Strength.RECORDED
                and claim.strength < Strength.RECORDED
            ):
                settled.add(claim.paper)
            if claim.paper not in settled:
                found[claim.paper] = claim
    return found


def bases_of(
    facts: Facts, written: str, origin: str | None, context: Reporter, apart: Collection[str]
) -> Iterator[Claim]:
    """Established methods of other papers that stand anywhere in the name."""
    name = parse(written)
    for part in (name.head, *name.parts):
        start = 0
        while start < len(part):
            size, claim = _leading(facts, part[start : start + 5], context)
            start += size
            if not name.parts and size == len(part):
                return
            if claim and claim.paper != origin and claim.label.casefold() not in apart:
                yield claim


def _leading(facts: Facts, part: tuple[str, ...], context: Reporter) -> tuple[int, Claim | None]:
    """The longest run of words at the start that names a method, and how many words it has."""
    for size in range(len(part), 0, -1):
        if is_common(run := part[:size]) or points_nowhere(written := " ".join(run)):
            continue
        exact = [stem for stem in stems(run) if not stem.loose]
        if any(
            c.paper == context.paper and c.strength >= Strength.INITIALS
            for s in exact
            for c in facts(Claim, s.key)
        ):
            return size, None
        if (found := match(facts, exact, written, context)) and found.claim:
            is_firm = found.claim.strength >= Strength.TITLED and found.claim.method
            is_word = written.islower() and written.isalpha() and not found.claim.label.islower()
            if is_firm and (
                found.is_same_task
                or not is_word
                or (not found.claim.label[1:].islower() and found.claim.tasks)
            ):
                return size, found.claim
    return 1, None
