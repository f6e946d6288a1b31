"""From a dataset's name to one of its rankings, with a note that names the others."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kg.advice import Advice, Pointer, Target, see
from kg.errors import NotFoundError
from kg.graph import Graph
from kg.identity import mint, name_key, page_iri, unshort
from kg.lexicon import catalogue
from kg.lexicon.aliases import alias_key
from kg.lexicon.headings import Reading, read
from kg.lexicon.phrases import key_of, phrase_key
from kg.prose import some
from kg.rows import Note, Row, Topic

_NAMED = 6
_PLAIN = ("none", "plain")


class Asked(NamedTuple):
    """Which of a dataset's rankings a user wants. The protocol "none" is the plain one."""

    metric: str | None = None
    protocol: str | None = None
    split: str | None = None


class Main(NamedTuple):
    """`board` is the benchmark that leads the ranking, unless only a paper's table does."""

    iri: str
    board: str | None
    notes: list[str]


def rankings_named(graph: Graph, text: str) -> tuple[list[Row], Asked]:
    """A dataset's rankings, the main one first, and what else the text asks: "ImageNet top-1"."""
    if page_iri(unshort(text.strip(), "sota")):
        return [], Asked()
    if rows := graph.ask("rankings", key=phrase_key(text)):
        return rows, Asked()
    reading = read(text)
    reading = reading if reading.of("dataset") else read(text.upper())
    found = [one.term for one in reading.of("dataset")]
    if len({term.name for term in found}) != 1:
        return _of_an_uncatalogued(graph, text)
    name, subset = found[0].name, next((term.subset for term in found if term.subset), None)
    rest = " ".join(word.text for word in reading.unknown)
    subsets = catalogue.subsets_of(catalogue.datasets()[name]).of(rest)
    if rest and not subsets:
        return [], Asked()
    whole = " / ".join(filter(None, (name, subset or "".join(subsets[:1]))))
    return graph.ask("rankings", key=phrase_key(whole)), _asked_in(reading)


def _asked_in(reading: Reading) -> Asked:
    return Asked(*("; ".join(reading.names(part)) or None for part in Asked._fields))


def _of_an_uncatalogued(graph: Graph, text: str) -> tuple[list[Row], Asked]:
    """By an alias that a correction gives it, or by its name before a metric, protocol or split."""
    if aliased := graph.ask("datasets-aliased", spelling=phrase_key(text)):
        keys = (phrase_key(row["dataset"]) for row in aliased)
        return [row for key in keys for row in graph.ask("rankings", key=key)], Asked()
    reading = read(text)
    name = reading.words[: reading.named[0].start] if reading.named else ()
    if name and reading.rest == name and all(o.term.kind in Asked._fields for o in reading.named):
        return graph.ask("rankings", key=key_of(name)), _asked_in(reading)
    return [], Asked()


def rankings_meant(graph: Graph, text: str) -> Sequence[Row]:
    """All of a dataset's rankings, or those of the metric, protocol or split that is named too."""
    rows, asked = rankings_named(graph, text)
    return _fitting(rows, asked) if rows else []


def main_ranking(graph: Graph, text: str, asked: Asked) -> Main | None:
    """None if the text names no dataset, or names a metric that only a benchmark can tell."""
    rows, implied = rankings_named(graph, text)
    asked = Asked(*(own or other for own, other in zip(asked, implied, strict=True)))
    if not rows:
        return None
    has_a_board = any(not row["table_of"] for row in rows)
    if asked.metric and has_a_board and not any(_is_of(row, asked.metric) for row in rows):
        return None
    chosen = _fitting(rows, asked)[0]
    board = None if chosen["table_of"] else chosen["benchmark_iri"]
    return Main(chosen["ranking"], board, _others(chosen, rows, graph))


def beside(graph: Graph, benchmark: str, asked: Asked) -> str:
    """The ranking of another protocol or split on a benchmark's dataset."""
    every = graph.ask("rankings-led", benchmark=benchmark)
    keys = {row["key"] for row in every}
    rows = [row for key in sorted(keys) for row in graph.ask("rankings", key=key)]
    if not rows:
        raise NotFoundError(
            "This benchmark's dataset is not known, so it has no protocol or split."
        )
    rows.sort(key=lambda row: row["benchmark_iri"] != benchmark)
    return str(_fitting(rows, asked)[0]["ranking"])


def _is_of(row: Row, metric: str) -> bool:
    names = (row["metric"], row["board_metric"])
    return any(alias_key("metric", name) == alias_key("metric", metric) for name in names)


def _canonical(text: str, kind: str) -> set[str]:
    """ "five shot, CoT" is 5-shot and chain-of-thought."""
    names = set()
    for part in filter(None, map(str.strip, text.replace(",", ";").split(";"))):
        reading = read(part)
        if not reading.of("plain") and name_key(part) not in _PLAIN:
            names.update(reading.names(kind) if reading.of(kind) else [name_key(part)])
    return names


def _fitting(rows: Sequence[Row], asked: Asked) -> Sequence[Row]:
    tests = {
        "protocol": lambda row, text: (
            _canonical(text, "protocol") == _canonical(row["protocol"] or "", "protocol")
        ),
        "split": lambda row, text: (
            _canonical(text, "split") == _canonical(row["split"] or "", "split")
        ),
        "metric": _is_of,
    }
    dataset = catalogue.datasets().get(rows[0]["dataset"])
    if dataset and _canonical(asked.protocol or "", "protocol") == {dataset.plain_protocol}:
        asked = asked._replace(protocol="none")
    for part, fits in tests.items():
        if text := getattr(asked, part):
            if not (kept := [row for row in rows if fits(row, text)]):
                known = _listed(row[part] or "none" for row in rows)
                raise NotFoundError(
                    f'{rows[0]["dataset"]} has no ranking with the {part} "{text}". '
                    f"It has: {known}."
                )
            # Of two metrics that differ only in letter case, the one that is typed is meant.
            rows = sorted(
                kept,
                key=lambda row: (
                    part == "metric"
                    and row["board_metric"] != text
                    and name_key(row["board_metric"]) == name_key(text)
                ),
            )
    return rows


def _listed(names: Iterable[str]) -> str:
    return some(dict.fromkeys(names), _NAMED)


def _others(chosen: Row, rows: Sequence[Row], graph: Graph) -> list[str]:
    said: list[str] = []
    for part, kind in (("protocol", "Protocols"), ("split", "Splits"), ("metric", "Metrics")):
        sizes: Counter[str] = Counter()
        for row in (row for row in rows if row[part] != chosen[part]):
            sizes[row[part] or "none"] += row["scores"]
        if sizes:
            names = _listed(name for name, _ in sizes.most_common())
            said.append(Advice(f" {kind} (", Pointer(Target.OPTION, part), f"): {names}."))
    apart = [row for row in rows if not row["table_of"] and row["task"] != chosen["task"]]
    # A run that has joined this ranking is on no other task, whatever else it measured.
    members = graph.ask("ranking-members", ranking=chosen["ranking"]) if apart else ()
    joined = {row["benchmark_iri"] for row in members}
    if tasks := _listed(f'"{r["board"]}"' for r in apart if r["benchmark_iri"] not in joined):
        said.append(f" Other tasks: {tasks}.")
    measure = [chosen[part] for part in ("metric", "split", "protocol")]
    twins = sum(
        [row[part] for part in ("metric", "split", "protocol")] == measure
        for row in rows
        if row["table_of"] and row is not chosen
    )
    if twins:
        doubt = f" {twins} more bear this name, but nothing shows that they are of one dataset."
        said.append(see(doubt, Target.TEMPLATE, "rankings"))
    subsets = graph.ask("subsets", whole=mint("concept", phrase_key(chosen["dataset"]), "dataset"))
    if subsets:
        said.append(f" Subsets: {_listed(row['dataset'].partition(' / ')[2] for row in subsets)}.")
    opening = f"{chosen['dataset']} has other rankings."
    return [Note.on(Topic.OTHER_RANKINGS, opening, *said)] if said else []
