"""Running the rules on the keys that a build touched.

What a rule gave is not kept. A rule is pure, so running it on the facts as they were says what to
take back, and running it on the facts as they are says what to add.
"""

from collections.abc import Callable, Sequence
from typing import Any

from kg.derive.order import RULES, OutOfOrderError, unfinished_for
from kg.derive.rule import F, Rule
from kg.mapping.facts import Filed
from kg.store.facts import FactTable, Packed, Stored, decoder, number_of, pack, target

_BEFORE, _AFTER = 2, 3
_BATCH = 20_000
_REMEMBERED = 50_000


class _View:
    """The facts on one side of the build, as one rule sees them."""

    def __init__(self, table: FactTable, side: int, rule: Rule) -> None:
        self._table, self._side, self._rule = table, side, rule
        self._unfinished = unfinished_for(rule)
        self._others: dict[tuple[type, str], tuple[Sequence[Any], int]] = {}
        self._key = ""
        self._stored: list[Stored] = []
        self._own: dict[type, Sequence[Any]] = {}
        self.looked: set[int] = set()

    def __call__(self, kind: type[F], key: str) -> Sequence[F]:
        if key == self._key:
            if (own := self._own.get(kind)) is None:
                own = self._own[kind] = self._decoded(kind, self._stored)
            return own
        if (known := self._others.get((kind, key))) is None:
            found = self._decoded(kind, self._table.under(key, number := number_of(kind)))
            known = self._others[kind, key] = found, target(number, key)
        self.looked.add(known[1])
        return known[0]

    def _decoded(self, kind: type[F], stored: list[Stored]) -> list[F]:
        if kind in self._unfinished:
            raise OutOfOrderError(f"{self._rule.derive.__module__} reads {kind.__name__} too early")
        number, side = number_of(kind), self._side
        return [decoder(kind)(row[1]) for row in stored if row[0] == number and row[side]]

    def run(self, key: str, stored: list[Stored]) -> tuple[str, set[Filed]]:
        rule = self._rule
        if len(self._others) > _REMEMBERED:
            self._others.clear()
        self._key, self._stored, self._own, self.looked = key, stored, {}, set()
        triples, filed = [], set()
        if any(self(kind, key) for kind in rule.on):
            for made in rule.derive(key, self):
                if isinstance(made, str):
                    triples.append(made)
                elif isinstance(made[1], rule.files):
                    filed.add(made)
                else:
                    raise OutOfOrderError(f"{rule.derive.__module__} may not file {made[1]!r}")
        return "".join(triples), filed


def derive(table: FactTable, add: Callable[[list[str]], None]) -> list[str]:
    """Hand new triples to `add`, and return those that no longer hold."""
    added: set[str] = set()
    removed: set[str] = set()
    for number, rule in enumerate(RULES):
        table.settle()
        before, after = _View(table, _BEFORE, rule), _View(table, _AFTER, rule)
        texts: list[str] = []
        facts: list[Packed] = []
        looks: list[tuple[int, int, str]] = []
        for key in table.due(number, [number_of(kind) for kind in rule.on]):
            triples, filed = after.run(key, stored := table.under(key))
            if table.is_fresh:
                texts.append(triples)
            else:
                old_triples, old_filed = before.run(key, stored)
                old, new = set(old_triples.split("\n")), set(triples.split("\n"))
                added |= new - old
                removed |= old - new
                table.file(map(pack, old_filed - filed), -1)
                table.watch((), ((gone, number, key) for gone in before.looked - after.looked))
                filed -= old_filed
                after.looked -= before.looked
            facts += map(pack, filed)
            looks += [(looked, number, key) for looked in after.looked]
            if len(texts) + len(facts) + len(looks) >= _BATCH:
                _flush(table, add, texts, facts, looks)
        _flush(table, add, texts, facts, looks)
    table.settle()
    table.finish()
    # A triple may pass from one key to another, as when another benchmark comes to lead a board.
    add([f"{line}\n" for line in added - removed if line])
    return [f"{line}\n" for line in removed - added if line]


def _flush(
    table: FactTable,
    add: Callable[[list[str]], None],
    texts: list[str],
    facts: list[Packed],
    looks: list[tuple[int, int, str]],
) -> None:
    add([text for text in texts if text])
    table.file(facts, 1)
    table.watch(looks, ())
    for waiting in (texts, facts, looks):
        waiting.clear()
