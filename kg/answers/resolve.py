"""From what a user typed to the node that they meant, or to an error that lists the choices."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from kg import templates
from kg.advice import Target, see
from kg.answers import datasets
from kg.errors import NotFoundError, QueryError
from kg.graph import Graph
from kg.identity import name_key, page_iri, paper_iri, short, unshort
from kg.rows import Row, Rows
from kg.templates import Template

_CHOICES_SHOWN = 20


def ask(graph: Graph, template: Template, given: Mapping[str, object]) -> Rows:
    """Run a template, taking a benchmark or a paper as people write them."""
    values = dict(given)
    if template.name == "best-over-time" and (text := values.get("benchmark")):
        metric = values.get("metric")
        if main := datasets.main_ranking(
            graph, str(text), datasets.Asked(str(metric) if metric else None)
        ):
            values |= {"benchmark": main.iri, "metric": metric or ""}
    for name, find in (("benchmark", benchmark), ("paper", paper)):
        parameter = template.parameters.get(name)
        if parameter and parameter.type == "iri" and values.get(name) is not None:
            values[name] = find(graph, str(values[name]))
    if _is_bundled(template):
        rows = graph.ask(template.name, **values)
    else:
        rows = graph.run(template.bind(values))
    if template.name == "results" and values.get("metric") and not any(r["metric"] for r in rows):
        # The template wants the exact name, and people type any letter case.
        known = graph.ask("metrics", benchmark=values.get("benchmark"))
        key = name_key(str(values["metric"]))
        for name in sorted({row["metric"] for row in known if name_key(row["metric"]) == key}):
            rows += (
                row for row in graph.ask("results", **values | {"metric": name}) if row["metric"]
            )
    if step := template.step:
        from kg.answers.steps import run

        rows = run(step, graph, rows, values)
    if not rows and values.get("method") is not None:
        rows.notes += unknown_methods(graph, str(values["method"]))
    return rows


def ask_in_parts(graph: Graph, template: Template, given: Mapping[str, object]) -> Iterator[Rows]:
    """The rows of `ask`. An answer that is narrowed, or that feeds a Python step, comes whole."""
    if given or template.step:
        return iter([ask(graph, template, given)])
    if _is_bundled(template):
        return graph.ask_in_parts(template.name)
    return graph.run_in_parts(template.bind({}))


def _is_bundled(template: Template) -> bool:
    return template.name in templates.names() and template is templates.bundled(template.name)


def near(graph: Graph, text: str, kind: str) -> str:
    # Imported only when a name is not found, which keeps the usual answer quick.
    from kg.answers.search import Index

    return Index(graph).did_you_mean(text, kind)


def unknown_methods(graph: Graph, *names: str) -> list[str]:
    """A note for each of the names that no method bears."""
    return [
        f'No method is named "{name}".{near(graph, name, "method")}'
        for name in names
        if not graph.ask("methods-named", method=name)
    ]


def benchmark(graph: Graph, text: str) -> str:
    """An IRI, or words that each occur in the task's or dataset's name."""
    if iri := page_iri(unshort(text.strip(), "sota")):
        if not graph.ask("describe", node=iri):
            said = f"No benchmark has the IRI {iri}."
            raise NotFoundError(see(said, Target.TEMPLATE, "benchmarks"))
        return iri
    found = graph.ask("benchmarks-named", name=text) or _however_spelled(graph, text)
    if len(found) != 1 and (main := datasets.main_ranking(graph, text, datasets.Asked())):
        if main.board:
            return main.board
        if not found:
            said = f'Only papers\' tables are on "{text}", so it has no one benchmark.'
            raise QueryError(see(said, Target.TEMPLATE, "rankings"))
    found = found or _with_words(graph, name_key(text).split())
    if len(found) == 1:
        return str(found[0]["benchmark_iri"])
    if not found:
        raise NotFoundError(f'No benchmark matches "{text}".{near(graph, text, "benchmark")}')
    boards = _by_board(graph, {row["benchmark_iri"] for row in found})
    if len(boards) == 1:
        return boards[0][2]
    raise QueryError(
        f'{len(boards)} benchmarks match "{text}". Give more words, a whole name or an IRI:'
        + choices(
            f"{name} ({size:,} result{'s' * (size != 1)})  {iri}" for size, name, iri in boards
        )
    )


class ToRank(NamedTuple):
    """What is to be ranked: a ranking, or a benchmark on some metric."""

    iri: str
    metric: str | None
    notes: list[str]


def ranking(graph: Graph, text: str, asked: datasets.Asked, as_recorded: bool = False) -> ToRank:
    """A dataset's name gives its main ranking. Anything else names a benchmark."""
    if not as_recorded and (main := datasets.main_ranking(graph, text, asked)):
        return ToRank(main.iri, None, main.notes)
    iri = benchmark(graph, text)
    if asked.protocol or asked.split:
        return ToRank(datasets.beside(graph, iri, asked), None, [])
    return ToRank(iri, asked.metric, [])


def _by_board(graph: Graph, benchmarks: set[str]) -> list[tuple[int, str, str]]:
    """Each board's size, with the name and IRI of its largest match. The largest comes first."""
    if len(benchmarks) > _CHOICES_SHOWN:
        rows: list[Row] = graph.ask("benchmarks")
    else:
        members = (row for one in benchmarks for row in graph.ask("board", benchmark=one))
        rows = list({row["benchmark_iri"]: row for row in members}.values())
    sizes: Counter[str] = Counter()
    largest = {}
    for row in sorted(rows, key=lambda row: (row["results"], row["benchmark_iri"])):
        sizes[row["board_iri"]] += row["results"]
        if row["benchmark_iri"] in benchmarks:
            largest[row["board_iri"]] = (row["benchmark"], row["benchmark_iri"])
    found = [(sizes[board], *match) for board, match in largest.items()]
    return sorted(found, key=lambda one: (-one[0], one[1:]))


def _however_spelled(graph: Graph, text: str) -> list[Row]:
    """A dataset in any spelling, alone or after "TASK on"."""
    from kg.lexicon.aliases import alias_key

    task, _, dataset = name_key(text).rpartition(" on ")
    found = graph.ask("benchmarks-spelled", spelling=alias_key("dataset", dataset))
    return [
        row
        for row in found
        if not task
        or alias_key("task", row["benchmark"].partition(" on ")[0]) == alias_key("task", task)
    ]


def _with_words(graph: Graph, words: list[str]) -> list[Row]:
    if not words:
        return []
    found = [
        row
        for row in graph.ask("benchmarks-with", word=max(words, key=len))
        if all(word in name_key(f"{row['task']} on {row['dataset']}") for word in words)
    ]
    # In "classification ImageNet", the dataset's name is exact and the rest picks the task.
    exact = [row for row in found if set(name_key(row["dataset"]).split()) <= set(words)]
    return exact or found


def choices(lines: Iterable[str]) -> str:
    listed = list(lines)
    more = [f"and {len(listed) - _CHOICES_SHOWN} more"] if len(listed) > _CHOICES_SHOWN else []
    return "".join(f"\n  {line}" for line in listed[:_CHOICES_SHOWN] + more)


def papers_called(papers: Iterable[Row], text: str) -> list[str]:
    """Papers with this title, or whose IRI ends in this ID."""
    key = name_key(text)
    return [
        row["paper"]
        for row in papers
        if key in (name_key(row["title"] or row["paper"]), short(row["paper"]).casefold())
        or row["paper"].casefold().endswith(f"/{key}")
    ]


def paper(graph: Graph, text: str) -> str:
    """A link, an arXiv ID or DOI in any spelling, a SOTA2 ID, or a title."""
    if iri := paper_iri(unshort(text.strip(), "paper")):
        return iri
    found = papers_called(graph.ask("papers"), text)
    if len(found) == 1:
        return found[0]
    if not found:
        raise NotFoundError(f'No paper is "{text}".{near(graph, text, "paper")}')
    raise QueryError(f'{len(found)} papers go by "{text}". Give one IRI:{choices(found)}')
