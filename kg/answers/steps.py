"""The Python steps that a template's header may name, for work that SPARQL does slowly."""

from collections.abc import Callable, Mapping
from itertools import groupby

from kg.answers.metrics import choose_metric, metrics_of
from kg.answers.progress import record_setters
from kg.errors import QueryError
from kg.graph import Graph
from kg.rows import Row, Rows


def _records(rows: Rows) -> Rows:
    rows = Rows(rows.columns, (row for row in rows if not row.get("role")))
    records = record_setters(rows)
    notes = []
    if rows and not rows[0]["direction"]:
        notes.append("Nothing says which way is better, so no result can be called a record.")
    elif undated := [row for row in rows if not row["date"]]:
        best = (max if rows[0]["direction"] == "higher" else min)(
            rows, key=lambda row: row["value"]
        )
        lead = (
            ""
            if best["date"]
            else f" The best of all is among them: {best['method']}, {best['value']:g}."
        )
        notes.append(f"Results with no date are left out ({len(undated)} of {len(rows)}).{lead}")
    return Rows(rows.columns, records, notes)


def _pareto_front(rows: Rows) -> Rows:
    if not all(row["x_direction"] and row["y_direction"] for row in rows):
        return Rows(rows.columns, notes=["One of the two metrics has no direction."])

    def merit(row: Row, axis: str) -> float:
        return float(row[axis] if row[f"{axis}_direction"] == "higher" else -row[axis])

    front = Rows(rows.columns)
    for _, group in groupby(sorted(rows, key=lambda row: -merit(row, "x")), lambda row: row["x"]):
        level = list(group)
        best = max(merit(row, "y") for row in level)
        if not front or best > merit(front[-1], "y"):
            front += [row for row in level if merit(row, "y") == best]
    return front


# Each step, the columns that it needs, and the parameters that name a metric.
_STEPS: dict[str, tuple[Callable[[Rows], Rows], set[str], tuple[str, ...]]] = {
    "records": (_records, {"date", "value", "method", "direction"}, ("metric",)),
    "pareto-front": (_pareto_front, {"x", "y", "x_direction", "y_direction"}, ("x", "y")),
}


def run(name: str, graph: Graph, rows: Rows, given: Mapping[str, object]) -> Rows:
    if name not in _STEPS:
        raise QueryError(f'There is no python-step "{name}". The steps: {", ".join(_STEPS)}.')
    step, needed, metrics = _STEPS[name]
    if missing := needed - {*rows.columns}:
        raise QueryError(f"The step {name} needs the columns {', '.join(sorted(missing))}.")
    found = step(rows)
    for parameter in metrics if not rows and given.get("benchmark") else ():
        benchmark = str(given["benchmark"])
        try:
            choose_metric(
                graph, benchmark, metrics_of(graph, benchmark, True), str(given.get(parameter))
            )
        except QueryError as error:
            found.notes.append(str(error))
    return found
