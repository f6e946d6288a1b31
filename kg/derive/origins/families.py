"""What a method is a size or spelling of, and which other methods it builds on."""

from collections.abc import Iterator

from kg.derive.origins.evidence import FIRM, RECORDS, Evidence, Sign, best_claim
from kg.derive.origins.namesakes import Reporter, task_sign
from kg.derive.origins.profiles import profile_of
from kg.derive.origins.tracing import established
from kg.derive.rule import Facts
from kg.lexicon.methods import is_common, key_of, parse, points_nowhere, stems

_LONGEST_NAME = 5


def family_of(facts: Facts, written: str, origin: str) -> Evidence | None:
    """The origin's claim to the shortest name that this one is a size or spelling of."""
    name, names = parse(written), profile_of(facts, origin).names
    keys = (name.key, *(() if name.is_sum else (stem.key for stem in name.stems)))
    claims = [claim for key in keys if (claim := best_claim(names.get(key, ())))]
    if not claims and not name.is_sum:
        # "Egret-RW" is a form of Egret, since one paper introduced both.
        openings = (key_of(name.head[:end]) for end in range(1, len(name.head)))
        claims = [claim for key in openings if (claim := best_claim(names.get(key, ())))]
    recorded = [claim for claim in claims if claim.sign in RECORDS]
    return (recorded or claims)[-1] if claims else None


def bases_of(facts: Facts, written: str, reporter: Reporter) -> Iterator[Evidence]:
    """Established methods of other papers that stand anywhere in the name."""
    name = parse(written)
    for part in (name.head, *name.parts):
        start = 0
        while start < len(part):
            size, claim = _leading(facts, part[start : start + _LONGEST_NAME], reporter)
            start += size
            is_the_whole_name = not name.parts and size == len(part)
            if claim and claim.paper != reporter.paper and not is_the_whole_name:
                yield claim


def _leading(
    facts: Facts, part: tuple[str, ...], reporter: Reporter
) -> tuple[int, Evidence | None]:
    """The longest run of words at the start that names a method, and how many words it has."""
    for size in range(len(part), 0, -1):
        if is_common(run := part[:size]) or points_nowhere(written := " ".join(run)):
            continue
        exact = (stem for stem in stems(run) if not stem.loose)
        _, claim = established(facts, exact, written, reporter) or (None, None)
        if claim and claim.paper == reporter.paper:
            return size, None
        if claim and claim.label and claim.method and claim.sign in FIRM:
            # In "GCN + attention", a word in lower case need not be the method of that name.
            is_a_word = written.islower() and written.isalpha() and claim.label.istitle()
            if not is_a_word or task_sign(facts, claim.paper, reporter) is Sign.SAME_TASK:
                return size, claim
    return 1, None
