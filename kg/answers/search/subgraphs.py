"""The part of the graph that a task's or a benchmark's name stands for."""

from typing import NamedTuple

from kg.answers.search.benchmarks import benchmark_named
from kg.answers.search.datasets import RankingChoice, main_ranking, rankings_meant
from kg.answers.search.suggestions import did_you_mean
from kg.errors import NotFoundError
from kg.graph import Graph
from kg.identity import name_key, page_iri, unshort
from kg.lexicon.phrases import phrase_key
from kg.rows import Row
from kg.vocab import ID, KG, RDF, RDFS


class Subgraph(NamedTuple):
    """`rankings` are those that its benchmarks lead, or its dataset has. They hold others' rows."""

    benchmarks: set[str]
    rankings: set[str]

    def nodes(self, recorded: bool) -> set[str]:
        """What a slice starts from. As recorded, nothing is joined to a benchmark."""
        return self.benchmarks if recorded and self.benchmarks else self.benchmarks | self.rankings

    def holds(self, row: Row) -> bool:
        return row["ranking"] in self.rankings or row["benchmark_iri"] in self.benchmarks

    def with_tables(self, graph: Graph) -> set[str]:
        """Its benchmarks, and every table that has a column on one of its rankings."""
        rows = (row for iri in self.rankings for row in graph.ask("ranking-members", ranking=iri))
        joined = {row["benchmark_iri"] for row in rows if row["table_of"] or not self.benchmarks}
        return self.benchmarks | joined


def subgraph_of(graph: Graph, task: str | None, benchmark: str | None) -> Subgraph | None:
    """A task with its subtasks, or one benchmark, or both. None stands for all."""
    ours = None if benchmark is None else _of_a_benchmark(graph, benchmark)
    theirs = None if task is None else _of_a_task(graph, task)
    if not (ours and theirs):
        return ours or theirs
    both = Subgraph(ours.benchmarks & theirs.benchmarks, ours.rankings & theirs.rankings)
    if not both.benchmarks and not both.rankings:
        raise NotFoundError(f'Nothing on "{benchmark}" is of the task "{task}".')
    return both


def of_a_dataset(graph: Graph, text: str) -> Subgraph:
    """All of a dataset's rankings, and not only its main one. Any other text names a benchmark."""
    rankings = {row["ranking"] for row in rankings_meant(graph, text)}
    return Subgraph(set(), rankings) if rankings else _of_a_benchmark(graph, text)


def _of_a_benchmark(graph: Graph, text: str) -> Subgraph:
    main = main_ranking(graph, text, RankingChoice())
    if main and not main.board:
        return Subgraph(set(), {main.iri})
    node = benchmark_named(graph, text)
    # An IRI stands for that node alone, and a name for every benchmark that is joined to it.
    if page_iri(unshort(text.strip(), "sota")):
        return _of_a_node(graph, node)
    joined = {row["benchmark_iri"] for row in graph.ask("board", benchmark=node)}
    return _with_their_rankings(graph, {node} | joined, {main.iri} if main else set())


def _with_their_rankings(graph: Graph, benchmarks: set[str], others: set[str]) -> Subgraph:
    led = (row for iri in benchmarks for row in graph.ask("rankings-led", benchmark=iri))
    return Subgraph(benchmarks, {row["ranking"] for row in led} | others)


def _of_a_node(graph: Graph, iri: str) -> Subgraph:
    """Any node that holds results. A dataset holds those of its parts too."""
    node = {row["property"]: row["value"] for row in graph.ask("describe", node=iri)}
    match kind := node.get(f"{RDF}type", "node").removeprefix(KG):
        case "Benchmark":
            return _with_their_rankings(graph, {iri}, set())
        case "Ranking":
            return Subgraph(set(), {iri})
        case "Task":
            return _of_a_task(graph, iri)
        case "Dataset":
            rows = (
                row for row in graph.ask("benchmarks") if row["dataset"] == node[f"{RDFS}label"]
            )
            return _with_their_rankings(graph, {row["benchmark_iri"] for row in rows}, set())
        case "KnownDataset":
            parts = (row["dataset"] for row in graph.ask("subsets", whole=iri))
            keys = map(phrase_key, (node[f"{RDFS}label"], *parts))
            rows = (row for key in keys for row in graph.ask("rankings", key=key))
            if rankings := {row["ranking"] for row in rows}:
                return Subgraph(set(), rankings)
            raise NotFoundError(f"No number is ranked on the dataset {iri}.")
    raise NotFoundError(f"{iri} is a {kind.lower()}, and no benchmark, ranking, dataset or task.")


def is_ranking(iri: str) -> bool:
    return iri.startswith(f"{ID}ranking/")


def with_subtasks(tasks: list[Row], iris: set[str]) -> set[str]:
    """`tasks` are the rows of the template of that name."""
    while below := {row["task_iri"] for row in tasks if row["parent_iri"] in iris} - iris:
        iris = iris | below
    return iris


def _of_a_task(graph: Graph, task: str) -> Subgraph:
    tasks, key, iri = graph.ask("tasks"), name_key(task), unshort(task, "sota")
    named = (row for row in tasks if name_key(row["task"]) == key or row["task_iri"] == iri)
    wanted = with_subtasks(tasks, {row["task_iri"] for row in named})
    boards = {row["benchmark_iri"] for row in graph.ask("benchmarks") if row["task_iri"] in wanted}
    rankings = {
        row["ranking"]
        for row in graph.ask("rankings-led")
        if row["benchmark_iri"] in boards or name_key(row["task"] or "") == key
    }
    if not wanted and not rankings:
        raise NotFoundError(f'No task is named "{task}".{did_you_mean(graph, task, "task")}')
    return Subgraph(boards, rankings)
