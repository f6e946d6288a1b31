"""From what a user calls a source to the sources that they mean."""

from collections.abc import Iterable

from kg.advice import Target, see
from kg.errors import NotFoundError
from kg.graph import Graph
from kg.identity import name_key
from kg.rows import Row
from kg.store.head import paths_of_sources
from kg.store.snapshot import Snapshot

_DESCRIBING = ("source", "kind", "updated", "id", "licence", "url", "paper", "paper_title")


def sources_named(graph: Graph, names: Iterable[str]) -> set[str]:
    """By file name, kind or ID, or by whole parts of the path that it was built from."""
    rows, found = graph.ask("sources"), set()
    paths = paths_of_sources(graph.folder) if isinstance(graph, Snapshot) else {}
    for name in names:
        key = name_key(name).strip("/").removeprefix("./")
        meant = {
            row["source_iri"]
            for row in rows
            if key in (name_key(row["source"]), row["kind"], row["id"], row["source_iri"])
            or f"/{key}/" in f"{paths.get(row['id'], '').casefold()}/"
        }
        if not meant:
            raise NotFoundError(see(f'No source is "{name}".', Target.COMMAND, "sources"))
        found |= meant
    return found


def is_described_by(source: Row, text: str) -> bool:
    """Whether each word stands in what the list of sources says of one."""
    described = name_key(" ".join(source[column] or "" for column in _DESCRIBING))
    return all(word in described for word in name_key(text).split())
