"""The measure of each labelled board. People named one thing in many ways, so boards are merged."""

import re
from collections import Counter, defaultdict
from functools import cache
from itertools import combinations

import networkx
from msgspec.structs import replace

from kg.derive.measures import mentions
from kg.derive.measures.board_names import implied_by, named_by, usual_split
from kg.derive.measures.column_words import is_filler, telling_stems
from kg.derive.measures.known import Datasets
from kg.derive.measures.measure import Measure
from kg.derive.measures.mentions import IN_THE_TABLE
from kg.derive.measures.metric_names import could_be, meanings
from kg.derive.measures.propose import as_a_name
from kg.derive.measures.stated_measures import stated_protocols
from kg.lexicon import catalogue, words
from kg.lexicon.directions import is_metric
from kg.lexicon.headings import opening_of, read
from kg.lexicon.methods import is_coinage
from kg.lexicon.phrases import phrase_key, stems_in, text_of
from training.labels import reworded

_TRANSFER = re.compile(r"(?i)(.+?)(?:[ -]to[ -]| ?(?:->|→) ?)(.+)")
_ASIDE = re.compile(r" ?\(| - |, |: ")
_ACRONYM = re.compile(r"\([A-Z]{3,}\)(?= [A-Za-z]+$)")
_KINDS_OF_TASK = {"detect", "segmen", "locali", "retrie", "genera"}
_PARTS = ("protocol", "split", "plain")
# So many numbers of named models show two boards to be one.
_SHARED = 3
# With so many numbers of its main task known, a board on that task would share some.
_WELL_KNOWN = 30


def measures_of(labelled, texts):
    """`texts` has the letters of each paper's sentences and tables, to see what it calls things."""
    on_board = defaultdict(list)
    for found in labelled:
        on_board[found.label.board].append(found)
    parents = _parents([found._replace(label=reworded(found.label)) for found in labelled], texts)
    measures = {
        board: measure_named(reworded(found[0].label), found[0].column, parents)
        for board, found in sorted(on_board.items())
    }
    for step in (_with_splits, _other_tasks_apart, _merged, _without_idle_subsets):
        measures = step(measures, on_board)
    return measures


def letters_of(text):
    """With years shortened, so that "ACE05" is "ACE 2005"."""
    return re.sub(r"[\W_]|20(?=[012]\d(?!\d))", "", text.casefold())


@cache
def _datasets():
    return Datasets((), ())


def _parents(labelled, texts):
    """For each name that the catalogue lacks, the part of it by which papers call the dataset."""
    papers = defaultdict(set)
    for found in labelled:
        papers[_head_of(found.label.dataset)].add(found.label.arxiv)
    heads = set(map(phrase_key, papers))
    parents, spelled = {}, {}
    for head in sorted(papers, key=lambda head: (-len(papers[head]), head)):
        tokens = head.split()
        prefixes = [
            " ".join(tokens[:size])
            for size in range(1, len(tokens))
            if not re.match(r"(?i)v?\d+(?:\.\d)?$", tokens[size])
            and as_a_name(" ".join(tokens[:size]))
        ]

        def is_used(name, head=head):
            key = letters_of(name)
            return 2 * sum(key in texts[paper] for paper in papers[head]) >= len(papers[head])

        alone = [prefix for prefix in prefixes if phrase_key(prefix) in heads and is_used(prefix)]
        telling = (prefix for prefix in reversed(prefixes) if " " in prefix or is_coinage(prefix))
        used = [name for name in (head, *telling) if is_used(name)]
        parent = next(iter([*alone, *used, head]))
        parents[head] = spelled.setdefault(letters_of(parent), parent), len(parent)
    return parents


def _head_of(name):
    """A name up to its first bracket, split or protocol."""
    name = transfer[2] if (transfer := _transfer(name)) else name
    head = _ASIDE.split(name)[0] or name
    tokens = head.split()
    for at in range(1, len(tokens)):
        named = read(" ".join(tokens[at:])).named
        if tokens[at].casefold() == "vs" or (
            named and not named[0].start and named[0].term.kind in _PARTS
        ):
            return " ".join(tokens[:at])
    return re.sub(r"(?i)[ -](?:data ?set|corpus|benchmark|database)$", "", head)


def _transfer(name):
    """ "GTA5 to Cityscapes" is a test on Cityscapes, where "Cityscapes Labels-to-Photo" is none."""
    found = _TRANSFER.fullmatch(name)
    is_between_names = found and (not read(name).named or len(found[1].split()) == 1)
    return found if is_between_names and as_a_name(found[2]) and "(" not in found[1] else None


def _dataset_in(name, task, parents):
    """The dataset, and the rest of the name."""
    dataset, terms = named_by(name, _datasets(), task)
    if _datasets().get(dataset):
        parent, _, subset = dataset.partition(" / ")
        return parent, subset, terms, ""
    source = ""
    if transfer := _transfer(name):
        source, name = f"from {named_by(transfer[1], _datasets())[0]}", transfer[2]
    reading = read(name)
    in_the_head = len(read(_ASIDE.split(name)[0]).words)
    for found in reading.of("dataset"):
        is_acronym = name.endswith(f"({found.term.spelled})")
        if is_acronym:
            return found.term.name, source, [], ""
        is_whole_name = not found.start and not any(
            word.is_attached for word in reading.words[found.end :][:1]
        )
        if found.start < in_the_head and (not found.term.is_short or is_whole_name):
            rest = [*reading.words[: found.start], *reading.words[found.end :]]
            return found.term.name, source, [], text_of(rest)
    parent, length = parents.get(_head_of(name), (_head_of(name), len(_head_of(name))))
    parent = _catalogued(parent, task) or parent
    return parent.replace(" / ", "/").strip(":"), source, [], _ACRONYM.sub("", name[length:])


def _catalogued(name, task):
    """ "OntoNotes" is OntoNotes 5, if the catalogue has no other on that task."""
    key, fitting = phrase_key(name), []
    for dataset in catalogue.datasets().values():
        whole = phrase_key(dataset.name)
        is_an_edition = key.isalpha() and whole.startswith(key) and whole[len(key) :].isdigit()
        is_of_the_task = telling_stems(dataset.task or "") & telling_stems(task)
        if whole == key or (is_an_edition and (is_of_the_task or "Adaptation" in task)):
            fitting.append(dataset.name)
    return fitting[0] if len(fitting) == 1 else None


def _unexplained(text, kinds):
    """A text's terms of these kinds, and its other words."""
    reading = read(text)
    named = [found for found in reading.named if found.term.kind in kinds]
    covered = {at for found in named for at in range(found.start, found.end)}
    rest = [word for at, word in enumerate(reading.words) if at not in covered]
    while rest and is_filler(rest[-1]) and not (len(rest) > 1 and rest[-2].key[0].isdigit()):
        del rest[-1]
    while rest and is_filler(rest[0]):
        del rest[0]
    shown = "".join(
        (" " if word.gap.strip("-_") or not at else word.gap) + word.text
        for at, word in enumerate(rest)
    )
    return [found.term for found in named], shown.strip()


def measure_named(label, column, parents):
    dataset, subset, terms, rest = _dataset_in(label.dataset, label.task, parents)
    known, said = _datasets().get(dataset), implied_by(label.task)
    more, of_dataset = _unexplained(rest, _PARTS)
    said.add([*terms, *more], mentions.NAME)
    is_known = len(read(label.metric).names("metric")) == 1 or not read(label.metric).rest
    in_metric, of_metric = _unexplained(
        label.metric, (*_PARTS, "form", "metric") if is_known else ("split",)
    )
    said.add(in_metric, mentions.HEADER)
    metric, _ = said.outright("metric", IN_THE_TABLE) or (None, "")
    parts = catalogue.subsets_of(known).of(of_metric) if known else ()
    is_whole = of_metric.casefold() in words("whole") or not of_metric
    if metric and metric != "score":
        has_a_form = said.of("form") or not label.task or "Detection" in label.task
        of_dataset_metric = (
            known if has_a_form or not known or known.metrics[:1] != ("box AP",) else None
        )
        metric = meanings(metric, replace(column, kind="curated"), said, of_dataset_metric)[0]
    elif known and known.metrics and (parts or is_whole):
        metric = known.metrics[0]
    elif (
        known
        and known.metrics
        and known.subsets
        and not is_metric(label.metric)
        and not metric
        and could_be(known.metrics[0], column)
    ):
        is_an_alias = named_by(f"{dataset} {of_metric}", _datasets())[0] == dataset
        metric, of_metric = known.metrics[0], "" if is_an_alias else of_metric
    elif metric or is_whole:
        metric = metric or "score"
    else:
        metric, of_metric = label.metric if not in_metric else of_metric, ""
    of_metric = parts[0] if parts else "" if is_whole else of_metric
    split, _ = said.outright("split", IN_THE_TABLE) or (None, "")
    subset = " ".join(filter(None, (of_dataset, subset, of_metric)))
    return Measure(
        f"{dataset} / {subset}" if subset else dataset,
        split and usual_split(split, known),
        metric,
        stated_protocols(said, known),
    )


def terms_near(found, kind):
    text = f"{found.column.heading}. {opening_of(found.caption)}"
    return read(text, False).names(kind)


def _with_splits(measures, on_board):
    """A board that names no split has the one that its papers name, or else its dataset's usual."""
    on_validation = defaultdict(list)
    for board, measure in measures.items():
        if measure.split == "validation":
            on_validation[replace(measure, split=None)].append(board)
    named = defaultdict(Counter)
    for board, measure in measures.items():
        for found in on_board[board] if not measure.split else ():
            splits = set(terms_near(found, "split")) - {"train"}
            named[measure.dataset].update(splits if len(splits) == 1 else ())
    settled = {}
    for board, measure in measures.items():
        known = _datasets().get(measure.parent)
        most = next((split for split, _ in named[measure.dataset].most_common(1)), None)
        if measure.split:
            split = measure.split
        elif any(
            _are_told_apart(on_board[board], on_board[other]) for other in on_validation[measure]
        ):
            split = most if most and most != "validation" else "test"
        elif known and known.splits and known.is_split_assumed:
            split = known.splits[0]
        elif on_validation[measure] and most != "validation":
            split = most or "test"
        else:
            split = usual_split(most, known, is_assumed=True)
        settled[board] = replace(measure, split=split)
    return settled


def _are_told_apart(ours, theirs):
    """Whether some paper has wholly different numbers on two boards."""
    values = [defaultdict(set), defaultdict(set)]
    for side, labelled in zip(values, (ours, theirs), strict=True):
        for found in labelled:
            side[found.label.arxiv].add(found.label.value)
    return any(
        values[0][paper].isdisjoint(values[1][paper])
        for paper in values[0].keys() & values[1].keys()
    )


def _papers(boards, on_board):
    return len({found.label.arxiv for board in boards for found in on_board[board]})


def _numbers(board, on_board):
    return {number for found in on_board[board] for number in found.column.numbers}


def _key(measure):
    subset = frozenset(telling_stems(measure.subset))
    return measure.parent, subset, measure.metric_key, measure.split or "test", measure.protocols


def _other_tasks_apart(measures, on_board):
    """Clustering CIFAR-10 is not classifying it, although both give an accuracy."""
    same = defaultdict(list)
    for board, measure in measures.items():
        same[measure.dataset].append(board)
    apart = dict(measures)
    for boards in same.values():
        known = _datasets().get(measures[boards[0]].parent)
        tasks = Counter(board[0] for board in boards for _ in on_board[board])
        main = (known and known.task) or tasks.most_common(1)[0][0]
        main_numbers = {n for b in boards if b[0] == main for n in _numbers(b, on_board)}
        main_metrics = {measures[b].metric for b in boards if b[0] == main} | {
            *(known.metrics if known else ())
        }
        for board in boards:
            task, measure = board[0], measures[board]
            is_altered = {*read(task, False).names("altered")} - {
                *read(main, False).names("altered")
            }
            is_akin = (
                telling_stems(task) & telling_stems(main) or catalogue.task_named(task).is_slice
            )
            is_another_kind = (
                telling_stems(task) ^ telling_stems(main)
            ) & _KINDS_OF_TASK and main_numbers
            shares_numbers = len(_numbers(board, on_board) & main_numbers) >= _SHARED
            is_another = (
                is_altered or is_another_kind or (not is_akin and len(main_numbers) > _WELL_KNOWN)
            )
            is_another = is_another and not shares_numbers and task != main
            if (
                is_another
                and measure.metric in main_metrics
                and not (measure.subset or measure.protocols)
            ):
                apart[board] = replace(measure, dataset=f"{measure.parent} / {task.lower()}")
    return apart


def _merged(measures, on_board):
    """Boards are one if their names agree, or if their papers print the same baselines' numbers."""
    groups = defaultdict(list)
    for board, measure in measures.items():
        groups[_key(measure)].append(board)
    labelled = {
        key: [f for board in boards for f in on_board[board]] for key, boards in groups.items()
    }
    with_number = defaultdict(set)
    for key in groups:
        for found in labelled[key]:
            for number in found.column.numbers:
                with_number[number].add(key)
    sizes = Counter(key for keys in with_number.values() for key in keys)
    order = {key: at for at, key in enumerate(groups)}
    shared = Counter(
        pair
        for keys in with_number.values()
        for pair in combinations(sorted(keys, key=order.get), 2)
    )

    united = networkx.utils.UnionFind(groups)
    members = {key: [key] for key in groups}
    for (a, b), count in sorted(
        shared.items(), key=lambda item: (-item[1], order[item[0][0]], order[item[0][1]])
    ):
        ours, theirs = members[united[a]], members[united[b]]
        is_enough = count >= _SHARED and 3 * count >= min(sizes[a], sizes[b])
        # Two well-known measures are two, whatever a few mislabelled columns say.
        is_one_name_odd = a[0] == b[0] or not all(_datasets().get(key[0]) for key in (a, b))
        metrics = {
            key[2] for key in (a, b) if catalogue.metric_named(measures[groups[key][0]].metric)
        }
        are_alike = (
            is_one_name_odd
            and a[3:] == b[3:]
            and len(metrics) < 2
            and (a[0] == b[0] or a[2] == b[2])
        )
        if (
            ours is not theirs
            and is_enough
            and are_alike
            and not any(_are_told_apart(labelled[x], labelled[y]) for x in ours for y in theirs)
        ):
            united.union(a, b)
            members[united[a]] = ours + theirs
    merged = {}
    for keys in united.to_sets():
        boards = [board for key in keys for board in groups[key]]

        def preference(board):
            measure = measures[board]
            is_catalogued = (
                bool(_datasets().get(measure.parent)),
                bool(catalogue.metric_named(measure.metric)),
            )
            return is_catalogued, not measure.subset, _papers([board], on_board), board

        merged |= dict.fromkeys(boards, measures[max(boards, key=preference)])
    return dict(sorted(merged.items()))


def _without_idle_subsets(measures, on_board):
    """In "SST-2 Binary classification" the last words add nothing, and no table has them."""
    subsets = defaultdict(set)
    for measure in measures.values():
        subsets[measure.parent, measure.metric].add(measure.subset)
    named = defaultdict(list)
    for board, measure in measures.items():
        wanted = telling_stems(measure.subset)
        for found in on_board[board]:
            near = {*stems_in(f"{found.column.heading} {found.caption}")}
            named[measure.dataset].append(2 * len(wanted & near) > len(wanted))
    idle = {}
    for board, measure in measures.items():
        known, marks = _datasets().get(measure.parent), named[measure.dataset]
        is_listed = known and known.subsets
        is_alone = len(subsets[measure.parent, measure.metric]) == 1 and not is_listed
        if is_alone and 2 * sum(marks) < len(marks):
            idle[board] = replace(measure, dataset=measure.parent)
    return measures | idle
