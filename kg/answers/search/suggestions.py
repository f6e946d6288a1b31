"""What to say when a name is not found, or could mean several things."""

from collections.abc import Iterable

from kg.graph import Graph
from kg.identity import name_key

CHOICES_SHOWN = 20


def did_you_mean(graph: Graph, text: str, *kinds: str) -> str:
    # Imported only when a name is not found, which keeps the usual answer quick.
    from kg.answers.search.finding import KINDS, TEXT_LIMIT, search

    near = search(graph, text[:TEXT_LIMIT], 5, kinds or KINDS)
    labels = {name_key(row["label"]): row["label"] for row in near}
    return f" Did you mean: {', '.join(labels.values())}?" if labels else ""


def choices(lines: Iterable[str]) -> str:
    listed = list(lines)
    more = [f"and {len(listed) - CHOICES_SHOWN} more"] if len(listed) > CHOICES_SHOWN else []
    return "".join(f"\n  {line}" for line in listed[:CHOICES_SHOWN] + more)
