"""Long answers, as the engine gives them for a template's query, and found by that query."""

import json
import re
import sqlite3
import zlib
from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import Any

from xxhash import xxh3_128_digest

from kg.rows import Rows

SCHEMA = "CREATE TABLE answer (query BLOB PRIMARY KEY, template TEXT, columns BLOB)"
# The last column of a kept answer holds the node that each row is about.
PART = "index_part"


def _digest(query: str) -> bytes:
    return xxh3_128_digest(re.sub(r"(?m)^#.*\n", "", query).encode(errors="replace"))


def kept(index: sqlite3.Connection, query: str, with_parts: bool = False) -> Rows | None:
    found = index.execute("SELECT columns FROM answer WHERE query = ?", (_digest(query),))
    if (packed := found.fetchone()) is None:
        return None
    columns = json.loads(zlib.decompress(packed[0]))
    if not with_parts:
        del columns[PART]
    cells = (map(distinct.__getitem__, places) for distinct, places in columns.values())
    names = list(columns)
    return Rows(names, map(dict, map(zip, repeat(names), zip(*cells, strict=True))))


def keep(index: sqlite3.Connection, template: str, query: str, rows: Rows) -> None:
    columns = {name: _each_once(row[name] for row in rows) for name in rows.columns}
    packed = zlib.compress(json.dumps(columns, separators=(",", ":")).encode(), 3)
    index.execute("REPLACE INTO answer VALUES (?, ?, ?)", (_digest(query), template, packed))


def forget(index: sqlite3.Connection, query: str) -> None:
    index.execute("DELETE FROM answer WHERE query = ?", (_digest(query),))


def _each_once(cells: Iterable[Any]) -> tuple[Sequence[Any], Sequence[int]]:
    """A column's distinct values, and each cell's place among them."""
    distinct: list[Any] = []
    known: dict[object, int] = {}
    places = []
    for cell in cells:
        # Python takes 1, 1.0 and True for one key, and 0.0 and -0.0.
        key = cell if cell is None or type(cell) is str else (repr(cell),)
        if (place := known.setdefault(key, len(distinct))) == len(distinct):
            distinct.append(cell)
        places.append(place)
    return distinct, places
