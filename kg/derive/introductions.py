"""The names that a paper may claim, going by its title, a catalogue and the rows linked to it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cache

from kg.derive.papers import Work
from kg.derive.rule import Derived, Facts, Rule
from kg.identity import name_key
from kg.lexicon import words
from kg.lexicon.methods import (
    Name,
    expansion,
    is_common,
    key_of,
    named_by_title,
    parse,
    points_nowhere,
    spelling,
    start_spelled,
    stems,
    title_words,
    tokens,
)
from kg.mapping.facts import Credit, CreditedName, Fact
from kg.mapping.terms import about, text

# A paper with more families of rows than this is comparing methods, not presenting one.
_FEW_FAMILIES = 2


class Strength(IntEnum):
    """How firm a paper's claim to a name is, weakest first."""

    NONE = 0
    MAIN_ROW = 1
    NEAR_TITLE = 2
    IN_TITLE = 3
    INITIALS = 4
    TITLED = 5
    RECORDED = 6


class Claim(Fact, frozen=True):
    """Under a name's spelling: a paper that may have introduced it.

    `label` is the family's name, `method` its node if it has one, and `meaning` the words that it
    stands for. `tasks` are those on which the paper or the method has results.
    """

    paper: str
    strength: Strength
    label: str
    method: str | None
    first_seen: str | None
    tasks: tuple[str, ...]
    meaning: str | None = None
    is_short_name: bool = False


class OwnClaim(Fact, frozen=True):
    """Under a method's name key: how far its paper seems to have introduced it.

    `is_alone` if the paper has no row of another family.
    """

    method: str
    strength: Strength
    meaning: str | None
    is_alone: bool


def derive(paper: str, facts: Facts) -> Derived:
    if (work := facts(Work, paper)[0]).paper != paper:
        return
    credits = [credit for one in work.links for credit in facts(Credit, one)]
    tasks = tuple(sorted({credit.task for credit in credits if credit.task}))
    claims: dict[str, Claim] = {}

    def claim(
        key: str,
        sign: Strength,
        label: str,
        method: str | None,
        meaning: str | None = None,
        short: bool = False,
    ) -> None:
        known = claims.get(key)
        if len(key) > 1 and (
            not known or (not short, sign) > (not known.is_short_name, known.strength)
        ):
            claims[key] = Claim(paper, sign, label, method, work.first_seen, tasks, meaning, short)

    credits.sort(
        key=lambda credit: (not credit.other_names, len(credit.name), credit.name, credit.method)
    )
    for credit in credits:
        if credit.relation == "introduced" and not points_nowhere(credit.name):
            meaning = spelling(credit.other_names[0]) if credit.other_names else None
            for key, short in _names_of(credit):
                claim(key, Strength.RECORDED, credit.name, credit.method, meaning, short)
    rows: dict[str, Credit] = {}
    for credit in credits:
        is_linked = credit.relation in ("linked", "stated")
        if is_linked and not points_nowhere(credit.name):
            rows[credit.method] = credit
    named_rows = (credit for credit in reversed(credits) if credit.relation != "introduced")
    nodes = {spelling(credit.name): credit.method for credit in named_rows}
    if named := named_by_title(work.title or ""):
        claim(spelling(named), Strength.TITLED, named, nodes.get(spelling(named)))

    for one in (one for link in work.links if work.has_text for one in facts(CreditedName, link)):
        if one.paper in work.links and one.sign in ("titled", "announced", "abbreviated"):
            key, meaning = spelling(one.name), one.long_name and spelling(one.long_name)
            claim(
                key,
                Strength.INITIALS if one.sign != "titled" else Strength.TITLED,
                one.name,
                nodes.get(key),
                meaning,
            )

    reading = _Reading(work, set(claims), list(rows.values())) if rows else None
    for method, credit in rows.items():
        assert reading
        sign, stem, meaning = reading.strength_of(credit)
        yield name_key(credit.name), OwnClaim(method, sign, meaning, len(reading.families) == 1)
        if stem and stem not in claims:
            claim(stem, sign, start_spelled(credit.name, stem), nodes.get(stem), meaning)
    yield from claims.items()
    for key, made in claims.items():
        if made.strength == Strength.RECORDED and made.method and key != spelling(made.label):
            yield about(made.method, shortName=text(key))


def _names_of(credit: Credit) -> Iterator[tuple[str, bool]]:
    """A recorded method's keys, each with whether it is only a short form that we worked out."""
    yield spelling(credit.name), False
    if not credit.other_names:
        return
    full_name, *short_names = credit.other_names
    yield spelling(full_name), False
    for name in {credit.name: None, full_name: None}:
        long = title_words(name)
        for short in short_names:
            for stem in stems(tokens(short)):
                if len(stem.key) > 2 and expansion(stem.key, long) == key_of(long):
                    yield stem.key, True
        if len(long) > 2:
            yield "".join(word[0] for word in long), True
        # The Swin Transformer is called Swin.
        if len(long) == 2 and long[0] in map(str.casefold, short_names):
            yield long[0], True


def _runs(part: Sequence[str]) -> Iterator[str]:
    """The stems of each run of up to five words in a part of a name, the longest runs first."""
    for size in range(min(5, len(part)), 0, -1):
        for start in range(len(part) - size + 1):
            yield from (stem.key for stem in stems(part[start : start + size]) if not stem.loose)


class _Reading:
    """One paper's title and rows."""

    def __init__(self, work: Work, named: set[str], rows: list[Credit]) -> None:
        self.named = named
        self.year = int(work.first_seen[:4]) if work.first_seen else None
        self.title = title_words(work.title or "")
        self.phrases = {
            key_of(self.title[start : start + size])
            for size in range(1, 8)
            for start in range(len(self.title))
        }
        self.is_comparing = not words("comparing").isdisjoint(self.title)
        names = [parse(name) for name in sorted({credit.name for credit in rows})]
        self._every_family = {name.family for name in names}
        self.families = Counter(map(self._family_of, names))
        self.sharing: dict[str, int] = defaultdict(int)
        for name in names:
            for word in {word.casefold() for part in (name.head, *name.parts) for word in part}:
                self.sharing[word] += 1
        self._by_title = cache(self._read_title)
        in_the_title = (name for name in names if self._by_title(name)[0] >= Strength.IN_TITLE)
        self.presented = set(map(self._family_of, in_the_title))

    def _family_of(self, name: Name) -> str:
        """Beside a paper's row "MEGNet", its row "MEGNet-Full" is of that family."""
        starts = (name.family[:end] for end in range(2, len(name.family)))
        return next((start for start in starts if start in self._every_family), name.family)

    def strength_of(self, credit: Credit) -> tuple[Strength, str | None, str | None]:
        """The sign, the stem that the paper may claim, and the words that it abbreviates."""
        name = parse(credit.name)
        stem = name.stems[-1].key if name.stems else None
        if (found := self._by_title(name))[0] >= Strength.MAIN_ROW:
            return found
        if credit.relation == "linked" and self._is_main_row(name):
            return Strength.MAIN_ROW, None if name.parts or is_common(name.head) else stem, None
        return Strength.NONE, None, None

    def _read_title(self, name: Name) -> tuple[Strength, str | None, str | None]:
        parts = (name.head, *name.parts)
        if name.key in self.named or any(
            key in self.named for part in parts for key in _runs(part)
        ):
            return Strength.TITLED, None, None
        for stem in name.stems:
            if (
                len(stem.key) > 2
                and stem.key in self.phrases
                and not (len(name.head) == 1 and is_common(name.head))
            ):
                return Strength.IN_TITLE, None if is_common(name.head) else stem.key, None
        for stem in name.stems:
            if stem.key in words("common"):
                continue
            if meaning := expansion(stem.key.rstrip("+"), self.title, skips=0):
                return Strength.INITIALS, stem.key, meaning
            if self._abbreviated(stem.key):
                return Strength.NEAR_TITLE, stem.key, None
        # The paper's own idea may be any word of a longer name, as in "ResNet-50 + AA".
        telling = [
            word for part in parts for word in part if len(word) > 1 and not is_common([word])
        ]
        for word in telling:
            key = word.casefold().rstrip("+")
            if len(key) > 2 and not word[1:].islower() and self._abbreviated(key):
                return Strength.NEAR_TITLE, None, None
            if len(key) > 3 and len(telling) + len(name.head) > 2 and key in self.phrases:
                return Strength.NEAR_TITLE, None, None
        return Strength.NONE, None, None

    def _abbreviated(self, key: str) -> str | None:
        bare = re.sub(r"(?<=..)(?:net|[cr]?nn|gan|gcn|lstm)?(?:v?\d)?\+*$", "", key)
        return expansion(key.rstrip("+"), self.title) or expansion(bare, self.title)

    def _is_main_row(self, name: Name) -> bool:
        """With nothing in the title to go by, a paper's only or commonest family is its own."""
        if name.year is not None and not (self.year and 0 <= name.year - self.year <= 1):
            return False
        if all(map(is_common, (name.head, *name.parts))):
            return False
        total, family = self.families.total(), self._family_of(name)
        if len(self.families) == 1:
            return not self.is_comparing or bool(name.parts) or len(name.head) > 1
        if self.is_comparing:
            return False
        shared = max(
            (
                self.sharing[w.casefold()]
                for p in (name.head, *name.parts)
                for w in p
                if not is_common([w]) and not w.islower()
            ),
            default=0,
        )
        if family in self.presented or (shared > 1 and 2 * shared >= total):
            return True
        return len(self.families) <= _FEW_FAMILIES and not self.presented and name.year is None


RULE = Rule(derive, (Work,), files=(Claim, OwnClaim))
