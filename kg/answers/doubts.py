"""What the rules doubt about a ranking, as notes to stand beside it."""

from collections.abc import Collection
from itertools import groupby

from kg.advice import Target, see
from kg.graph import Graph
from kg.rows import Note, Topic

SUSPECT = "The direction is suspect: "
_LEADS = {
    "suspect-direction": SUSPECT,
    "mixed-scale": "Fractions and percentages are mixed: ",
    "off-scale": "The leader is suspect: ",
}
_SHOWN = 2


def doubts(graph: Graph, ranking: str, metrics: Collection[str] | None = None) -> list[str]:
    """With `metrics`, only the doubts about those."""
    rows = graph.ask("doubts", ranking=ranking)
    kept = (row for row in rows if metrics is None or row["metric_iri"] in metrics)
    notes: list[str] = []
    for rule, group in groupby(kept, lambda row: row["rule"]):
        if rule in _LEADS:
            messages = [row["message"] for row in group]
            more = len(messages) - _SHOWN
            rest = see(f" And {more} more.", Target.AUDIT_RULE, rule) if more > 0 else ""
            notes.append(Note.on(Topic.DOUBT, _LEADS[rule], " ".join(messages[:_SHOWN]), rest))
    return notes
