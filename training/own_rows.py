"""Learning which of a paper's rows are its own. See kg.tables.own_evidence.

People labelled each paper's own best numbers, so a row without a label may still be its own. A row
is surely another's if it cites, or if an earlier paper has its name and number. People also entered
the baselines that a dataset's paper ran, so a label on a name of earlier papers teaches nothing.
"""

import zlib
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

from kg.errors import InputError
from kg.formats.papers import format_of
from kg.lexicon.methods import parse
from kg.lexicon.roles import is_generic
from kg.readers.article.document import ArticleTables
from kg.tables import own_evidence
from kg.tables.ownership import may_be_own, with_owners
from training import corpus, fitting
from training.examples import Question
from training.labels import ARXIV

FIRST, VALIDATION = "1901", "2106"
# Bold and citations are not among the facts that `corpus` keeps, so a sample is read again.
EARLIER_PAPERS, LATER_PAPERS = 700, 300
# What crediting another's row costs, where crediting the paper's own gains 1.
COST = 2.5
# Why a name is taken to be another paper's, with how far that is trusted.
CITED, REPEATED, ESTABLISHED, UNRELATED = "cited", "repeated", "established", "unrelated"
_WEIGHTS = {CITED: 1, REPEATED: 1, ESTABLISHED: 1, UNRELATED: 0.4, "": 1}
# A name is established once so many papers have a row of its family.
_PAPERS_WITH_A_NAME = 2
_WEIGHT_WHEN_HIDDEN = 0.3
_AS_PRINTED, _HIDDEN = "own", "own, with marks hidden"


def train(folder, labels, files, target):
    """Write the model to `target`, fitted on the earlier papers with the later ones' threshold.

    `folder` has the papers, `labels` are those of `read_labels`, and `files` of `read_papers`.
    """
    given = {path.name.split("v")[0]: path for path in sorted(folder.iterdir())}
    sample = _sample(arxiv for arxiv in given if arxiv in labels and labels[arxiv][0].task)
    earlier = names_seen_earlier(files)
    jobs = [(arxiv, given[arxiv], labels[arxiv], earlier[arxiv]) for arxiv in sample]
    with ProcessPoolExecutor() as pool:
        fit([q for questions in pool.map(_ask, jobs, chunksize=8) for q in questions], target)


def _sample(papers):
    shuffled = sorted(papers, key=lambda arxiv: zlib.crc32(arxiv.encode()))
    earlier = [arxiv for arxiv in shuffled if FIRST <= arxiv < VALIDATION][:EARLIER_PAPERS]
    return sorted([*earlier, *[arxiv for arxiv in shuffled if arxiv >= VALIDATION][:LATER_PAPERS]])


def _ask(job):
    arxiv, path, labels, earlier = job
    try:
        source = corpus.source_at(path)
        article = format_of(source.content).load().article_in(source)
        read = ArticleTables(article, ARXIV + arxiv)
        return list(questions_of(arxiv, article, read.rows(), read.known, labels, earlier))
    except (InputError, ValueError):
        return []


def names_seen_earlier(files):
    """By paper, the names of its rows that earlier papers have, as REPEATED or ESTABLISHED."""
    found, printed, papers_with = defaultdict(dict), set(), Counter()
    for arxiv, path in sorted(files.items()):
        entries = [entry for _, table in corpus.load(path).tables for entry in table.entries]
        numbers = {(e.name, cell.text) for e in entries for cell in e.cells if len(cell.text) > 3}
        plain = {e.name for e in entries if not parse(e.name).parts and not is_generic(e.name)}
        for name in plain:
            if papers_with[parse(name).lineage] >= _PAPERS_WITH_A_NAME:
                found[arxiv][name] = ESTABLISHED
        found[arxiv] |= {name: REPEATED for name, n in numbers if (name.casefold(), n) in printed}
        printed |= {(name.casefold(), number) for name, number in numbers}
        papers_with.update({parse(name).lineage for name in plain})
    return found


def fit(questions, target):
    signs = dict.fromkeys(own_evidence.FOR, 1) | dict.fromkeys(own_evidence.AGAINST, -1)
    fitted = fitting.fit("own", [q for q in questions if q.arxiv < VALIDATION], signs)
    later = list(fitting.best_answers(fitted, [q for q in questions if q.arxiv >= VALIDATION]))
    limit = fitting.threshold([answer for answer in later if answer[0].part == _AS_PRINTED], COST)
    fitting.save(target, fitted, limit)
    taken = defaultdict(list)
    for question, _, probability in later:
        taken[question.part, question.about or "labelled"].append(probability >= limit)
    for (part, kind), found in sorted(taken.items()):
        print(f"{part}: threshold {limit} takes {sum(found)} of {len(found)} {kind} names")


def questions_of(arxiv, article, rows, known, labels, earlier):
    """The paper is also asked about with its marks hidden, since many papers have none."""
    stated = with_owners(rows, known)
    kinds = _kinds_of_names(stated, {label.value for label in labels}, earlier)
    unmarked = _changed(stated, lambda line: _without(line, citation=False))
    bare = _changed(stated, lambda line: _without(line, citation=True))
    views = [(_AS_PRINTED, stated, known), (_HIDDEN, unmarked, known)]
    for part, tables, seen in [*views, (_HIDDEN, bare, replace(known, cited=frozenset()))]:
        for name, features in own_evidence.evidence_by_name(tables, article, seen).items():
            if name in kinds and may_be_own(name, features):
                weight = _WEIGHTS[kinds[name]] * (_WEIGHT_WHEN_HIDDEN if part == _HIDDEN else 1)
                right = frozenset() if kinds[name] else frozenset([name])
                yield Question(part, arxiv, weight, {name: features}, right, kinds[name])


def _changed(tables, change):
    return [table._replace(lines=list(map(change, table.lines))) for table in tables]


def _without(line, citation):
    row = replace(line.result, is_own=False)
    return line._replace(result=row, cited=None if citation else line.cited)


def _kinds_of_names(tables, values, earlier):
    """Why each name is another's, or "" for the paper's own. Doubtful names are left out."""
    lines = [line for table in tables for line in table.lines]
    claimed = {line.result.method for line in lines if line.result.is_own}
    kinds, holding = {}, defaultdict(set)
    for line in lines:
        name, scores = line.result.method, line.result.scores
        if name not in claimed and line.cited:
            kinds[name] = CITED
        elif name not in claimed and earlier.get(name) == REPEATED:
            kinds.setdefault(name, REPEATED)
        for value in values.intersection(abs(score.value.number or 0) for score in scores):
            holding[value].add(name)
    # Of several rows with a labelled number, one may have it by chance.
    holders = (names & claimed or names - kinds.keys() for names in holding.values())
    own = {name for names in holders if len(names) == 1 for name in names}
    own_words = {word.casefold() for name in own | claimed for word in parse(name).words}
    for table in tables:
        names = {line.result.method for line in table.lines if not line.result.is_ablation}
        for name in names - kinds.keys() - claimed if names & own else ():
            if own_words.isdisjoint(map(str.casefold, parse(name).words)):
                kinds[name] = UNRELATED
    established = {name for name, kind in earlier.items() if kind == ESTABLISHED} - claimed
    for name in established - own:
        if kinds.get(name) == UNRELATED:
            kinds[name] = ESTABLISHED
    return kinds | dict.fromkeys(own - established, "")
