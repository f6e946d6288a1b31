"""A method's ancestors or descendants, step by step, by what the papers' texts say."""

from collections.abc import Iterator, Mapping, Sequence

from kg.advice import Advice, Pointer, Target
from kg.answers.search.models import models_named, no_such_method
from kg.errors import QueryError
from kg.graph import Graph
from kg.lexicon.methods import parse, spelling
from kg.rows import Row, Rows, grouped, only

COLUMNS = (
    "method relation parent parent_paper depth sentence source line page method_paper "
    "parent_paper_title method_paper_title method_iri parent_iri evidence_iri"
).split()
DEEPEST = 100


def lineage(graph: Graph, name: str, descendants: bool, depth: int) -> Rows:
    """The rows come in the order of a tree. Each method is followed once, where it is nearest."""
    if not 1 <= depth <= DEEPEST:
        raise QueryError(f"The depth must be from 1 to {DEEPEST}.")
    if not (names := models_named(graph, name).names):
        return Rows(COLUMNS, notes=[no_such_method(graph, name)])
    near, far = ("parent", "method") if descendants else ("method", "parent")
    links = graph.ask("lineage")
    onward = grouped(links, f"{near}_iri")
    layer = roots = _meant(graph, name, names, links, near)
    steps: dict[str, list[Row]] = {}
    for level in range(1, depth + 1):
        steps |= {node: [row | {"depth": level} for row in onward[node]] for node in layer}
        reached = (row[f"{far}_iri"] for node in layer for row in onward[node])
        layer = [node for node in dict.fromkeys(reached) if node not in steps]
    rows = Rows(COLUMNS, (only(row, COLUMNS) for row in _in_tree_order(roots, steps, far)))
    if any(onward[node] for node in layer):
        option = Pointer(Target.OPTION, "depth")
        rows.notes.append(Advice("The lineage goes on. A greater ", option, " shows more of it."))
    if not rows:
        rows.notes.append(_why_none(name, descendants))
    return rows


def _meant(
    graph: Graph, name: str, names: Sequence[str], links: Sequence[Row], end: str
) -> list[str]:
    """The methods at one end of the links that bear the name, or of which it is a size."""
    bearers = {row["method_iri"] for row in graph.ask_about_each("methods-named", names)}
    typed = parse(name)
    keys = {typed.key} if typed.additions else {typed.key, typed.lineage}
    meant = (row for row in links if row[f"{end}_iri"] in bearers or spelling(row[end]) in keys)
    return list(dict.fromkeys(row[f"{end}_iri"] for row in meant))


def _in_tree_order(
    roots: Sequence[str], steps: Mapping[str, Sequence[Row]], far: str
) -> Iterator[Row]:
    waiting = [row for root in reversed(roots) for row in reversed(steps[root])]
    followed = set(roots)
    while waiting:
        yield (row := waiting.pop())
        further = steps.get(node := row[f"{far}_iri"])
        if further and node not in followed and further[0]["depth"] > row["depth"]:
            followed.add(node)
            waiting += reversed(further)


def _why_none(name: str, descendants: bool) -> str:
    if descendants:
        return f'No loaded paper was found to say that its method extends or uses "{name}".'
    return (
        f'No sentence was found that says what "{name}" extends or uses. '
        "Only the text of the paper that introduced it can tell, so that paper must be built."
    )
