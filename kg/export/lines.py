"""Getting triples out of the engine as lines, and into one fixed order."""

import heapq
import io
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import groupby
from operator import itemgetter
from typing import IO

from pyoxigraph import DefaultGraph, Literal, NamedNode, Quad, RdfFormat, Store

from kg.vocab import KG

# Lines sorted in memory at a time: about 100 MB.
RUN = 400_000

Take = Callable[[list[bytes]], None]


class _LineSink(io.RawIOBase):
    def __init__(self, take: Take) -> None:
        self._take = take
        self._rest = b""

    def writable(self) -> bool:
        return True

    def write(self, data: bytes) -> int:  # type: ignore[override]
        lines = (self._rest + data).splitlines(keepends=True)
        self._rest = lines.pop() if lines and not lines[-1].endswith(b"\n") else b""
        self._take(lines)
        return len(data)


def whole(engine: Store, take: Take) -> None:
    engine.dump(_LineSink(take), RdfFormat.N_TRIPLES, from_graph=DefaultGraph())  # type: ignore[arg-type]


def around(
    engine: Store, nodes: Iterable[str], take: Take, is_kept: Callable[[Quad], bool]
) -> None:
    """Some nodes, the results on them, all that those lead to, and its corrections."""
    benchmark, corrects, name_key, same_name = (
        NamedNode(KG + term) for term in ("benchmark", "corrects", "nameKey", "sameNameKey")
    )

    def pointing(predicate: NamedNode, target: NamedNode | Literal) -> list[object]:
        return [quad.subject for quad in engine.quads_for_pattern(None, predicate, target)]

    corrected = {quad.object for quad in engine.quads_for_pattern(None, corrects, None)}
    aliased = {quad.object for quad in engine.quads_for_pattern(None, same_name, None)}
    waiting: list[object] = []
    ranking, score = NamedNode(f"{KG}ranking"), NamedNode(f"{KG}score")
    for start in map(NamedNode, nodes):
        waiting += [start, *pointing(benchmark, start)]
        for ranked in pointing(ranking, start):
            waiting += pointing(score, ranked) if isinstance(ranked, NamedNode) else ()
    seen = set()
    while waiting:
        if not isinstance(node := waiting.pop(), NamedNode) or node in seen:
            continue
        seen.add(node)
        quads = list(filter(is_kept, engine.quads_for_pattern(node, None, None)))
        take([f"{quad.triple} .\n".encode() for quad in quads])
        waiting += pointing(corrects, node) if node in corrected else ()
        for quad in quads:
            waiting.append(target := quad.object)
            if isinstance(target, Literal) and target in aliased and quad.predicate == name_key:
                waiting += pointing(same_name, target)


@contextmanager
def in_order(produce: Callable[[Take], None]) -> Iterator[Iterator[bytes]]:
    """The lines that `produce` gives, sorted and each once. Runs spill to temporary files."""
    with ExitStack() as files:
        runs: list[IO[bytes]] = []
        held: list[bytes] = []

        def take(lines: list[bytes]) -> None:
            held.extend(lines)
            if len(held) >= RUN:
                held.sort()
                runs.append(files.enter_context(tempfile.TemporaryFile(buffering=1 << 18)))
                runs[-1].writelines(held)
                runs[-1].seek(0)
                held.clear()

        produce(take)
        held.sort()
        yield map(itemgetter(0), groupby(heapq.merge(*runs, held) if runs else held))
