"""What the names of a board's task and dataset say of its measure."""

import re

from kg.derive.measures import mentions
from kg.derive.measures.known import Datasets, mined
from kg.derive.measures.mentions import Mentions
from kg.lexicon import catalogue
from kg.lexicon.catalogue import Dataset, Term
from kg.lexicon.headings import read
from kg.lexicon.phrases import text_of, words_in


def usual_split(split: str | None, known: Dataset | None, is_assumed: bool = False) -> str | None:
    """A split under its dataset's name for it. Where none is named, the usual one."""
    if not known or not known.splits:
        return split
    is_usual = split in known.splits if split else is_assumed or known.is_split_assumed
    return known.splits[0] if is_usual else split


def split_key(split: str | None, known: Dataset | None) -> str | None:
    """On a dataset that has no usual split, a table that names none is taken to mean the test."""
    return None if split == "test" and not (known and known.splits) else split


def implied_by(task: str) -> Mentions:
    """ "Self-Supervised Image Classification" is scored by a linear probe."""
    known, implied = catalogue.task_named(task), Mentions()
    terms = [term for term in catalogue.terms().of(known.protocol or "") if term.kind == "protocol"]
    implied.add(terms or [found.term for found in read(task, False).of("protocol")], mentions.TASK)
    if form := next(
        (named.form for named in (known, *catalogue.tasks_in(task)) if named.form), None
    ):
        implied.note("form", form, mentions.TASK)
    return implied


def named_by(name: str, datasets: Datasets, task: str | None = None) -> tuple[str, list[Term]]:
    """The dataset in a name such as "ImageNet - 10% labeled data", and the name's other terms."""
    name = re.sub(r"(?i)^results?[ _-]|[ _-]results?$", "", name)
    reading = read(name, True, datasets.extra)
    kinds = ("protocol", "split", "plain", "metric")
    others = [
        found for found in reading.named if found.term.kind in kinds and not found.term.is_short
    ]
    named = [found.term for found in reading.of("dataset")]
    used = (*others, *reading.of("dataset"))
    covered = {at for found in used for at in range(found.start, found.end)}
    rest = [word for at, word in enumerate(reading.words) if at not in covered]
    known = datasets.get(named[0].name) if len({term.name for term in named}) == 1 else None
    if known and not (task and all(t.is_short for t in named) and not _is_of_task(known, task)):
        subset = next((term.subset for term in named if term.subset), None)
        for match in () if subset else catalogue.subsets_of(known).found_in(text_of(rest)):
            subset, rest = match.meaning, [*rest[: match.start], *rest[match.end :]]
            break
        ordinary = {word.key for word in words_in(task or "")} | {"dataset", "set", "benchmark"}
        if all(word.key in ordinary for word in rest):
            return " / ".join(filter(None, (known.name, subset))), [found.term for found in others]
    # Only what ends an unknown name can be taken off it: "Few-NERD" has no protocol.
    end = len(reading.words)
    trailing: list[Term] = []
    for found in reversed(others):
        if found.end == end and found.start and found.term.kind != "metric":
            end, trailing = found.start, [found.term, *trailing]
    bare = (text_of(reading.words[:end]) if trailing else name).replace(" / ", "/")
    return next(iter(mined().spellings.of(bare)), bare), trailing


def _is_of_task(known: Dataset, task: str) -> bool:
    """ "Tennis" and "Cars" are other datasets on other tasks."""
    usual = {word.key for word in words_in(known.task or "")}
    return not usual.isdisjoint(word.key for word in words_in(task))
