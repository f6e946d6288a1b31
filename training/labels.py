"""The labels, each with the column of its paper that holds its number."""

import csv
import re
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

from kg.derive import benchmarks, roles
from kg.derive.measures import columns
from kg.derive.measures.measure import ScoreColumn
from kg.lexicon.headings import read
from kg.lexicon.phrases import stems_in
from kg.mapping.facts import Listing
from training.memory import Memory

ARXIV = "https://arxiv.org/abs/"
# No later label is ever read. They are the test.
LAST_MONTH = "2112"


class Label(NamedTuple):
    """People's labels name a board. Only the model-labelled ones have a split and a protocol."""

    arxiv: str
    task: str
    dataset: str
    metric: str
    value: float
    split: str | None = None
    protocol: str | None = None
    times: int = 1

    @property
    def board(self):
        return self.task, self.dataset, self.metric


class Labelled(NamedTuple):
    label: Label
    column: ScoreColumn
    caption: str


def _rows(path, **dialect):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", **dialect))


@cache
def _rewordings():
    return _rows(Path(__file__).with_name("rewordings.tsv"), quoting=csv.QUOTE_NONE)


@cache
def _in_plain_words(board):
    for row in _rewordings():
        board = re.sub(row["typed"], row["meant"] or "", board, flags=re.IGNORECASE)
    return [" ".join(name.split()) for name in board.split("¦")]


def reworded(label):
    """With its board named as the field would. The patterns see "task¦dataset¦metric"."""
    task, dataset, metric = _in_plain_words("¦".join(label.board))
    return label._replace(task=task, dataset=dataset, metric=metric)


def read_labels(people, model_labelled):
    """By paper. The papers on which `score` judges the graph lose people's labels, and those of
    its test part have none at all."""
    scored = _rows(model_labelled, quoting=csv.QUOTE_NONE)
    scored_papers = {row["arxiv"] for row in scored}
    labels = defaultdict(list)
    for row in _rows(people):
        if row["arxiv"] not in scored_papers and row["arxiv"][:4] <= LAST_MONTH:
            named = (row[part] for part in ("arxiv", "task", "dataset", "metric"))
            labels[row["arxiv"]].append(Label(*named, float(row["value"]), times=int(row["times"])))
    for row in scored:
        is_tune = int(row["arxiv"].replace(".", "")) % 3
        if is_tune and row["kind"] == "result" and "?" not in (row["dataset"], row["metric"]):
            value = abs(float(row["value"].replace(",", "")))
            measure = (row["dataset"], row["metric"], value, row["split"], row["protocol"])
            labels[row["arxiv"]].append(Label(row["arxiv"], "", *measure))
    return dict(labels)


def facts_of(paper, labels):
    """A paper's text, and the columns of those tables that hold a labelled number."""
    values = {label.value for label in labels}
    tables = [(iri, table) for iri, table in paper.tables if values & _values_in(table)]
    facts = Memory([(ARXIV + paper.arxiv, paper.text), *tables])
    return facts.run(benchmarks.RULE, roles.RULE, columns.RULE)


def _values_in(table):
    return {abs(cell.value or 0) for entry in table.entries for cell in entry.cells}


def values_of(column, facts):
    share = column.shares[0]
    cells = (cell for entry in facts(Listing, column.board)[0].entries for cell in entry.cells)
    ours = (cell for cell in cells if cell.metric == share.metric and cell.value is not None)
    return {abs(cell.value) for cell in ours if not share.scores or cell.score in share.scores}


def labelled_columns(facts, labels):
    """Of several columns with a label's number, the one whose words are most like the label's."""
    holding = defaultdict(list)
    for column in facts.all(ScoreColumn):
        for value in values_of(column, facts):
            holding[value].append(column)

    def caption_of(column):
        return facts(Listing, column.board)[0].context.caption

    for label in labels:
        named = set(stems_in(f"{label.dataset} {label.metric}"))

        def likeness(column, named=named):
            in_header, in_caption = (
                named & {*stems_in(t)} for t in (column.heading, caption_of(column))
            )
            return not column.is_ablation, 2 * len(in_header) + len(in_caption), len(column.numbers)

        best, *_ = sorted(holding[label.value], key=likeness, reverse=True) or [None]
        # The column that people meant may be one that was not read.
        is_sure = best and (label.times == 1 or any(likeness(best)[1:2]))
        if is_sure and not _is_contradicted(label, best):
            yield Labelled(label, best, caption_of(best))


def _is_contradicted(label, column):
    """A header that names another well-known dataset shows the label to be of another cell."""
    named = [found.term for found in read(column.heading).of("dataset") if not found.term.is_short]
    own = {word[:4] for word in stems_in(f"{label.dataset} {label.metric}") if word.isalpha()}
    own |= {word[:4] for name in read(label.dataset).names("dataset") for word in stems_in(name)}
    return bool(named) and all(stems_in(term.name)[0][:4] not in own for term in named)
