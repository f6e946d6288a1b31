"""The steps of training that need the product's rules. Each runs in a process of its own."""

from collections import defaultdict

from msgspec.structs import replace

from kg.derive.measures import choosing, joins, paper_words, peers, resolution
from kg.derive.measures.board_names import usual_split
from kg.derive.measures.columns import in_usual_words
from kg.derive.measures.known import Datasets
from kg.derive.measures.measure import Measured, Ranked
from kg.lexicon import catalogue
from kg.lexicon.phrases import phrase_key
from training import boards, corpus, examples, mining
from training.labels import facts_of, labelled_columns, values_of
from training.memory import Memory


def label_columns(files, labels):
    """The labelled columns, the measure of each label, and the keys of each dataset's names."""
    labelled, texts = [], {}
    for arxiv, path in files.items():
        paper = corpus.load(path)
        found = list(labelled_columns(facts_of(paper, labels[arxiv]), labels[arxiv]))
        near = (f"{each.column.heading} {each.caption}" for each in found)
        naming = [s for s in paper.text.sentences if "data" in s or " on " in s]
        texts[arxiv] = boards.letters_of(" ".join([*dict.fromkeys(near), *naming]))
        labelled += found
    by_people = [found for found in labelled if found.label.task]
    of_board = boards.measures_of(by_people, texts)
    measures = {
        found.label: of_board.get(found.label.board) or _as_labelled(found) for found in labelled
    }
    spellings = defaultdict(set)
    for measure in measures.values():
        known = catalogue.datasets().get(measure.parent)
        spellings[measure.parent].update(
            map(phrase_key, (measure.parent, *(known.aliases if known else ())))
        )
    for dataset, spelling, _ in list(mining._spellings(by_people, of_board))[1:]:
        spellings[dataset].add(phrase_key(spelling))
    return labelled, measures, dict(spellings)


def _as_labelled(found):
    """A model-labelled number names its split and its protocol too."""
    label, datasets = found.label, Datasets((), ())
    measure = boards.measure_named(label, found.column, {})
    known = datasets.get(measure.parent)
    split = usual_split(label.split and in_usual_words("split", label.split, datasets), known)
    protocols = catalogue.listed(in_usual_words("protocol", label.protocol, datasets))
    return replace(
        measure, split=split or None, protocols=tuple(sorted({*protocols, *measure.protocols}))
    )


def mine(folders, labelled, measures):
    """`folders` has each catalogue's folder, with the papers and datasets that it must not know."""
    of_board = {label.board: measure for label, measure in measures.items()}
    for folder, (before, hidden) in folders.items():
        seen = [
            found
            for found in labelled
            if found.label.task
            and found.label.arxiv < before
            and measures[found.label].parent not in hidden
        ]
        mining.write(folder / "mined", seen, of_board)


def name_questions(files, spellings):
    datasets = {key for keys in spellings.values() for key in keys}
    datasets |= {
        phrase_key(name) for d in catalogue.datasets().values() for name in (d.name, *d.aliases)
    }
    return [examples.of_names(corpus.load(path), datasets) for path in files]


def column_questions(files, labels, labelled, measures, spellings):
    by_paper = defaultdict(list)
    for found in labelled:
        by_paper[found.label.arxiv].append(found)
    questions = []
    for arxiv, path in files.items():
        facts = facts_of(corpus.load(path), labels[arxiv])
        questions += examples.of_columns(facts, by_paper[arxiv], measures, spellings)
    return questions


def first_choices(files, labels):
    """Each column's, in the tables that have a labelled number, with the values that it holds."""
    chosen = []
    for arxiv, path in files.items():
        facts = facts_of(corpus.load(path), labels[arxiv]).run(paper_words.RULE, choosing.RULE)
        for first in facts.all(peers.FirstChoice):
            chosen.append((first.measured, values_of(first.measured.column, facts)))
    return chosen


def pair_questions(chosen, labelled, measures):
    right = defaultdict(set)
    for found in labelled:
        right[found.column.id].add(measures[found.label])
    return list(
        examples.of_pairs([(m, right[m.column.id]) for m, _ in chosen if right[m.column.id]])
    )


def chosen_perfectly(chosen, questions, labelled, measures):
    """Each labelled column has its label's measure, if the candidates hold every part of that."""
    right = {found.column.id: measures[found.label] for found in labelled}
    for part in ("dataset", "metric", "subset", "split"):
        for question in questions[part]:
            if question.right.isdisjoint(question.candidates):
                right.pop(question.column, None)

    def perfect(measured):
        if not (measure := right.get(measured.column.id)):
            return measured
        return Measured(measured.column, measure, "", True, 2, is_known=True)

    return [(perfect(measured), values) for measured, values in chosen]


def ranked_rows(chosen):
    """The rows that `labels/rebuild` needs, as a build of these tables would give them."""
    facts = Memory(filed for measured, _ in chosen for filed in peers.filed(measured))
    facts.run(peers.RULE, resolution.RULE, joins.RULE)
    ranked = {found.shares: found for found in facts.all(Ranked)}
    return [
        {
            "value": value,
            "reporting_paper": measured.column.paper,
            "origin_paper": None,
            "role": "ablation" if measured.column.is_ablation else None,
            "ranking": found.ranking,
            "line": measured.column.heading,
            "method": found.reason,
            "dataset": found.measure.dataset,
            "split": found.measure.split,
            "protocol": found.measure.protocol,
            "board_metric": found.measure.metric,
        }
        for measured, values in chosen
        for found in [ranked[measured.column.shares]]
        for value in values
    ]
