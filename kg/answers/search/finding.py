"""Finding things by name, with typos, and a dataset's rankings by their protocol or split."""

import sqlite3
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from string import ascii_lowercase

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from kg.errors import QueryError
from kg.graph import Graph
from kg.identity import name_key, paper_iri, unshort
from kg.lexicon.aliases import alias_key, squeezed
from kg.lexicon.headings import read
from kg.lexicon.phrases import LANGUAGE_PAIRS, phrase_key
from kg.rows import Row, Rows, only
from kg.store.index import names
from kg.store.index.names import Names, Thing, outright, words_of

TEXT_LIMIT = 500
KINDS = ("ranking", "dataset", "method", "benchmark", "task", "paper")
_COLUMNS = ("kind", "label", "iri", "results")
_MEASURE = ("metric", "split", "protocol")
# Of names that do not match word for word, so many of about the right length are compared.
_COMPARED = 200
_DATASETS_TRIED = 10


def iris_in(text: str) -> list[str]:
    """What pasted text may stand for: an IRI, in brackets or in our short form, or a paper."""
    bare = text.strip().removeprefix("<").removesuffix(">")
    forms = (unshort(bare, "sota"), unshort(bare, "paper"), paper_iri(bare))
    return [iri for iri in forms if iri and "://" in iri and iri.isprintable()]


def listed_datasets(graph: Graph) -> list[Row]:
    """The largest first."""
    return list(filter(names.is_listed, graph.ask("datasets")))


def search(graph: Graph, text: str, limit: int, kinds: Sequence[str] = KINDS) -> Rows:
    """`limit` counts names, so that a name that many methods bear hides no other."""
    if len(text) > TEXT_LIMIT:
        raise QueryError(f"The text is longer than the limit of {TEXT_LIMIT} characters.")
    found: dict[str, Thing] = {}
    count = 0
    with _names_of(graph) as known:
        for group in _groups(graph, known, text, limit, kinds):
            fresh = [thing for thing in group if thing.kind in kinds and thing.iri not in found]
            if fresh and (count := count + 1) > limit:
                break
            for thing in sorted(fresh, key=lambda thing: (KINDS.index(thing.kind), thing[1:3])):
                found.setdefault(thing.iri, thing)
    notes = [f"These are the {limit} nearest names; there are more."] if count > limit else []
    return Rows(_COLUMNS, (only(thing._asdict(), _COLUMNS) for thing in found.values()), notes)


@contextmanager
def _names_of(graph: Graph) -> Iterator[Names]:
    """An outside server has no index, so we make one in memory from the same templates."""
    with graph.reading_index() as index:
        if index:
            yield Names(index)
            return
    with closing(sqlite3.connect(":memory:")) as index:
        index.executescript(names.SCHEMA)
        (known := Names(index)).add(names.things(graph.ask))
        yield known


def _groups(
    graph: Graph, known: Names, text: str, limit: int, kinds: Sequence[str]
) -> Iterator[list[Thing]]:
    """The things that bear one name, the best match first. Looser matches are sought on demand."""
    if linked := [thing for iri in iris_in(text) for thing in sorted(known.with_iri(iri))]:
        yield linked[:1]
        return
    key, words = name_key(text), words_of(text)
    most = min(limit + _COMPARED, sys.maxsize)
    spellings = {squeezed(key), alias_key("dataset", key), alias_key("task", key)}
    yield from _by_size(known.matching([list(map(outright, spellings))], kinds, most, None))
    if "ranking" in kinds:
        yield from ([ranking] for ranking in _rankings(graph, known, text))
    wanted = [[word] for word in words]
    yield from _by_size(known.matching(wanted, kinds, most, None))
    for looser in (_as_a_start, _as_a_part, lambda word: _mistyped(known, word)):
        # A number is that one, and no other.
        more = [looser(word) if len(word) > 1 and word.isalpha() else [] for word in words]
        if any(more):
            wanted = [[*terms, *added] for terms, added in zip(wanted, more, strict=True)]
            yield from _by_likeness(known.matching(wanted, kinds, most, len(key)), key)
    yield from _by_likeness(known.matching([_alike(known, key)], kinds, most, len(key)), key)


def _as_a_start(word: str) -> list[str]:
    return [f"{word} *"]


def _as_a_part(word: str) -> list[str]:
    return [f"_{word} *"] if len(word) >= names.SHORTEST_PART else []


def _mistyped(known: Names, word: str) -> list[str]:
    """One slip in a short word and two in a long one, or else one in its first letter."""
    if word in LANGUAGE_PAIRS:
        return [word[2:] + word[:2]]
    if len(word) < 4:
        return []
    slips = 1 if len(word) < 8 else 2
    terms = known.terms_starting(word[0], len(word) - slips, len(word) + slips)
    near = process.extract(word, terms, scorer=OSA.distance, score_cutoff=slips, limit=None)
    at_first = (letter + word[1:] for letter in ("", *ascii_lowercase))
    return [*(term for term, _, _ in near), *at_first, word[1] + word[0] + word[2:]]


def _alike(known: Names, key: str) -> list[str]:
    """Whole names, for a space that is missing or extra beside a slip, and the name's own ends."""
    whole = squeezed(key)
    if not whole:
        return []
    terms = known.terms_starting(outright(whole[0]), len(whole) // 2, len(whole) * 2)
    terms = [term[1:] for term in terms] + [whole[start:] for start in range(1, len(whole))]
    near = process.extract(whole, terms, scorer=fuzz.ratio, score_cutoff=70, limit=_COMPARED)
    return [outright(term) for term, _, _ in near]


def _by_name(things: list[Thing]) -> dict[str, list[Thing]]:
    named: dict[str, list[Thing]] = {}
    for thing in things:
        named.setdefault(name_key(thing.label), []).append(thing)
    return named


def _by_size(things: list[Thing]) -> list[list[Thing]]:
    named = _by_name(things)
    sizes = {name: sum(thing.results or 1 for thing in named[name]) for name in named}
    return [named[name] for name in sorted(named, key=lambda name: (-sizes[name], len(name), name))]


def _by_likeness(things: list[Thing], key: str) -> list[list[Thing]]:
    named = _by_name(things)
    return [named[name] for name in sorted(named, key=lambda name: (-fuzz.ratio(key, name), name))]


def _rankings(graph: Graph, known: Names, text: str) -> Iterator[Thing]:
    """For "mmlu 5-shot": the rankings with that protocol, of the datasets with the other words."""
    reading = read(text)
    wanted = {part: set(reading.names(part)) for part in _MEASURE}
    if not any(wanted.values()):
        return
    taken = {
        place
        for mention in reading.named
        if mention.term.kind in _MEASURE
        for place in range(mention.start, mention.end)
    }
    rest = "".join(word.gap + word.text for n, word in enumerate(reading.words) if n not in taken)
    named = known.matching([[outright(alias_key("dataset", rest))]], KINDS, 1, None)
    datasets = [thing.dataset for thing in named if thing.dataset]
    holding = known.matching(
        [[word] for word in words_of(rest)], ["dataset"], _DATASETS_TRIED, None
    )
    datasets += (group[0].label for group in _by_size(holding))
    for key in dict.fromkeys(map(phrase_key, datasets)):
        for row in graph.ask("rankings", key=key):
            if all(wanted[part] <= set((row[part] or "").split("; ")) for part in _MEASURE):
                measure = ", ".join(filter(None, (row[part] for part in _MEASURE)))
                label = f"{row['dataset']}: {measure}"
                yield Thing("ranking", label, row["ranking"], row["scores"])
