"""What a caption or a sentence says about one dataset, among the several that it may name."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from kg.derive.measures.measure import Datasets
from kg.lexicon import catalogue, words
from kg.lexicon.catalogue import Term
from kg.lexicon.directions import is_metric
from kg.lexicon.headings import Named, Reading, read
from kg.lexicon.methods import is_backbone, is_coinage
from kg.lexicon.phrases import LANGUAGE_PAIRS, Word, phrase_key, text_of
from kg.mapping.facts import Said

_WORD = r"(?:[A-Z][\w+&'’-]*(?:\.\d+)?|[a-z]+[A-Z\d][\w-]*)"
_NAME = rf"{_WORD}(?: (?:{_WORD}|v?\d[\w.-]*\b(?![%-])))*"
_TESTED_ON = re.compile(
    rf"(?<!trained )(?<!training )(?<!based )(?<!tune )\b(?:[Oo]n|[Ff]or(?= the \S+ d)) (?:the )?"
    rf"((?>{_NAME}(?:(?:, | and |, and | & ){_NAME})*))(?! (?:tasks|benchmarks|datasets|models))"
    rf"|\b({_NAME}) (?:[Dd]atasets?|[Bb]enchmark|(?:test|dev|validation) set|corpus)\b"
    rf"|^({_NAME})(?:[.:]| results\b)"
    rf"|\b(?:test|dev|validation) (?:set|split) of (?:the )?({_NAME})"
)
_THE_REST = re.compile(
    r"(?:[,;]| and) ((?:(?! and )[^,;]){1,60}?) (?:for|on) (?:all )?(?:the )?"
    r"(?:rest|others|(?:other|remaining) (?:tasks|datasets|benchmarks))\b"
)
_EXCEPTION = re.compile(r"(?i)\b(?:denot|indicat|mark|except|unless|mean[s ]|correspond|refer)")


def sentences_in(caption: str) -> list[str]:
    return re.split(r"(?<=[a-zA-Z)\d%]{2})(?<! vs)(?<! al)(?<!e\.g)\.\)? ", caption)


def in_general(sentence: str, dataset: str | None, datasets: Datasets) -> str:
    """The part of a sentence that holds for a whole column on this dataset, which may be none.

    "† denotes 5-shot" is about a few cells only, and "All are on the test set except for SQuAD"
    about every other dataset.
    """
    sentence = for_the_rest(sentence, dataset, datasets)
    rule, _, exception = sentence.partition(" except ")
    excepted = read(exception, False, datasets.extra).of("dataset")
    if excepted and dataset and not names(exception, dataset, datasets):
        sentence = rule
    return "" if is_for_some_cells(sentence) or _EXCEPTION.search(sentence) else sentence


def for_the_rest(sentence: str, dataset: str | None, datasets: Datasets) -> str:
    """Of "5-shot for MMLU and 0-shot for the rest", the clause that is about this dataset."""
    found = _THE_REST.search(sentence)
    if not found or not dataset or not read(sentence, False, datasets.extra).of("dataset"):
        return sentence
    is_a_suite = (known := datasets.get(dataset)) and known.is_a_suite
    return (
        sentence[: found.start()] if is_a_suite or names(sentence, dataset, datasets) else found[1]
    )


def is_for_some_cells(sentence: str) -> bool:
    """As is "For majority voting, we take 100 samples"."""
    protocols = read(sentence, False).of("protocol")
    return sentence.startswith("For ") and any(one.start == 1 for one in protocols)


def tested_on(reading: Reading) -> list[Named]:
    """The datasets that a text names, less those that it says were trained on."""
    found = reading.of("dataset")
    return [one for one in found if not _is_trained_on(one, reading.words, len(found) > 1)]


def _is_trained_on(one: Named, text: Sequence[Word], are_several: bool) -> bool:
    before = "".join(word.key for word in text[max(0, one.start - 4) : one.start])
    after = "".join(word.key for word in text[one.end : one.end + 2])
    if any(re.search(rf"{word}(?:on|in|with|from)(?:the)?$", before) for word in words("training")):
        return True
    is_followed = after.startswith((*words("training"), "trained", "supervised", "labeled"))
    return is_followed or (are_several and bool(re.search(r"train(?:ed|ing)on(?:the)?$", before)))


@lru_cache(maxsize=4096)
def unknown_datasets(sentence: str, datasets: Datasets) -> tuple[str, ...]:
    """Names that the catalogue lacks, where a sentence puts a dataset's: "Results on Ponds"."""
    kept = []
    for found in _TESTED_ON.finditer(sentence):
        for listed in re.split(", and |, | and | & ", found[found.lastindex or 0]):
            kept += [name] if (name := as_a_name(listed, datasets, bool(found[3]))) else []
    return tuple(dict.fromkeys(kept))


def as_a_name(text: str, datasets: Datasets, must_be_coined: bool = False) -> str | None:
    """A text less the terms and ordinary words around it, if what is left could name a dataset."""
    reading = read(text, True, datasets.extra)
    if reading.of("dataset"):
        return None
    ordinary = words("plain") | words("filler") | words("whole") | words("acronym")
    kept = [at for at, word in enumerate(reading.words) if word in reading.rest]
    telling = [at for at in kept if reading.words[at].key not in ordinary]
    if not telling:
        return None
    start = telling[0]
    while start and reading.words[start].is_attached:
        start -= 1
    name = text_of(reading.words[start : telling[-1] + 1])
    is_capitalised = name[0].isupper() or is_coinage(name)
    if not is_capitalised or len(name) < 2 or is_backbone(name) or is_metric(name):
        return None
    return name if is_coinage(name) or not must_be_coined else None


def _mentions(reading: Reading, name: str) -> list[tuple[int, int]]:
    """Where a text names a dataset, whether the catalogue has it or not."""
    parent = name.partition(" / ")[0]
    if known := [(one.start, one.end) for one in reading.of("dataset") if one.term.name == parent]:
        return known
    if parent in catalogue.datasets():
        return []
    key, text = phrase_key(parent), reading.words
    starts = (at for at, word in enumerate(text) if key.startswith(word.key))
    spans = ((at, end) for at in starts for end in range(at + 1, min(len(text), at + 6) + 1))
    return [(at, end) for at, end in spans if phrase_key(text_of(text[at:end])) == key]


@lru_cache(maxsize=16384)
def said_about(sentence: str, dataset: str | None, datasets: Datasets) -> tuple[Term, ...]:
    """The terms of a sentence that hold for a dataset.

    Those in its own clause come first: "accuracy on ImageNet and mIoU on ADE20K". Those outside
    every dataset's clause hold for all: "Accuracy on MMLU (5-shot) and HellaSwag (0-shot)".
    """
    reading = read(sentence, False, datasets.extra)
    terms = [one for one in reading.named if one.term.kind != "dataset"]
    ours = _mentions(reading, dataset) if dataset and terms else []
    spans = {(one.start, one.end) for one in tested_on(reading)}
    for name in unknown_datasets(sentence, datasets) if terms else ():
        spans.update(_mentions(reading, name))
    others = spans - set(ours)
    if not others or (not ours and len(others) == 1):
        return tuple(one.term for one in terms)
    if not ours:
        return _outside(terms, others, reading)
    clauses = _clauses(reading.words)
    taken = {_opening_its_list(at, clauses, spans | set(ours)) for at, _ in ours}
    own = [one.term for one in terms if clauses[one.start] in taken]
    settled = {(term.kind == "metric", term.aspect) for term in own}
    rest = _outside(terms, others | set(ours), reading)
    return (*own, *(term for term in rest if (term.kind == "metric", term.aspect) not in settled))


def names(sentence: str, dataset: str, datasets: Datasets) -> bool:
    return bool(_mentions(read(sentence, False, datasets.extra), dataset))


def is_about_another(sentence: str, dataset: str | None, datasets: Datasets) -> bool:
    """A suite such as GLUE is no other dataset, since its tasks are columns."""
    tested = (
        datasets.get(one.term.name) for one in tested_on(read(sentence, False, datasets.extra))
    )
    others = [one for one in tested if one and not one.is_a_suite]
    return bool(dataset and others) and not names(sentence, dataset or "", datasets)


@lru_cache(maxsize=1024)
def said_in_the_text(said: Said, dataset: str, datasets: Datasets) -> tuple[Term, ...]:
    """What the sentences that name a dataset say of it, anywhere in a paper."""
    known = datasets.get(dataset)
    openings = {phrase_key(name)[:3] for name in (known.name, *known.aliases)} if known else set()
    openings.add(phrase_key(dataset)[:3])
    likely = (one for one in said.sentences if any(start in _letters(one) for start in openings))
    naming = (sentence for sentence in likely if names(sentence, dataset, datasets))
    return tuple(term for one in naming for term in said_about(one, dataset, datasets))


@lru_cache(maxsize=4096)
def _letters(sentence: str) -> str:
    return re.sub(r"\W", "", sentence.casefold())


def _clauses(text: Sequence[Word]) -> list[int]:
    """For each word, the number of its clause. What stands in brackets stays with its clause."""
    numbers, number, depth = [], 0, 0
    for word in text:
        for sign in word.gap:
            depth = max(0, depth + (sign == "(") - (sign == ")"))
            number += not depth and sign in ",;:"
        number += not depth and word.key in ("and", "while", "whereas")
        numbers.append(number)
    return numbers


def _opening_its_list(at: int, clauses: list[int], datasets: set[tuple[int, int]]) -> int:
    """In "accuracy for MNLI and SST-2", SST-2 belongs to the clause of MNLI."""
    starts = {end: start for start, end in datasets}
    own = next(end for start, end in datasets if start == at)
    is_alone = own == len(clauses) or clauses[own] != clauses[at]
    before = next((starts[end] for end in (at, at - 1) if end in starts), None)
    while is_alone and before is not None:
        at, before = before, next((starts[e] for e in (before, before - 1) if e in starts), None)
    return clauses[at]


def _outside(terms: list[Named], spans: set[tuple[int, int]], reading: Reading) -> tuple[Term, ...]:
    """The terms that come before every dataset, or in a clause that has none."""
    clauses = _clauses(reading.words)
    taken = {clauses[at] for at, _ in spans}
    first = min((at for at, _ in spans), default=len(clauses))
    return tuple(one.term for one in terms if one.end <= first or clauses[one.start] not in taken)


def with_subset(dataset: str, rest: Sequence[Word], datasets: Datasets) -> tuple[str, list[Word]]:
    """A dataset with the subset that a header's unexplained words name, and those that are left."""
    known = datasets.get(dataset)
    if known and known.subsets and " / " not in dataset:
        for at in range(len(rest)):
            for match in catalogue.subsets_of(known).starting_at(rest, at):
                # What is left may name the group that the subset is in: "Anatomy / STEM".
                others = with_subset(dataset, rest[match.end :], datasets)[1]
                return f"{dataset} / {match.meaning}", [*rest[:at], *others]
    return dataset, list(rest)


def translations(header: Reading, texts: Sequence[str], datasets: Datasets) -> Iterator[str]:
    """The datasets that a header such as "En-De" makes with a campaign that is named elsewhere."""
    for pair in (word.key for word in header.rest if word.key in LANGUAGE_PAIRS):
        for text in texts:
            for campaign in re.findall(r"(?i)\b(?:wmt|iwslt|newstest)[ '’-]*(?:20)?\d\d\b", text):
                yield from read(f"{campaign} {pair.upper()}", True, datasets.extra).names("dataset")
