"""The best value over time."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby

from kg.answers.scopes import Scope
from kg.graph import Graph
from kg.rows import Row, Rows

COLUMNS = (
    "benchmark metric best method date gain_last_year results latest direction benchmark_iri"
).split()


def _merit(row: Row) -> float:
    value = float(row["scaled_value" if "scaled_value" in row else "value"])
    return value if row["direction"] == "higher" else -value


def record_setters(rows: Iterable[Row]) -> list[Row]:
    """The dated rows that beat every earlier one, oldest first. Ties on one day all count."""
    records: list[Row] = []
    dated = sorted(
        (
            row
            for row in rows
            if row["date"] and row["direction"] and row.get("role") != "reference"
        ),
        key=lambda r: r["date"],
    )
    for _, group in groupby(dated, lambda row: row["date"]):
        best = max(map(_merit, that_day := list(group)))
        if not records or best > _merit(records[-1]):
            records += [row for row in that_day if _merit(row) == best]
    return records


def progress(graph: Graph, scope: Scope | None) -> Rows:
    """A benchmark's last year is the one up to its latest dated result."""
    boards: set[str] = set()
    if scope:
        every = graph.ask("benchmarks")
        boards = {row["board_iri"] for row in every if row["benchmark_iri"] in scope.benchmarks}
    rankings: dict[str, list[Row]] = defaultdict(list)
    for row in graph.ask("view-progress"):
        if not scope or row["benchmark_iri"] in boards or row["ranking"] in scope.rankings:
            rankings[row["ranking"]].append(row)
    by_size = sorted(rankings.values(), key=len)
    fullest = {(rows[0]["benchmark_iri"], rows[0]["benchmark"]): rows for rows in by_size}
    found = Rows(COLUMNS)
    for rows in fullest.values():
        best = min(rows, key=lambda row: (-_merit(row), row["date"] or "~"))
        records, latest = record_setters(rows), max(row["date"] or "" for row in rows) or None
        year_before = f"{int(latest[:4]) - 1}{latest[4:]}" if latest else ""
        earlier = [row for row in records if row["date"] <= year_before]
        gain = float(f"{_merit(records[-1]) - _merit(earlier[-1]):.9g}") if earlier else None
        more = {
            "best": best["value"],
            "gain_last_year": gain,
            "results": len(rows),
            "latest": latest,
        }
        found.append({column: (best | more)[column] for column in COLUMNS})
    found.sort(key=lambda row: (-row["results"], row["benchmark"]))
    if undated := sum(not row["date"] for row in found):
        found.notes.append(
            f"On {undated:,} of these the best value has no date. A gain counts dated results only."
        )
    return found
