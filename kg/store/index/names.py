"""Everything that has a name, and the terms that find it. Terms are of three sorts:

resnet     a word of the name
_net       the end of such a word, by which a part of it is found
=resnet50  the whole name in any spelling, or else a key that finds it outright
"""

import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from kg.identity import short
from kg.lexicon import words
from kg.lexicon.aliases import alias_key, squeezed
from kg.lexicon.phrases import stem, words_in
from kg.rows import Row

# An IRI ends in what tells it from others, so its end makes a small index.
SCHEMA = """
CREATE TABLE thing (id INTEGER PRIMARY KEY, kind, label, iri, results, dataset);
CREATE INDEX thing_by_iri ON thing (substr(iri, -10));
CREATE VIRTUAL TABLE found USING fts5(
    terms, content='', detail=none, columnsize=0, tokenize="ascii tokenchars '_=.%+<>*'");
CREATE VIRTUAL TABLE vocabulary USING fts5vocab(found, row);
"""
# The templates that list the things, each with the variable that holds a thing.
TEMPLATES = {"names": "?iri", "datasets": "?dataset_iri", "papers": "?paper"}
SHORTEST_PART = 3
_LONGEST_WORD = 30
_WITH_IRI = "substr(iri, -10) = substr(?1, -10) AND iri = ?1"
_FIELDS = "kind, label, iri, results, dataset"
_SPLIT = re.compile(r"(?i)[ (]+(?:test(?:-dev)?|val|minival|dev)\)?$")


class Thing(NamedTuple):
    """`dataset` is the name of the dataset that it is, or that it is a benchmark on."""

    kind: str
    label: str
    iri: str
    results: int | None = None
    dataset: str | None = None


def is_listed(dataset: Row) -> bool:
    """A dataset that has nothing but leaderboards of its name is those benchmarks."""
    return bool(dataset["rankings"] > dataset["named_boards"])


def things(rows_of: Callable[[str], Iterable[Row]]) -> Iterator[Thing]:
    """`rows_of` gives the rows of one of the TEMPLATES."""
    yield from (Thing(**row) for row in rows_of("names"))
    for row in filter(is_listed, rows_of("datasets")):
        yield Thing("dataset", row["dataset"], row["dataset_iri"], row["scores"], row["dataset"])
    for row in rows_of("papers"):
        yield Thing("paper", row["title"] or short(row["paper"]), row["paper"])


def words_of(text: str) -> list[str]:
    """A year has two digits, however it is written.

    >>> words_of("WMT2014 German-English (+ResNet50)")
    ['wmt', '14', 'deen', 'resnet', '50']
    """
    keys = (word.key for word in words_in(text) if word.key[0].isalnum())
    return [stem(key) if key.isdigit() and len(key) == 4 else key for key in keys]


def outright(key: str) -> str:
    return "=" + re.sub(r"[^\w.%+<>*\x80-\U0010ffff]", "_", key)


def _terms(thing: Thing) -> str:
    found = words_of(thing.label)
    if thing.kind == "paper":
        return " ".join(dict.fromkeys(found))
    keys = [squeezed(thing.label)]
    if thing.kind == "task":
        telling = [word for word in found if word not in words("function")]
        initials = "".join(word[0] for word in telling) if len(telling) > 1 else ""
        keys += [alias_key("task", thing.label), initials]
    if thing.dataset:
        names = (thing.dataset, _SPLIT.sub("", thing.dataset))
        keys += [alias_key("dataset", name) for name in names]
    ends = (
        f"_{word[start:]}"
        for word in found
        if len(word) <= _LONGEST_WORD
        for start in range(1, len(word) - SHORTEST_PART + 1)
    )
    return " ".join(dict.fromkeys((*found, *ends, *map(outright, filter(None, keys)))))


class Names:
    def __init__(self, index: sqlite3.Connection) -> None:
        self._run = index.execute

    def add(self, new: Iterable[Thing]) -> None:
        for thing in new:
            row = self._run(f"INSERT INTO thing ({_FIELDS}) VALUES (?, ?, ?, ?, ?)", thing)
            terms = (row.lastrowid, _terms(thing))
            self._run("INSERT INTO found (rowid, terms) VALUES (?, ?)", terms)

    def forget(self, iri: str) -> None:
        gone = self._run(f"SELECT id, {_FIELDS} FROM thing WHERE {_WITH_IRI}", (iri,))
        for number, *fields in gone.fetchall():
            terms = (number, _terms(Thing(*fields)))
            self._run("INSERT INTO found (found, rowid, terms) VALUES ('delete', ?, ?)", terms)
            self._run("DELETE FROM thing WHERE id = ?", (number,))

    def with_iri(self, iri: str) -> list[Thing]:
        found = self._run(f"SELECT {_FIELDS} FROM thing WHERE {_WITH_IRI}", (iri,))
        return [Thing(*fields) for fields in found]

    def terms_starting(self, start: str, shortest: int, longest: int) -> list[str]:
        query = (
            "SELECT term FROM vocabulary WHERE term >= ?1 AND term < ?1 || char(1114111) "
            "AND length(term) BETWEEN ?2 AND ?3"
        )
        return [term for (term,) in self._run(query, (start, shortest, longest))]

    def matching(
        self, wanted: Sequence[Sequence[str]], kinds: Sequence[str], most: int, length: int | None
    ) -> list[Thing]:
        """What has a term of each list, under the `most` best names. A last " *" is any ending.

        The best are those of about this `length`, or without one the largest.
        """
        if not wanted or not all(wanted):
            return []
        match = " AND ".join(f"({' OR '.join(map(_quoted, terms))})" for terms in wanted)
        order = (
            "-sum(max(1, coalesce(results, 1)))" if length is None else "abs(length(label) - ?4)"
        )
        query = f"""
            SELECT {_FIELDS} FROM (
                SELECT json_group_array(id) AS ids, ?4 FROM found JOIN thing ON id = found.rowid
                WHERE found MATCH ?1 AND instr(?2, kind)
                GROUP BY lower(label) ORDER BY {order}, length(label), lower(label) LIMIT ?3
            ), json_each(ids) AS listed JOIN thing ON thing.id = listed.value"""
        return [
            Thing(*fields) for fields in self._run(query, (match, " ".join(kinds), most, length))
        ]


def _quoted(term: str) -> str:
    return f'"{term[:-2]}" *' if term.endswith(" *") else f'"{term}"'
