"""What questions are asked of: one unchanging generation of a store, or an outside server."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable

from pyoxigraph import (
    BlankNode,
    Literal,
    NamedNode,
    QueryBoolean,
    QuerySolutions,
    QueryTriples,
    Triple,
)

from kg import templates
from kg.rows import Rows
from kg.vocab import XSD

_CONVERTERS: dict[NamedNode, Callable[[str], object]] = {
    NamedNode(XSD + name): convert
    for names, convert in (
        ("integer int long short nonNegativeInteger", int),
        ("double float decimal", float),
        ("boolean", lambda text: text in ("true", "1")),
    )
    for name in names.split()
}

Term = NamedNode | BlankNode | Literal | Triple | None
Answer = QuerySolutions | QueryBoolean | QueryTriples


class Graph(ABC):
    @abstractmethod
    def run(self, query: str) -> Rows:
        """Any query form as rows. ASK gives `ask`; a graph, `subject`, `predicate` and `object`."""

    def ask(self, template: str, /, **parameters: object) -> Rows:
        return self.run(templates.bundled(template).bind(parameters))


def plain(term: Term) -> object:
    """A term as the Python value that JSON would hold."""
    if type(term) is Literal:
        if (convert := _CONVERTERS.get(term.datatype)) is None:
            return term.value
        try:
            value = convert(term.value)
        except ValueError:
            return term.value
        # JSON has no NaN or infinity.
        return term.value if isinstance(value, float) and value - value != 0 else value
    if type(term) is NamedNode:
        return term.value
    return None if term is None else str(term)


def solution_rows(solutions: QuerySolutions) -> Rows:
    columns = [variable.value for variable in solutions.variables]
    return Rows(columns, (dict(zip(columns, map(plain, row), strict=True)) for row in solutions))


class TripleRows(Rows):
    """The answer to CONSTRUCT or DESCRIBE. It keeps its terms, so that it can be written as RDF."""

    def __init__(self, triples: Iterable[Triple]) -> None:
        columns = ("subject", "predicate", "object")
        self.triples = sorted(set(triples), key=str)
        rows = (dict(zip(columns, map(plain, triple), strict=True)) for triple in self.triples)
        super().__init__(columns, rows)


def as_rows(answer: Answer) -> Rows:
    if isinstance(answer, QueryBoolean):
        return Rows(["ask"], [{"ask": bool(answer)}])
    return solution_rows(answer) if isinstance(answer, QuerySolutions) else TripleRows(answer)
