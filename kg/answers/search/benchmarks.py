"""From what a user typed to the benchmark or paper meant, or to an error that lists the choices."""

from collections import Counter
from collections.abc import Iterable

from kg.advice import Target, see
from kg.answers.search.datasets import RankingChoice, main_ranking
from kg.answers.search.suggestions import CHOICES_SHOWN, choices, did_you_mean
from kg.errors import NotFoundError, QueryError
from kg.graph import Graph
from kg.identity import name_key, page_iri, paper_iri, short, unshort
from kg.lexicon.aliases import alias_key
from kg.prose import counted
from kg.rows import Row


def benchmark_named(graph: Graph, text: str) -> str:
    """An IRI, or words that each occur in the task's or dataset's name."""
    if iri := page_iri(unshort(text.strip(), "sota")):
        if not graph.ask("describe", node=iri):
            message = f"No benchmark has the IRI {iri}."
            raise NotFoundError(see(message, Target.TEMPLATE, "benchmarks"))
        return iri
    found = graph.ask("benchmarks-named", name=text) or _however_spelled(graph, text)
    if len(found) != 1 and (main := main_ranking(graph, text, RankingChoice())):
        if main.board:
            return main.board
        if not found:
            message = f'Only papers\' tables are on "{text}", so it has no one benchmark.'
            raise QueryError(see(message, Target.TEMPLATE, "rankings"))
    found = found or _with_words(graph, name_key(text).split())
    if len(found) == 1:
        return str(found[0]["benchmark_iri"])
    if not found:
        near = did_you_mean(graph, text, "benchmark", "dataset")
        raise NotFoundError(f'No benchmark matches "{text}".{near}')
    boards = _by_board(graph, {row["benchmark_iri"] for row in found})
    if len(boards) == 1:
        return boards[0][2]
    listed = choices(f"{name} ({counted(size, 'result')})  {iri}" for size, name, iri in boards)
    advice = "Give more words, a whole name or an IRI"
    raise QueryError(f'{len(boards)} benchmarks match "{text}". {advice}:{listed}')


def _by_board(graph: Graph, benchmarks: set[str]) -> list[tuple[int, str, str]]:
    """Each board's size, with the name and IRI of its largest match. The largest comes first."""
    if len(benchmarks) > CHOICES_SHOWN:
        rows: list[Row] = graph.ask("benchmarks")
    else:
        members = (row for iri in benchmarks for row in graph.ask("board", benchmark=iri))
        rows = list({row["benchmark_iri"]: row for row in members}.values())
    sizes: Counter[str] = Counter()
    largest = {}
    for row in sorted(rows, key=lambda row: (row["results"], row["benchmark_iri"])):
        sizes[row["board_iri"]] += row["results"]
        if row["benchmark_iri"] in benchmarks:
            largest[row["board_iri"]] = (row["benchmark"], row["benchmark_iri"])
    found = [(sizes[board], *match) for board, match in largest.items()]
    return sorted(found, key=lambda board: (-board[0], board[1:]))


def _however_spelled(graph: Graph, text: str) -> list[Row]:
    """A dataset in any spelling, alone or after "TASK on"."""
    task, _, dataset = name_key(text).rpartition(" on ")
    found = graph.ask("benchmarks-spelled", spelling=alias_key("dataset", dataset))

    def is_of_the_task(row: Row) -> bool:
        return alias_key("task", row["benchmark"].partition(" on ")[0]) == alias_key("task", task)

    return list(filter(is_of_the_task, found)) if task else found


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


def papers_called(papers: Iterable[Row], text: str) -> list[str]:
    """Papers with this title, or whose IRI ends in this ID."""
    key = name_key(text)
    return [
        row["paper"]
        for row in papers
        if key in (name_key(row["title"] or row["paper"]), short(row["paper"]).casefold())
        or row["paper"].casefold().endswith(f"/{key}")
    ]


def paper_named(graph: Graph, text: str) -> str:
    """A link, an arXiv ID or DOI in any spelling, a SOTA2 ID, or a title."""
    if iri := paper_iri(unshort(text.strip(), "paper")):
        return iri
    found = papers_called(graph.ask("papers"), text)
    if len(found) == 1:
        return found[0]
    if not found:
        raise NotFoundError(f'No paper is "{text}".{did_you_mean(graph, text, "paper")}')
    raise QueryError(f'{len(found)} papers go by "{text}". Give one IRI:{choices(found)}')
