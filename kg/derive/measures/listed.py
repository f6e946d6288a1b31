"""The boards whose names a column spells out, however long and odd those names are."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from kg.derive.measures.measure import Datasets, Measure, ScoreColumn
from kg.derive.measures.weighing import Verdict, is_near
from kg.derive.rule import Facts
from kg.lexicon import words
from kg.lexicon.directions import is_cost
from kg.lexicon.headings import read
from kg.mapping.facts import Around, Fact, Filed, Said

_STEM = 6


class Listed(Fact, frozen=True):
    """Under "board WORD", for the first word of its dataset: one of a board's columns.

    `dataset`, `metric` and `task` are the words of its names that tell it from others.
    """

    column: str
    measure: Measure
    dataset: tuple[str, ...]
    metric: tuple[str, ...]
    task: tuple[str, ...]
    size: int
    is_first: bool
    span: tuple[float, float, float] | None
    is_another_task: bool


@lru_cache(maxsize=16384)
def _telling(text: str, datasets: Datasets, is_heading: bool = True) -> tuple[str, ...]:
    """A text's words, less their endings, with each term under one name. Splits are left out."""
    reading = read(text, is_heading, datasets.extra)
    kinds = ("dataset", "metric", "protocol")
    terms = [one for one in reading.named if one.term.kind in kinds and one.term.name != "score"]
    named = {one.start: f"{one.term.kind} {one.term.subset or one.term.name}" for one in terms}
    known = (one for one in reading.named if one in terms or one.term.kind == "split")
    covered = {at for one in known for at in range(one.start, one.end)}
    ordinary = words("filler") | words("function") | {"%", "@", "#"}
    return tuple(
        named.get(at) or _stem(word.key)
        for at, word in enumerate(reading.words)
        if at in named or (at not in covered and word.key not in ordinary)
    )


def _stem(word: str) -> str:
    is_a_year = len(word) == 4 and word.isdigit() and word.startswith("20")
    return word[2:] if is_a_year else word.removesuffix("s")[:_STEM] or word


def topics_of(task: str) -> tuple[str, ...]:
    found = (word.key for word in read(task).words if word.key not in words("any-task"))
    return tuple(sorted(set(map(_stem, found))))


def listing(
    column: ScoreColumn, dataset: str, verdict: Verdict, datasets: Datasets
) -> Iterator[Filed]:
    names = _telling(dataset, datasets)
    if names and verdict.is_placed and not is_cost(column.shares[0].name):
        metric = _telling(column.shares[0].name, datasets)
        is_other = bool(read(column.task or "", False).of("altered"))
        said = (names, metric, topics_of(column.task or ""), column.size, column.is_first)
        yield f"board {names[0]}", Listed(column.id, verdict.measure, *said, column.span, is_other)


class Words(NamedTuple):
    """The words around a table: in its caption, headings and references, and in its abstract."""

    caption: frozenset[str]
    abstract: frozenset[str]

    @classmethod
    def of(cls, around: Around | None, said: Said | None, datasets: Datasets) -> "Words":
        def words_of(*texts: str) -> frozenset[str]:
            raw = (_stem(word.key) for text in texts for word in read(text, False).words)
            return frozenset(
                (*raw, *(w for text in texts for w in _telling(text, datasets, False)))
            )

        near = (
            words_of(around.caption, *around.headings[:2], *around.sentences)
            if around
            else frozenset()
        )
        return cls(near, words_of(said.title, said.abstract) if said else frozenset())


class Fit(NamedTuple):
    """`is_of_its_task` if the paper names the board's task as well."""

    listed: Listed
    is_of_its_task: bool


def board_named(
    column: ScoreColumn, verdict: Verdict, around: Words, facts: Facts, datasets: Datasets
) -> Fit | None:
    """The one board that explains every word of the header, and whose every word is there."""
    header = {*_telling(column.heading, datasets)} - {*map(_stem, words("whole"))}
    own = {*header, *_telling(verdict.measure.parent, datasets)}
    wanted = own | {word for word in around.caption if not word[0].isdigit()}
    ranked = []
    for listed in (one for word in sorted(wanted) for one in facts(Listed, f"board {word}")):
        if _is_spelled_out(listed, header, own, around) and _is_compatible(listed, column, verdict):
            in_header = len(header & {*listed.dataset, *listed.metric})
            topical = len({*listed.task} & (around.caption | around.abstract))
            ranked.append(
                ((in_header, len(listed.dataset), 2 * topical - len(listed.task)), listed)
            )
    ranked.sort(key=lambda one: (one[0], one[1].size, one[1].column), reverse=True)
    if not ranked:
        return None
    (standing, best), *rest = ranked
    if any(its == standing and 2 * other.size >= best.size for its, other in rest):
        return None
    if any(
        its[:2] == standing[:2] and set(other.dataset).isdisjoint(best.dataset)
        for its, other in rest
    ):
        return None
    return Fit(best, standing[2] == len(best.task))


def _is_spelled_out(listed: Listed, header: set[str], own: set[str], around: Words) -> bool:
    near = own | around.caption
    # One word, such as "Cell" or "Classic", stands in many a caption that is about something else.
    is_one_word = len(listed.dataset) == 1 and not listed.dataset[0].startswith("dataset ")
    if not (own if is_one_word else near).issuperset(listed.dataset):
        return False
    if not header <= {*listed.dataset, *listed.metric, *listed.task}:
        return False
    metric = {*listed.metric} - {*map(_stem, words("whole"))}
    names_a_metric = any(word.startswith("metric ") for word in near)
    is_assumed = listed.is_first and not names_a_metric and header.isdisjoint(metric)
    in_header = not header.isdisjoint(metric) or header <= {*listed.dataset, *listed.task}
    return is_assumed or (near.issuperset(metric) and in_header) or _is_its_subset(header, metric)


def _is_its_subset(header: set[str], metric: set[str]) -> bool:
    """The header may give all of a metric's name but the kind that every metric there has."""
    named = {word for word in metric if not word.startswith("metric ")}
    return bool(named) and named <= header and any(word[0].isdigit() for word in named)


def _is_compatible(listed: Listed, column: ScoreColumn, verdict: Verdict) -> bool:
    ours, theirs = verdict.measure, listed.measure
    in_the_caption = {c.value for c in column.clues if (c.part, c.source) == ("dataset", "caption")}
    if ours.parent != theirs.parent and {ours.parent, theirs.parent} <= in_the_caption:
        return False
    split = verdict.chosen.get("split")
    if split and split.source != "usual" and ours.split != (theirs.split or "test"):
        return False
    if theirs.split not in (None, "test", ours.split) and ours.parent != theirs.parent:
        return False
    if not {*ours.protocols} <= {*theirs.protocols} | {*listed.task}:
        return False
    implied = {*theirs.protocols} - {*ours.protocols} - {"few-shot"}
    altered = any(clue.part == "altered" and is_near(clue) for clue in column.clues)
    if "linear-probe" in implied or (altered and not listed.is_another_task):
        return False
    return is_plausible(column, listed.span)


def is_plausible(column: ScoreColumn, span: tuple[float, float, float] | None) -> bool:
    """Whether a column's values lie near a board's, perhaps as fractions of its percentages."""
    if not column.span or not span:
        return True
    (low, _, high), middle = span, column.span[1]
    room = max(high - low, 0.3 * abs(high))
    scales = (1, 1e6, 1e-6, 1e9, 1e-9) if is_cost(column.shares[0].name) else (1, 100, 0.01)
    return any(low - room <= middle * scale <= high + room for scale in scales)
