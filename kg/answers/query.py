"""Running a template for a user, with the Python step that its header may name."""

from collections.abc import Callable, Iterator, Mapping

from kg import templates
from kg.answers.ranking.progress import merit, record_setters
from kg.answers.search.benchmarks import benchmark_named, paper_named
from kg.answers.search.datasets import RankingChoice, main_ranking
from kg.answers.search.metrics import choose_metric, metrics_of
from kg.answers.search.models import no_such_method
from kg.errors import QueryError, SparqlSyntaxError
from kg.graph import Graph
from kg.identity import name_key
from kg.rows import Row, Rows, grouped
from kg.sparql import check_syntax
from kg.templates import Template


def ask(graph: Graph, template: Template, given: Mapping[str, object]) -> Rows:
    """Run a template, taking a benchmark or a paper as people write them."""
    values = {name: None if value is None else str(value) for name, value in given.items()}
    metric, method = values.get("metric"), values.get("method")
    if template.name == "best-over-time" and (text := values.get("benchmark")):
        main = main_ranking(graph, text, RankingChoice(metric))
        values |= {"benchmark": main.iri, "metric": metric or ""} if main else {}
    for name, find in (("benchmark", benchmark_named), ("paper", paper_named)):
        parameter, text = template.parameters.get(name), values.get(name)
        if parameter and parameter.type == "iri" and text is not None:
            values[name] = find(graph, text)
    if _is_bundled(template):
        rows = graph.ask(template.name, **values)
    else:
        rows = _run(graph, template, values)
    if template.name == "results" and metric and not any(row["metric"] for row in rows):
        # The template wants the exact name, and people type any letter case.
        known = {row["metric"] for row in graph.ask("metrics", benchmark=values.get("benchmark"))}
        for name in sorted(name for name in known if name_key(name) == name_key(metric)):
            found = graph.ask("results", **values | {"metric": name})
            rows += (row for row in found if row["metric"])
    if template.step:
        rows = _after_step(template.step, graph, rows, values)
    if not rows and method is not None and not graph.ask("methods-named", method=method):
        rows.notes.append(no_such_method(graph, method))
    return rows


def ask_in_parts(graph: Graph, template: Template, given: Mapping[str, object]) -> Iterator[Rows]:
    """The rows of `ask`. An answer that is narrowed, or that feeds a Python step, comes whole."""
    if given or template.step or (template.parameters and not _is_bundled(template)):
        return iter([ask(graph, template, given)])
    if _is_bundled(template):
        return graph.ask_in_parts(template.name)
    return graph.run_in_parts(template.bind({}))


def _run(graph: Graph, template: Template, values: Mapping[str, object]) -> Rows:
    try:
        return graph.run(template.bind(values))
    except SparqlSyntaxError:
        # With the values in it, the text is no longer the one that the user sees.
        check_syntax(template.text)
        raise


def _is_bundled(template: Template) -> bool:
    return template.name in templates.names() and template is templates.bundled(template.name)


def _records(scores: Rows) -> Rows:
    rows = [row for row in scores if not row.get("role")]
    found = Rows(scores.columns, record_setters(rows))
    if rows and not rows[0]["direction"]:
        found.notes.append("Nothing says which way is better, so no result can be called a record.")
    elif undated := sum(not row["date"] for row in rows):
        note = f"Results with no date are left out ({undated} of {len(rows)})."
        if not (best := max(rows, key=merit))["date"]:
            note += f" The best of all is among them: {best['method']}, {best['value']:g}."
        found.notes.append(note)
    return found


def _pareto_front(rows: Rows) -> Rows:
    if not all(row["x_direction"] and row["y_direction"] for row in rows):
        return Rows(rows.columns, notes=["One of the two metrics has no direction."])

    def along(row: Row, axis: str) -> float:
        return merit({"value": row[axis], "direction": row[f"{axis}_direction"]})

    front = Rows(rows.columns)
    for level in grouped(sorted(rows, key=lambda row: -along(row, "x")), "x").values():
        best = max(along(row, "y") for row in level)
        if not front or best > along(front[-1], "y"):
            front += [row for row in level if along(row, "y") == best]
    return front


# Each Python step, the columns that it needs, and the parameters that name a metric.
_PYTHON_STEPS: dict[str, tuple[Callable[[Rows], Rows], set[str], tuple[str, ...]]] = {
    "records": (_records, {"date", "value", "method", "direction"}, ("metric",)),
    "pareto-front": (_pareto_front, {"x", "y", "x_direction", "y_direction"}, ("x", "y")),
}


def _after_step(name: str, graph: Graph, rows: Rows, given: Mapping[str, str | None]) -> Rows:
    if name not in _PYTHON_STEPS:
        known = ", ".join(_PYTHON_STEPS)
        raise QueryError(f'There is no python-step "{name}". The steps: {known}.')
    step, needed, parameters = _PYTHON_STEPS[name]
    if missing := needed - {*rows.columns}:
        raise QueryError(f"The step {name} needs the columns {', '.join(sorted(missing))}.")
    found = step(rows)
    if not rows and (benchmark := given.get("benchmark")):
        metrics = metrics_of(graph, benchmark, as_recorded=True)
        for parameter in parameters:
            try:
                choose_metric(graph, benchmark, metrics, str(given.get(parameter)))
            except QueryError as error:
                found.notes.append(str(error))
    return found
