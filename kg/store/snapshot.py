"""Reading one published generation, which stays whole for as long as it is held."""

import fcntl
import os
import sqlite3
import weakref
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, count
from typing import Any

from pyoxigraph import QuerySolutions, Store

from kg import templates
from kg.errors import FailedQueryError, StaleGraphError, StoreError
from kg.graph import PART_ROWS, Answer, Graph, as_rows, solution_rows, sort
from kg.rows import Rows
from kg.sparql import syntax_error
from kg.store import index, recipe, seal
from kg.store.folder import Folder, lock
from kg.store.head import Head, current
from kg.store.index import answers
from kg.vocab import PREFIXES

_BENCHMARKS = "SELECT ?name ?iri { ?iri a kg:Benchmark OPTIONAL { ?iri skos:prefLabel ?name } }"
_BENCHMARKS_AT_ONCE = 20


class Snapshot(Graph):
    def __init__(self, folder: Folder, head: Head, generation: int, sealed: bool = True) -> None:
        self.folder = folder
        self.head, self._is_sealed = head, sealed
        self.is_damaged = False
        self._path = path = folder.generation(generation)
        weakref.finalize(self, os.close, lock(path, fcntl.LOCK_SH))
        if sealed and not seal.holds(path):
            raise OSError("its files are not as they were written")
        self._index = index.opened(path)
        try:
            self.engine = Store.read_only(path)
        except (OSError, RuntimeError):
            self.look_for_damage()
            raise

    def look_for_damage(self) -> None:
        self.is_damaged = self._is_sealed and seal.is_found_damaged(self._path)

    @contextmanager
    def whole_engine(self) -> Iterator[Store]:
        """The engine reports a damaged file as it does any other failure, so we look."""
        try:
            yield self.engine
        except (OSError, RuntimeError, sqlite3.DatabaseError, zlib.error) as error:
            self.look_for_damage()
            if not self.is_damaged:
                raise
            raise self.folder.damaged_graph() from error

    @contextmanager
    def answering(self, query: str, **dataset: Any) -> Iterator[Answer]:
        """The engine answers lazily, so its errors may come while the answer is read."""
        try:
            with self.whole_engine() as engine:
                yield engine.query(query, prefixes=PREFIXES, **dataset)
        except SyntaxError as error:
            raise syntax_error(query, error) from error
        except (RuntimeError, ValueError, OSError) as error:
            raise FailedQueryError(f"The query failed: {error}") from error

    def run(self, query: str) -> Rows:
        with self.answering(query) as answer:
            return as_rows(answer)

    @contextmanager
    def reading_index(self) -> Iterator[sqlite3.Connection | None]:
        with self.whole_engine():
            yield self._index

    def _kept(self, template: str, parameters: Mapping[str, object]) -> Rows | None:
        if not (bundled := templates.bundled(template)).is_indexed:
            return None
        with self.reading_index() as opened:
            return answers.kept(opened, bundled, bundled.bind(parameters)) if opened else None

    def ask(self, template: str, /, **parameters: object) -> Rows:
        return self._kept(template, parameters) or super().ask(template, **parameters)

    def ask_about_each(self, template: str, methods: Sequence[str]) -> Rows:
        """What is not kept takes one query, since a wide one is far slower to plan than to run."""
        if len(methods) < 2:
            return super().ask_about_each(template, methods)
        bundled = templates.bundled(template)
        kept = [self._kept(template, {"method": name}) for name in methods]
        others = [name for name, rows in zip(methods, kept, strict=True) if rows is None]
        asked = self._run_to_sort(bundled.on_methods(others))
        sort(asked, [(templates.TURN, False), *bundled.order])
        by_name = defaultdict(list)
        for row in asked:
            by_name[row.pop(templates.TURN)].append(row)
        turns = count()
        each = (rows or by_name[next(turns)] for rows in kept)
        return Rows(asked.columns[:-1], chain.from_iterable(each))

    def _run_to_sort(self, query: str) -> Rows:
        # The engine looks each text up again for every comparison, which costs 0.1 ms a row.
        return self.run(templates.without_order(query))

    def run_in_parts(self, query: str) -> Iterator[Rows]:
        with self.answering(query) as answer:
            if not isinstance(answer, QuerySolutions):
                yield as_rows(answer)
                return
            yield (part := solution_rows(answer, PART_ROWS))
            while len(part) == PART_ROWS and (part := solution_rows(answer, PART_ROWS)):
                yield part

    def ask_in_parts(self, template: str) -> Iterator[Rows]:
        """The first benchmarks are asked about by name, and the rest with the whole query.

        The whole query costs less than half as much a row, but gives no row until it has all.
        """
        bundled = templates.bundled(template)
        if not bundled.goes_by_benchmark:
            yield self.ask(template)
            return
        sort(benchmarks := self.run(_BENCHMARKS), [("name", False), ("iri", False)])
        iris = [row["iri"] for row in benchmarks]
        first, done = self._run_to_sort(bundled.on_benchmarks([])), 0
        while done < len(iris) and len(first) < PART_ROWS:
            some, done = iris[done : done + _BENCHMARKS_AT_ONCE], done + _BENCHMARKS_AT_ONCE
            first += self._run_to_sort(bundled.on_benchmarks(some))
        sort(first, bundled.order)
        yield first
        if done < len(iris):
            given = set(iris[:done])
            rest = (row for row in self.ask(template) if row["benchmark_iri"] not in given)
            yield Rows(first.columns, rest)


def latest(folder: Folder, held: Snapshot | None = None, any_release: bool = False) -> Snapshot:
    """The current generation; `held` if that still is."""
    head = current(folder)
    if not recipe.is_current(head.recipe) and not (any_release and head.recipe):
        raise StaleGraphError(f"The graph in {folder.shown} was made by another release.")
    if held and held.head.stamp == head.stamp and not held.is_damaged:
        return held
    while True:
        try:
            return Snapshot(folder, head, head.generation)
        except (OSError, RuntimeError) as error:
            # Two builds may have come and gone since the head was read.
            if (newer := current(folder)) == head:
                cause = f"The graph in {folder.shown} cannot be opened: {error}."
                raise StaleGraphError(cause) from error
            head = newer


def salvaged(folder: Folder) -> Snapshot:
    """With no ledger to say which is current: the newest generation that is whole."""
    numbers = folder.generations()[::-1]
    # Format 1 has no seals. Where any generation has one, those without were never published.
    sealed = any(seal.exists(folder.generation(number)) for number in numbers)
    for number in numbers:
        with suppress(OSError, RuntimeError):
            return Snapshot(folder, Head(number, None, None, 0, 0, 0, ""), number, sealed)
    raise StoreError(f"Neither the ledger nor any graph in {folder.shown} can be read.")


def last_change(folder: Folder) -> tuple[Snapshot | None, Snapshot]:
    """The graph before the last change, if there was one, and after it."""
    while True:
        after = latest(folder)
        if after.head.previous is None:
            return None, after
        try:
            return Snapshot(
                folder,
                after.head,
                after.head.previous,
                sealed=seal.exists(folder.generation(after.head.previous)),
            ), after
        except (OSError, RuntimeError) as error:
            if current(folder) == after.head:
                raise StoreError(f"The graph before the last change is gone: {error}.") from error
