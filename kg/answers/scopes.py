"""The part of the graph that a task's or a benchmark's name stands for."""

from typing import NamedTuple

from kg.answers import datasets, resolve
from kg.errors import NotFoundError
from kg.graph import Graph
from kg.identity import name_key, page_iri, unshort


class Scope(NamedTuple):
    """`rankings` are those that its benchmarks lead, or its dataset has. They hold others' rows."""

    benchmarks: set[str]
    rankings: set[str]

    def nodes(self, recorded: bool) -> set[str]:
        """What a slice starts from. As recorded, nothing is joined to a benchmark."""
        return self.benchmarks if recorded and self.benchmarks else self.benchmarks | self.rankings

    def with_tables(self, graph: Graph) -> set[str]:
        """Its benchmarks, and every table that has a column on one of its rankings."""
        members = (
            row for one in self.rankings for row in graph.ask("ranking-members", ranking=one)
        )
        return self.benchmarks | {
            row["benchmark_iri"] for row in members if row["table_of"] or not self.benchmarks
        }


def scope_of(
    graph: Graph, task: str | None, board: str | None, whole_dataset: bool = False
) -> Scope | None:
    """A task with its subtasks, or one benchmark, or both. None stands for all."""
    scopes = [
        *([_of_a_benchmark(graph, board, whole_dataset)] if board is not None else []),
        *([_of_a_task(graph, task)] if task is not None else []),
    ]
    if len(scopes) < 2:
        return scopes[0] if scopes else None
    return Scope(
        scopes[0].benchmarks & scopes[1].benchmarks, scopes[0].rankings & scopes[1].rankings
    )


def _of_a_benchmark(graph: Graph, text: str, whole_dataset: bool) -> Scope:
    if whole_dataset and (rows := datasets.rankings_meant(graph, text)):
        return Scope(set(), {row["ranking"] for row in rows})
    main = datasets.main_ranking(graph, text, datasets.Asked())
    if main and not main.board:
        return Scope(set(), {main.iri})
    chosen = {resolve.benchmark(graph, text)}
    # A name stands for every benchmark that is joined to it, and an IRI for that one alone.
    if not page_iri(unshort(text.strip(), "sota")):
        chosen |= {row["benchmark_iri"] for row in graph.ask("board", benchmark=min(chosen))}
    led = {row["ranking"] for one in chosen for row in graph.ask("rankings-led", benchmark=one)}
    return Scope(chosen, led | ({main.iri} if main else set()))


def _of_a_task(graph: Graph, task: str) -> Scope:
    tasks, key, iri = graph.ask("tasks"), name_key(task), unshort(task, "sota")
    wanted = {
        row["task_iri"] for row in tasks if name_key(row["task"]) == key or row["task_iri"] == iri
    }
    while below := {row["task_iri"] for row in tasks if row["parent_iri"] in wanted} - wanted:
        wanted |= below
    boards = {row["benchmark_iri"] for row in graph.ask("benchmarks") if row["task_iri"] in wanted}
    rankings = {
        row["ranking"]
        for row in graph.ask("rankings-led")
        if row["benchmark_iri"] in boards or name_key(row["task"] or "") == key
    }
    if not wanted and not rankings:
        raise NotFoundError(f'No task is named "{task}".{resolve.near(graph, task, "task")}')
    return Scope(boards, rankings)
