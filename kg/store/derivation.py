"""Running the rules on the keys that a build touched.

What a rule gave is not kept. A rule is pure, so running it on the facts as they were says what to
take back, and running it on the facts as they are says what to add.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import repeat
from typing import Any

from kg.derive.order import RULES, OutOfOrderError, unfinished_for
from kg.derive.rule import F, Rule
from kg.mapping.facts import Fact, Filed
from kg.store.blocks import key_number, number_of
from kg.store.facts import FactTable, Look, pack
from kg.watcher import Advance

_BEFORE, _AFTER = 0, 1
_BATCH = 20_000
# Decoded facts take about five times their bytes, and up to twice this much is remembered.
_REMEMBERED_BYTES = 12 << 20
# Each rule's share of the time on real papers, in thousandths. It serves to tell the time left.
_SHARES = {"choosing": 520, "paper_words": 110, "methods": 45, "rankings": 45, "columns": 30}
_LEAST_SHARE = 12

# Some facts before the build and after it, their size, and their address.
_Found = tuple[Sequence[Any], Sequence[Any], int, int]


class _View:
    """The facts as one rule sees them, on either side of the build."""

    def __init__(self, table: FactTable, rule: Rule) -> None:
        self._table, self._rule = table, rule
        self._unfinished = unfinished_for(rule)
        self._has_any = cache(self._may_read)
        self._key, self._side = "", _AFTER
        self._own: dict[type, _Found] = {}
        self._recent: dict[tuple[type, str], _Found] = {}
        self._earlier: dict[tuple[type, str], _Found] = {}
        self._recent_bytes = 0
        self._looked: set[int] = set()
        self.own_kinds: set[type[Fact]] = set()

    def __call__(self, kind: type[F], key: str) -> Sequence[F]:
        if key == self._key:
            if (found := self._own.get(kind)) is None:
                found = self._own[kind] = self._fetched(kind, key)
                self.own_kinds.add(kind)
        else:
            if (found := self._recent.get((kind, key))) is None:
                found = self._earlier.get((kind, key)) or self._fetched(kind, key)
                self._recent[kind, key] = found
                self._recent_bytes += found[2] + 100
            self._looked.add(found[3])
        return found[1] if self._side else found[0]

    def _may_read(self, kind: type[Fact]) -> bool:
        if kind in self._unfinished:
            raise OutOfOrderError(f"{self._rule.derive.__module__} reads {kind.__name__} too early")
        return self._table.has_any(kind)

    def _fetched(self, kind: type[Fact], key: str) -> _Found:
        address = number_of(kind) + key_number(key)
        if not self._has_any(kind):
            return (), (), 0, address
        return *self._table.under(kind, key, address), address

    def run(self, key: str, side: int) -> tuple[str, set[Filed], set[int]]:
        """The rule's triples and facts for a key, and what it looked at under other keys."""
        if key != self._key:
            self._key, self._own = key, {}
            if self._recent_bytes > _REMEMBERED_BYTES:
                self._earlier, self._recent, self._recent_bytes = self._recent, {}, 0
        self._side, self._looked = side, set()
        rule, triples, filed = self._rule, [], set()
        if any(map(self, rule.on, repeat(key))):
            for made in rule.derive(key, self):
                if isinstance(made, str):
                    triples.append(made)
                elif isinstance(made[1], rule.files):
                    filed.add(made)
                else:
                    raise OutOfOrderError(f"{rule.derive.__module__} may not file {made[1]!r}")
        return "".join(triples), filed, self._looked


def derive(
    table: FactTable, add: Callable[[str], object], remove: Callable[[str], None], tell: Advance
) -> None:
    """`add` gets new lines of N-Triples, and `remove` outdated ones. A line may go to both."""
    shares = [_SHARES.get(rule.derive.__module__.split(".")[-1], _LEAST_SHARE) for rule in RULES]
    whole = sum(shares)
    for number, share in enumerate(shares):
        start = sum(shares[:number])
        for done in _apply(table, number, add, remove):
            tell(int(1000 * (start + share * done) / whole), 1000)
    table.settle()
    table.finish()


def _apply(
    table: FactTable, number: int, add: Callable[[str], object], remove: Callable[[str], None]
) -> Iterator[float]:
    """Runs one rule. Now and then it gives the share of its keys that is done."""
    table.settle()
    view = _View(table, RULES[number])
    count, keys = table.due(number, RULES[number].on)
    looks: list[Look] = []
    for done, key in enumerate(keys):
        if not done % (count // 500 + 1):
            yield done / count
        triples, filed, looked = view.run(key, _AFTER)
        watcher = key_number(key)
        if not table.is_fresh:
            old_triples, old_filed, old_looked = view.run(key, _BEFORE)
            if old_triples:
                old, new = set(old_triples.split("\n")), set(triples.split("\n"))
                remove("".join([f"{line}\n" for line in old - new if line]))
                triples = "".join([f"{line}\n" for line in new - old if line])
            table.file(map(pack, old_filed - filed), -1)
            table.note_looks((), [(gone, number, watcher) for gone in old_looked - looked])
            filed -= old_filed
            looked -= old_looked
        if triples:
            add(triples)
        if filed:
            table.file(map(pack, filed), 1)
        looks += [(seen, number, watcher) for seen in looked]
        if len(looks) >= _BATCH:
            table.note_looks(looks, ())
            looks.clear()
    table.note_looks(looks, ())
    table.note_own_looks(number, view.own_kinds)
