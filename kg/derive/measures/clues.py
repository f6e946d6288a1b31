"""Gathering what the words around a column say of its measure. Nothing is decided here."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from kg.derive.measures import texts
from kg.derive.measures.measure import PLAIN, Clue, Datasets
from kg.derive.measures.qualifiers import Qualifiers
from kg.derive.measures.weighing import SOURCES, UNKNOWN_NAME, WEAK, choose, strongest
from kg.lexicon import catalogue, words
from kg.lexicon.catalogue import Dataset, Term
from kg.lexicon.directions import is_cost, is_metric
from kg.lexicon.headings import Reading, opening_of, read
from kg.lexicon.phrases import LANGUAGE_PAIRS, Word, phrase_key, text_of, words_in
from kg.mapping.facts import Around, Said


class Setting(NamedTuple):
    """Where a column stands. A board or a user's table has a `dataset`, and a board a `task`."""

    datasets: Datasets
    around: Around | None = None
    said: Said | None = None
    dataset: str | None = None
    task: str | None = None


def clues_in(terms: Iterable[Term], source: str) -> Iterator[Clue]:
    """Where a source gives one part several values, it is weak evidence for each."""
    values: dict[str, dict[str, None]] = {}
    found = list(terms)
    # Beside a dataset's full name, "CB" is no CommitmentBank.
    if any(term.kind == "dataset" and not term.is_short for term in found):
        found = [t for t in found if t.kind != "dataset" or not t.is_short or t.subset]
    for term in found:
        if term.kind == "dataset":
            name = f"{term.name} / {term.subset}" if term.subset else term.name
            values.setdefault("dataset", {})[name] = None
        elif term.kind not in ("metric", "condition"):
            value = PLAIN if term.kind == "plain" else term.name
            values.setdefault(term.aspect or term.kind, {})[value] = None
    if metrics := _metrics(found, is_a_heading=source in ("header", "row", "section")):
        values["metric"] = dict.fromkeys(metrics)
    hinted = {term.aspect for term in found if term.kind == "hint"}
    hinted -= {term.aspect for term in found if term.kind != "hint"}
    for part, every in values.items():
        named = _most_specific(part, list(every))
        is_weak = len(named) > 1 or part in hinted
        weight = min(WEAK, SOURCES[source].weight) if is_weak else None
        yield from (Clue(part, value, source, weight) for value in named)


def _most_specific(part: str, values: list[str]) -> list[str]:
    """ "Few-shot (5-shot)" is 5-shot, and "D4RL / hopper-medium" is more than D4RL."""
    if part == "dataset":
        return [one for one in values if not any(v.startswith(f"{one} / ") for v in values)]
    vague = {"shots": "few-shot", "labels": "few-labels", "form": "box"}.get(part)
    if part == "form" and "keypoint" not in values:
        return values
    return [one for one in values if one != vague] or values


def _metrics(terms: Sequence[Term], is_a_heading: bool) -> list[str]:
    """ "Top-1" and "Top-5" do not say whether they are accuracies or errors."""
    names: dict[str, None] = {}
    for term in (term for term in terms if term.kind == "metric"):
        is_bare = term.spelled in ("top 1", "top 5")
        known = catalogue.metric_named(term.name)
        if is_a_heading or not (known and known.kind == "cost"):
            names[term.spelled.replace(" ", "-") if is_bare else term.name] = None
    if len(names) > 1:
        names.pop("score", None)
    # "Negative log-likelihood in bits per dimension" is one metric.
    for known in filter(None, map(catalogue.metric_named, list(names))):
        names.pop(known.narrows or "", None)
    for bare, prefix in (("top-1", ""), ("top-5", "top-5 ")):
        if bare in names and len(kinds := {"accuracy", "error"} & names.keys()) == 1:
            del names[bare]
            if is_a_heading:
                del names[min(kinds)]
            names[prefix + min(kinds)] = None
    return list(names)


class HeaderClues(NamedTuple):
    clues: tuple[Clue, ...]
    left_over: str


def gather(header: str, qualifiers: Qualifiers, setting: Setting) -> HeaderClues:
    datasets = setting.datasets
    reading = read(header, True, datasets.extra)
    rest = _unexplained(reading, header)
    clues = list(clues_in((one.term for one in reading.named), "header"))
    for name, value in qualifiers:
        clues += _in_a_row(name, value, datasets)
    if setting.dataset:
        clues += _in_a_name(setting.dataset, setting.task, datasets)
    elif setting.around:
        clues += _datasets_around(reading, setting.around, setting.said, datasets)
    if not setting.task:
        clues, rest = _with_an_unknown_dataset(clues, header, rest, setting)
    clues += _with_the_usual_metric(clues, datasets)
    if dataset := strongest(clues, "dataset"):
        whole, rest = texts.with_subset(dataset, rest, datasets)
        rest = _less_the_name(rest, dataset)
        clues = [_renamed(clue, dataset, whole) for clue in clues]
    if setting.around and not setting.dataset:
        clues += _said_around(dataset, setting.around, setting.said, datasets)
    elif setting.around:
        clues += _in_headings(setting.around, dataset, datasets)
    clues, rest = _with_a_share_of_labels(clues, rest)
    clues = _with_a_statistic(clues, rest)
    clues, rest = _with_a_count_of_tries(clues, rest, datasets.get(dataset or ""))
    return HeaderClues(tuple(dict.fromkeys(clues)), _left_over(rest, header, dataset, datasets))


def _with_the_usual_metric(clues: list[Clue], datasets: Datasets) -> Iterator[Clue]:
    """Where a caption names COCO and ADE20K, the column of mIoU is ADE20K's."""
    metric, rivals = strongest(clues, "metric"), choose(clues, "dataset").rivals
    usual = {name: known.metrics for name in rivals if (known := datasets.get(name))}
    kind = (metric or "?").split()[-1]
    fitting = [name for name, own in usual.items() if any(one.endswith(kind) for one in own)]
    if len(rivals) > 1 and len(fitting) == 1:
        yield Clue("dataset", fitting[0], "usual")


def _unexplained(reading: Reading, header: str) -> list[Word]:
    """A word or two above a dataset's name only group it with others: "Knowledge / MMLU"."""
    if re.fullmatch(r"column \d+", header):
        return []
    first = min((one.start for one in reading.of("dataset") if not one.term.subset), default=0)
    above = reading.words[:first] if first and reading.words[first].gap == " / " else ()
    is_a_group = len(above) <= 3 and all(word.key.isalpha() for word in above)
    return [w for w in reading.rest if w.key != "#" and not (is_a_group and w in above)]


def _renamed(clue: Clue, dataset: str, whole: str) -> Clue:
    is_it = clue.part == "dataset" and clue.value == dataset
    return Clue("dataset", whole, clue.source, clue.weight) if is_it else clue


def _less_the_name(rest: list[Word], dataset: str) -> list[Word]:
    """A header may repeat a part of its dataset's name, as "En-De" does."""
    own = {word.key for word in words_in(dataset)}
    return [word for word in rest if word.key not in own]


def _in_a_row(name: str, value: str, datasets: Datasets) -> Iterator[Clue]:
    reading = read(value, True, datasets.extra)
    if name == "limit":
        # A harness has run only so many of the questions.
        yield Clue("sample", f"limit {value}", "row")
    elif name != "section":
        yield from clues_in((one.term for one in reading.named), "row")
    if name != "section":
        return
    tested = texts.tested_on(reading)
    terms = [
        one.term
        for one in reading.named
        if (one in tested or one.term.kind != "dataset")
        and not (one.term.is_short and reading.unknown)
        and not (one.term.kind == "metric" and len(reading.unknown) > 1)
        and one.term.kind != "hint"
    ]
    yield from clues_in(terms, "section")
    if not reading.named and (unknown := texts.as_a_name(value, datasets)):
        yield Clue("dataset", unknown, "section", UNKNOWN_NAME)


def _in_a_name(name: str, task: str | None, datasets: Datasets) -> Iterator[Clue]:
    """A board's dataset may name its split and protocol too, and its task may imply one."""
    dataset, terms = named_by(name, datasets, task)
    yield Clue("dataset", dataset, "name")
    yield from clues_in(terms, "name")
    known = catalogue.task_named(task or "")
    implied = [one.term for one in read(task or "", False).of("protocol")]
    implied += [
        term for term in catalogue.terms().of(known.protocol or "") if term.kind == "protocol"
    ]
    yield from clues_in(implied[-1:], "task")
    if known.form:
        yield Clue("form", known.form, "task")


def named_by(name: str, datasets: Datasets, task: str | None = None) -> tuple[str, list[Term]]:
    """The dataset in a name such as "ImageNet - 10% labeled data", and the name's other terms."""
    name = re.sub(r"(?i)^results?[ _-]|[ _-]results?$", "", name)
    reading = read(name, True, datasets.extra)
    kinds = ("protocol", "split", "plain", "metric")
    others = [one for one in reading.named if one.term.kind in kinds and not one.term.is_short]
    found = list(clues_in((one.term for one in reading.of("dataset")), "name"))
    covered = {at for one in (*others, *reading.of("dataset")) for at in range(one.start, one.end)}
    rest = [word for at, word in enumerate(reading.words) if at not in covered]
    ordinary = {word.key for word in words_in(task or "")} | {"dataset", "set", "benchmark"}
    is_a_game = any(one.term.is_short for one in reading.of("dataset"))
    if len(found) == 1 and not (
        is_a_game and task and not _is_of_the_task(found[0], task, datasets)
    ):
        dataset, rest = texts.with_subset(found[0].value, rest, datasets)
        if all(word.key in ordinary for word in rest):
            return dataset, [one.term for one in others]
    # Only what ends an unknown name can be taken off it: "Few-NERD" has no protocol.
    end = len(reading.words)
    trailing: list[Term] = []
    for one in reversed(others):
        if one.end == end and one.start and one.term.kind != "metric":
            end, trailing = one.start, [one.term, *trailing]
    bare = text_of(reading.words[:end]) if trailing else name
    return bare.replace(" / ", "/"), trailing


def _is_of_the_task(clue: Clue, task: str, datasets: Datasets) -> bool:
    """ "Tennis" and "Cars" are other datasets on other tasks."""
    known = datasets.get(clue.value)
    usual = {word.key for word in words_in(known.task or "")} if known else set()
    return not usual.isdisjoint(word.key for word in words_in(task))


def _datasets_in(text: str, source: str, datasets: Datasets, unknown: bool) -> Iterator[Clue]:
    reading = read(text, False, datasets.extra)
    names = [f"{one.term.name}" for one in texts.tested_on(reading)]
    found = [(name, SOURCES[source].weight) for name in dict.fromkeys(names)]
    if unknown:
        weight = min(UNKNOWN_NAME, SOURCES[source].weight)
        found += [(name, weight) for name in texts.unknown_datasets(text, datasets)]
    for name, weight in found:
        yield Clue("dataset", name, source, weight if len(found) == 1 else min(WEAK, weight))


def _datasets_around(
    header: Reading, around: Around, said: Said | None, datasets: Datasets
) -> Iterator[Clue]:
    opening = opening_of(around.caption)
    # A subtable's own title comes first: "On MNIST. Comparison on MNIST and CIFAR-10."
    title = texts.sentences_in(opening)[0]
    opening = title if texts.tested_on(read(title, False, datasets.extra)) else opening
    yield from _datasets_in(opening, "caption", datasets, unknown=True)
    yield from _datasets_in(
        around.caption[len(opening) :], "caption's end", datasets, unknown=False
    )
    yield from _datasets_in(" ".join(around.sentences), "reference", datasets, unknown=False)
    yield from _datasets_in(" ; ".join(around.headings[:2]), "heading", datasets, unknown=False)
    if around.headings and (name := texts.as_a_name(around.headings[0], datasets)):
        yield Clue("dataset", name, "heading", 1)
    if said:
        yield from _datasets_in(said.abstract, "abstract", datasets, unknown=False)
    for place in ([around.caption], [*around.sentences, said.abstract] if said else []):
        if len(paired := set(texts.translations(header, place, datasets))) == 1:
            yield Clue("dataset", min(paired), "header")
            break


def _with_an_unknown_dataset(
    clues: list[Clue], header: str, rest: list[Word], setting: Setting
) -> tuple[list[Clue], list[Word]]:
    """A header may name a dataset that the catalogue lacks, if nothing nearer names one."""
    if any(clue.part == "dataset" and clue.source in ("header", "row") for clue in clues):
        return clues, rest
    steps = (texts.as_a_name(step, setting.datasets) for step in header.split(" / "))
    names = [name for name in steps if name and not is_cost(name)]
    if not names or names[-1].casefold() in LANGUAGE_PAIRS:
        return clues, rest
    named = {phrase_key(clue.value): clue.value for clue in clues if clue.part == "dataset"}
    firm = strongest(
        [clue for clue in clues if clue.source not in ("heading", "abstract")], "dataset"
    )
    in_the_caption = (clue for clue in clues if clue.part == "dataset" and clue.source == "caption")
    is_among_known = any(setting.datasets.get(clue.value) for clue in in_the_caption)
    is_among_known = is_among_known and bool(read(header).named)
    cited = {key for key, _ in setting.said.cited} if setting.said else set()
    for name in names:
        key = phrase_key(name)
        # A header may shorten one of the caption's names, as "Reddit" does "Reddit posts".
        fuller = [value for other, value in named.items() if other == key] or [
            value for other, value in named.items() if len(key) > 2 and key in other and not firm
        ]
        if len(fuller) == 1:
            clue = Clue("dataset", fuller[0], "header")
        elif not firm and (key in cited or not is_among_known):
            clue = Clue("dataset", name, "header", UNKNOWN_NAME + (key in cited))
        else:
            continue
        own = {word.key for word in words_in(name)}
        return [*clues, clue], [word for word in rest if word.key not in own]
    return clues, rest


def _said_around(
    dataset: str | None, around: Around, said: Said | None, datasets: Datasets
) -> Iterator[Clue]:
    opening = opening_of(around.caption)
    first = (
        texts.for_the_rest(one, dataset, datasets)
        for one in texts.sentences_in(opening)
        if not texts.is_for_some_cells(one)
    )
    said_first = (texts.said_about(one, dataset, datasets) for one in first)
    yield from clues_in((term for terms in said_first for term in terms), "caption")
    later = texts.sentences_in(around.caption[len(opening) :])
    for source, sentences in (("caption's end", later), ("reference", around.sentences)):
        parts = (texts.in_general(one, dataset, datasets) for one in sentences)
        general = (one for one in parts if not texts.is_about_another(one, dataset, datasets))
        terms = (term for one in general for term in texts.said_about(one, dataset, datasets))
        yield from clues_in((term for term in terms if _may_be_far(term)), source)
    yield from _in_headings(around, dataset, datasets)
    if said and dataset:
        found = texts.said_in_the_text(said, dataset.partition(" / ")[0], datasets)
        told = (
            t for t in found if t.aspect in ("shots", "starts") or t.kind in ("split", "metric")
        )
        yield from clues_in(filter(_may_be_far, told), "text")
    if said:
        front = read(f"{said.title}. {said.abstract}", False).named
        yield from clues_in((one.term for one in front if one.term.aspect == "probe"), "abstract")
        # In a paper on pose estimation, AP is of keypoints.
        forms = {task.form for task in catalogue.tasks_in(said.title) if task.form}
        if len(forms) == 1:
            yield Clue("form", min(forms), "title")


def _may_be_far(term: Term) -> bool:
    """Away from a caption's opening, such words are as often about something else."""
    if term.kind == "altered" or term.name in ("few-shot", "few-labels"):
        return False
    return term.aspect not in ("supervision", "conditioning")


def _in_headings(around: Around, dataset: str | None, datasets: Datasets) -> Iterator[Clue]:
    found = (texts.said_about(heading, dataset, datasets) for heading in around.headings[:2])
    return clues_in((term for terms in found for term in terms if _may_be_far(term)), "heading")


def _with_a_share_of_labels(clues: list[Clue], rest: list[Word]) -> tuple[list[Clue], list[Word]]:
    """Under a caption about labels, the header "1%" is the share of them that was used."""
    at = next((n for n, word in enumerate(rest) if n and word.key == "%"), None)
    about = [clue.value for clue in clues if clue.part == "labels"]
    if not at or not about or not rest[at - 1].key[0].isdigit():
        return clues, rest
    kind = "data" if all(value.endswith("-data") for value in about) else "labels"
    others = [clue for clue in clues if clue.part != "labels"]
    share = Clue("labels", f"{rest[at - 1].key}%-{kind}", "header")
    return [*others, share], [*rest[: at - 1], *rest[at + 1 :]]


def _with_a_statistic(clues: list[Clue], rest: list[Word]) -> list[Clue]:
    """ "Median" under a caption about normalized scores is the median normalized score."""
    metric = strongest(clues, "metric")
    names = (f"{word.key} {metric}" for word in rest if word.key in ("mean", "median"))
    return [
        *clues,
        *(Clue("metric", name, "header") for name in names if name in catalogue.metrics()),
    ]


def _with_a_count_of_tries(
    clues: list[Clue], rest: list[Word], known: Dataset | None
) -> tuple[list[Clue], list[Word]]:
    """On a dataset that is scored by pass@1, the header "@100" is pass@100."""
    usual, at, _ = (known.metrics[0] if known and known.metrics else "").partition("@")
    if at and len(rest) == 2 and rest[0].key == "@" and rest[1].key.isdigit():
        return [*clues, Clue("metric", f"{usual}@{rest[1].key}", "header")], []
    return clues, rest


def _left_over(rest: list[Word], header: str, dataset: str | None, datasets: Datasets) -> str:
    """The header's words that no clue explains. An average is of a dataset only if it has parts."""
    known = datasets.get(dataset or "")
    is_whole = known and (known.subsets or known.is_a_suite)
    is_of_runs = any(one.term.kind in ("metric", "dataset") for one in read(header).named)
    harmless = words("filler") | {"%", "@"} | (words("whole") if is_whole or is_of_runs else set())
    left = [word for word in rest if word.key not in harmless]
    if (
        left
        and not read(header).of("metric")
        and is_metric(last := header.rpartition(" / ")[2])
        and set(left) <= set(words_in(last))
    ):
        return last
    return text_of(left)
