"""Which rows of a template a changed triple can affect, worked out from the template's own text.

Triple patterns join a query's variables. If a triple that fits a pattern comes or goes, the rows
that change are those whose nodes lead to it along the other patterns. So we walk back from the
triple to one variable, and ask again about the nodes that we reach. The new graph is enough for
that: if a link on the way is gone too, the walk from that link arrives instead.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple, cast

from pyoxigraph import QuerySolutions, Store

from kg.vocab import PREFIXES, RDF

_NAME = r"<[^<>\s]*>|\w+:\w+"
_PATTERN = re.compile(
    rf"(\?\w+|;)\s+((?:a|{_NAME})(?:/(?:{_NAME}))*)\s+(\?\w+|{_NAME}|\"[^\"]*\"|\w+)(?!\s*,)"
)
_AT_ONCE = 5000

# The changed triples of each predicate: their subjects, and their objects, as in N-Triples.
Changes = dict[str, tuple[set[str], set[str]]]


class Step(NamedTuple):
    """Along a pattern: from its subject to its object, or back."""

    predicate: str
    is_back: bool
    to: str


Path = tuple[Step, ...]


def changes_in(lines: Iterable[str]) -> Changes:
    changes: Changes = defaultdict(lambda: (set(), set()))
    for line in filter(None, (line for text in lines for line in text.split("\n"))):
        subject, predicate, rest = line.split(" ", 2)
        changes[predicate][0].add(subject)
        changes[predicate][1].add(rest.removesuffix(".").rstrip())
    return changes


class Patterns:
    """A query's variables, and the steps between them. No walk passes through `?key`.

    `part` is the variable that each row is about, which all the others must lead to.
    """

    def __init__(self, query: str, part: str) -> None:
        self._steps: dict[str, list[Step]] = defaultdict(list)
        body = re.sub(r"(?m)^\s*(?:#|PREFIX).*", "", query)
        subject = ""
        for found in _PATTERN.finditer(body):
            subject = start = subject if found[1] == ";" else found[1]
            names = re.findall(f"{_NAME}|a", found[2])
            for number, predicate in enumerate(map(_whole, names), 1):
                is_last = number == len(names) and found[3].startswith("?")
                end = found[3] if is_last else f"{found.start()}/{number}"
                self._steps[start].append(Step(predicate, False, end))
                self._steps[end].append(Step(predicate, True, start))
                start = end
        if unread := re.search(r"\b(?!xsd)[a-z]+:[A-Za-z]+\b.*", _PATTERN.sub("", body)):
            raise ValueError(f"An indexed template may hold only plain patterns: {unread[0]}")
        met = {part, *(path[-1].to for path in self.paths_from(part))}
        if apart := self._steps.keys() - met:
            raise ValueError(f"No pattern leads from {part} to {min(apart)}.")

    def paths_from(self, variable: str, passed: tuple[str, ...] = ()) -> Iterator[Path]:
        """Every path from a variable. It ends at the latest where it meets itself."""
        passed = (*passed, variable)
        for step in dict.fromkeys(self._steps[variable]):
            yield (step,)
            if step.to not in passed and step.to != "?key":
                back = Step(step.predicate, not step.is_back, variable)
                further = self.paths_from(step.to, passed)
                yield from ((step, *path) for path in further if path[0] != back)

    def between(self, start: str, end: str) -> list[str]:
        """As property paths, the shortest first."""
        paths = (path for path in self.paths_from(start) if path[-1].to == end)
        simple = (path for path in paths if len({step.to for step in path}) == len(path))
        return list(dict.fromkeys(map(_written, sorted(simple, key=len))))

    def affected(self, engine: Store, variable: str, changes: Changes) -> set[str]:
        """The values of a variable in all rows that may have come, gone or changed."""
        starts: dict[str, set[str]] = defaultdict(set)
        for *way, last in self.paths_from(variable):
            if last.predicate in changes:
                back = (step._replace(is_back=not step.is_back) for step in reversed(way))
                starts[_written(back)] |= changes[last.predicate][last.is_back]
        found = starts.pop("", set())
        return found.union(*(_reached(engine, nodes, path) for path, nodes in starts.items()))


def _reached(engine: Store, nodes: Iterable[str], path: str) -> set[str]:
    query = f"SELECT DISTINCT ?end WHERE {{ ?start {path} ?end }}"
    return nodes_in(engine, about(query, "?start", nodes))


def nodes_in(engine: Store, queries: Iterable[str]) -> set[str]:
    """The first column of their answers, as in N-Triples."""
    return {str(row[0]) for query in queries for row in cast(QuerySolutions, engine.query(query))}


def about(query: str, variable: str, nodes: Iterable[str]) -> Iterator[str]:
    """The query, for the rows in which a variable is one of the nodes.

    LATERAL is Oxigraph's. It reaches into a subquery only if that selects the variable.
    """
    head, _, rest = query.partition("WHERE {")
    body, _, tail = rest.rpartition("}")
    waiting = iter(nodes)
    while some := " ".join(islice(waiting, _AT_ONCE)):
        yield f"{head}WHERE {{ VALUES {variable} {{ {some} }} LATERAL {{{body}}} }}{tail}"


def _whole(name: str) -> str:
    if name.startswith("<"):
        return name
    prefix, _, local = name.partition(":")
    return f"<{PREFIXES[prefix]}{local}>" if local else f"<{RDF}type>"


def _written(path: Iterable[Step]) -> str:
    return "/".join("^" * step.is_back + step.predicate for step in path)
