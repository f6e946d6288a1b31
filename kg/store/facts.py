"""The rules' facts in the ledger, as they were before a build and as they are after it.

A row is a bundle: facts of one kind under one key, each with a change to the count of those who
file it. A build only appends rows, so the older ones are the facts as they were. At its end, it
merges those that it has added to. Rows lie in the order of their sources, and rules run in that
order, so that what a rule needs next is near, however large the store is.
"""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from msgspec import Raw, msgpack
from xxhash import xxh3_64_intdigest, xxh32_intdigest

from kg.derive.rule import F
from kg.mapping.facts import Fact, Filed
from kg.store.compression import MAGIC, compressed, decompressed
from kg.vocab import ID

SCHEMA = (
    # `counts` is null where each is 1.
    """TABLE IF NOT EXISTS bundle (id INTEGER PRIMARY KEY, kind INTEGER, key TEXT,
                                   takes_back INTEGER, counts BLOB, facts BLOB)""",
    "INDEX IF NOT EXISTS bundle_key ON bundle (kind, key)",
    # A rule, run for `key`, looked at the facts of another key.
    """TABLE IF NOT EXISTS watch (target INTEGER, rule INTEGER, key TEXT,
                                  PRIMARY KEY (target, rule, key)) WITHOUT ROWID""",
    # A rule has looked at this kind under the very key that it ran for.
    "TABLE IF NOT EXISTS own_look (rule INTEGER, kind INTEGER, UNIQUE (rule, kind))",
)
_COMPRESSED_FROM = 700
_WAITING_BYTES = 16 << 20
_UNDER = "SELECT id, counts, facts FROM bundle WHERE kind = ? AND key = ?"

# A fact's key, kind and bytes.
Packed = tuple[str, int, bytes]
# A bundle's number, counts and facts.
_Row = tuple[int, bytes | None, bytes]

_encode = msgpack.Encoder().encode
_split = msgpack.Decoder(list[Raw]).decode


@cache
def number_of(kind: type[Fact]) -> int:
    return xxh32_intdigest(kind.__name__.encode()) >> 1


@cache
def _decoder(kind: type[Fact]) -> Any:
    return msgpack.Decoder(list[kind]).decode  # type: ignore[valid-type]


def short(key: str) -> str:
    """A key as the ledger has it. Most begin alike."""
    return f"~{key[len(ID) :]}" if key.startswith(ID) else f" {key}"


def _whole(key: str) -> str:
    return ID + key[1:] if key[0] == "~" else key[1:]


def pack(filed: Filed) -> Packed:
    return short(filed[0]), number_of(type(filed[1])), _encode(filed[1])


def target(kind: int, short_key: str) -> int:
    """Six bytes are enough: where two are equal, a rule only runs once more than it must."""
    return xxh3_64_intdigest(short_key.encode(), kind) >> 17


def _opened(facts: bytes) -> bytes:
    return decompressed(facts) if facts.startswith(MAGIC) else facts


def _counted(rows: Iterable[_Row]) -> dict[bytes, int]:
    """The facts that somebody files."""
    total: Counter[bytes] = Counter()
    for _, counts, bundle in rows:
        facts = map(bytes, _split(_opened(bundle)))
        total.update(dict(zip(facts, msgpack.decode(counts), strict=True)) if counts else facts)
    return +total


def _in_order(facts: Iterable[bytes]) -> list[bytes]:
    return sorted(facts, key=xxh3_64_intdigest)


def _decoded(kind: type[F], rows: list[_Row]) -> tuple[list[F], int]:
    """With their size in bytes."""
    if not rows:
        return [], 0
    if len(rows) == 1 and not rows[0][1]:
        packed = _opened(rows[0][2])
    else:
        packed = _encode(list(map(Raw, _in_order(_counted(rows)))))
    return _decoder(kind)(packed), len(packed)


def _bundle(kind: int, key: str, changes: Mapping[bytes, int]) -> tuple[object, ...]:
    facts = _in_order(changes)
    counts = [changes[fact] for fact in facts]
    packed = _encode(list(map(Raw, facts)))
    if len(packed) >= _COMPRESSED_FROM:
        packed = compressed(packed, 1)
    if counts.count(1) == len(counts):
        return kind, key, False, None, packed
    return kind, key, min(counts) < 0, _encode(counts), packed


class FactTable:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db, self._run = connection, connection.execute
        self._waiting: dict[tuple[int, str], dict[bytes, int]] = {}
        self._waiting_bytes = 0
        # Rows up to the first were there before this build. Those up to the second are settled.
        self._old = self._settled = self._last_row()
        self._run("CREATE TEMP TABLE looked (target, rule, key)")
        self._run("CREATE TEMP TABLE changed (kind INTEGER, key TEXT, target INTEGER)")

    @property
    def is_fresh(self) -> bool:
        return not self._old

    def _last_row(self) -> int:
        return int(self._run("SELECT coalesce(max(id), 0) FROM bundle").fetchone()[0])

    def clear(self) -> None:
        for table in ("bundle", "watch", "own_look", "looked", "changed"):
            self._run(f"DELETE FROM {table}")
        self._waiting, self._old, self._settled = {}, 0, 0

    def file(self, facts: Iterable[Packed], change: int) -> None:
        """`change` is 1 to add, and -1 to take back."""
        waiting, size = self._waiting, 0
        for key, kind, fact in facts:
            size += len(fact) + 300
            if (changes := waiting.get((kind, key))) is None:
                waiting[kind, key] = {fact: change}
            elif count := changes.pop(fact, 0) + change:
                changes[fact] = count
        self._waiting_bytes += size
        if self._waiting_bytes >= _WAITING_BYTES:
            self._write()

    def _write(self) -> None:
        # A kind's rows lie together, since a rule reads few kinds.
        found = sorted(self._waiting.items(), key=lambda item: item[0][0])
        self._append(_bundle(kind, key, changes) for (kind, key), changes in found if changes)
        self._waiting, self._waiting_bytes = {}, 0

    def _append(self, bundles: Iterable[tuple[object, ...]]) -> None:
        self._db.executemany("INSERT INTO bundle VALUES (NULL, ?, ?, ?, ?, ?)", bundles)

    def watch(
        self, added: Iterable[tuple[int, int, str]], gone: Iterable[tuple[int, int, str]]
    ) -> None:
        self._db.executemany("INSERT INTO looked VALUES (?, ?, ?)", added)
        self._db.executemany("DELETE FROM watch WHERE (target, rule, key) = (?, ?, ?)", gone)

    def note_own_looks(self, rule: int, kinds: Iterable[type[Fact]]) -> None:
        looks = ((rule, number_of(kind)) for kind in kinds)
        self._db.executemany("INSERT OR IGNORE INTO own_look VALUES (?, ?)", looks)

    def settle(self) -> None:
        """Write what waits, and note where the facts now differ from those before the build."""
        self._write()
        if not self.is_fresh:
            select = "SELECT DISTINCT kind, key FROM bundle NOT INDEXED WHERE id > ?"
            touched = self._run(select, (self._settled,))
            changed = ((*place, target(*place)) for place in touched if self._differs(*place))
            self._db.executemany("INSERT INTO changed VALUES (?, ?, ?)", changed)
        self._settled = self._last_row()

    def _differs(self, kind: int, key: str) -> bool:
        rows = self._run(_UNDER, (kind, key)).fetchall()
        old = [row for row in rows if row[0] <= self._old]
        return not old or _counted(old).keys() != _counted(rows).keys()

    def due(self, rule: int, kinds: Sequence[type[Fact]]) -> tuple[int, Iterator[str]]:
        """The keys for which something that the rule looks at has changed, and their number."""
        among = f"kind IN ({', '.join(str(number_of(kind)) for kind in kinds)})"
        if self.is_fresh:
            select = f"SELECT key FROM bundle WHERE {among} GROUP BY key ORDER BY min(id)"
        else:
            select = f"""
                SELECT key FROM (
                    SELECT key FROM changed
                    WHERE {among} OR kind IN (SELECT kind FROM own_look WHERE rule = {rule:d})
                    UNION SELECT watch.key FROM changed
                    CROSS JOIN watch ON watch.target = changed.target AND rule = {rule:d})
                CROSS JOIN bundle USING (key) WHERE {among} GROUP BY key ORDER BY min(id)"""
        self._run("CREATE TEMP TABLE IF NOT EXISTS due (key TEXT)")
        self._run("DELETE FROM due")
        count = self._run(f"INSERT INTO due {select}").rowcount
        return count, (_whole(key) for (key,) in self._run("SELECT key FROM due"))

    def has_any(self, kind: type[Fact]) -> bool:
        select = "SELECT 1 FROM bundle WHERE kind = ? LIMIT 1"
        return bool(self._run(select, (number_of(kind),)).fetchone())

    def under(self, kind: type[F], short_key: str) -> tuple[list[F], list[F], int]:
        """The facts before the build and after it, and their size in bytes."""
        rows = self._run(_UNDER, (number_of(kind), short_key)).fetchall()
        after, size = _decoded(kind, rows)
        if self.is_fresh:
            return [], after, size
        old = [row for row in rows if row[0] <= self._old]
        return after if len(old) == len(rows) else _decoded(kind, old)[0], after, size

    def finish(self) -> None:
        self._run("INSERT OR IGNORE INTO watch SELECT * FROM looked ORDER BY 1, 2, 3")
        self._run(
            """CREATE TEMP TABLE unmerged AS
            SELECT DISTINCT kind, key FROM bundle AS new NOT INDEXED WHERE id > ?1 AND (takes_back
            OR ?1 AND EXISTS (SELECT 1 FROM bundle WHERE (kind, key) = (new.kind, new.key)
                              AND id <= ?1))""",
            (self._old,),
        )
        for place in self._run("SELECT * FROM unmerged"):
            counted = _counted(self._run(_UNDER, place))
            self._run("DELETE FROM bundle WHERE kind = ? AND key = ?", place)
            self._append([_bundle(place[0], place[1], counted)] if counted else ())


class Overlay:
    """The stored facts, with a file's own in front of them. Nothing is written."""

    def __init__(self, connection: sqlite3.Connection, filed: Iterable[Filed]) -> None:
        self._db = connection
        self._known: dict[tuple[type, str], list[Any]] = {}
        self.add(filed)

    def add(self, filed: Iterable[Filed]) -> None:
        for key, fact in filed:
            self._known.setdefault((type(fact), key), []).append(fact)

    def __call__(self, kind: type[F], key: str) -> Sequence[F]:
        if (kind, key) not in self._known:
            rows = self._db.execute(_UNDER, (number_of(kind), short(key))).fetchall()
            self._known[kind, key] = _decoded(kind, rows)[0]
        return self._known[kind, key]
