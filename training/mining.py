"""The tables of data/mined/, from labelled columns and the measures of their boards."""

from collections import Counter, defaultdict
from statistics import median

from kg.derive.measures.column_words import ColumnWords, telling_stems
from kg.derive.measures.known import Datasets
from kg.derive.measures.metric_names import as_percentages, may_be_a_fraction
from kg.derive.measures.propose import as_a_name, proposals
from kg.derive.measures.stated_measures import board_key
from kg.lexicon import catalogue
from kg.lexicon.directions import is_cost, is_metric
from kg.lexicon.headings import read
from kg.lexicon.phrases import phrase_key, stem
from training.boards import terms_near

SOURCE = "mined"
CREDIT = (
    "# Mined by `make train` from results that Papers with Code's contributors entered"
    " (CC BY-SA 4.0). See ../README.md.\n"
)
_MOST_NUMBERS = 160
_MOST_WORDS = 24


def write(folder, labelled, measures):
    folder.mkdir(exist_ok=True)
    tables = {"measures": _measures, "spellings": _spellings, "words": _words}
    for name, rows_of in tables.items():
        header, *rows = rows_of(labelled, measures)
        lines = (
            "\t".join(map(str, row)) + "\n"
            for row in [[*header, "source"], *([*row, SOURCE] for row in sorted(rows))]
        )
        (folder / f"{name}.tsv").write_text(CREDIT + "".join(lines), encoding="utf-8")


def _left_over(found, measure):
    words = ColumnWords(found.column, Datasets((), ()), found.caption).left_over(
        measure.parent, measure.metric
    )
    return {stem(word.key) for word in words}


def _commonest(counts, most):
    return sorted(sorted(counts, key=lambda key: (-counts[key], key))[:most])


def _measures(labelled, measures):
    yield [
        "dataset",
        "metric",
        "split",
        "protocol",
        "papers",
        "range",
        "tasks",
        "header words",
        "usual terms",
        "places",
        "proportion",
        "boards",
        "numbers",
    ]
    on_measure = defaultdict(list)
    for found in labelled:
        on_measure[measures[found.label.board]].append(found)
    for measure, every in on_measure.items():
        columns = list({found.column.id: found for found in every}.values())
        altered = Counter(name for found in columns for name in terms_near(found, "altered"))
        usual = {name for name, count in altered.items() if 3 * count >= len(columns)}
        places = Counter((found.column.place.at, found.column.place.of) for found in columns)
        proportions = [f.column.place.proportion for f in columns if f.column.place.proportion]
        yield [
            measure.dataset,
            measure.metric,
            measure.split or "",
            measure.protocol or "",
            len({found.label.arxiv for found in every}),
            " ".join(f"{value:.4g}" for value in _span(every, measure.metric)),
            "; ".join(_commonest(Counter(found.label.task for found in every), 4)),
            " ".join(
                _commonest(Counter(w for f in columns for w in _left_over(f, measure)), _MOST_WORDS)
            ),
            "; ".join(sorted(usual | {*read(measure.subset, False).names("altered")})),
            " ".join(f"{at}/{of}:{count}" for (at, of), count in sorted(places.items()) if of > 1),
            f"{median(proportions):.3g}" if proportions else "",
            " || ".join(sorted({board_key(*found.label.board) for found in every})),
            " ".join(
                _commonest(Counter(n for f in columns for n in f.column.numbers), _MOST_NUMBERS)
            ),
        ]


def _span(every, metric):
    """Of the columns' middles and their labelled numbers, less a twentieth at each end."""
    values = []
    for found in every:
        span = found.column.span
        factor = 100 if as_percentages(span) != span and may_be_a_fraction(metric) else 1
        values += [factor * span[1], factor * found.label.value * (-1 if span[1] < 0 else 1)]
    values.sort()
    cut = len(values) // 20
    return values[cut], median(values), values[-1 - cut]


def _spellings(labelled, measures):
    """The names in headers and captions that people's labels show to be a dataset's."""
    yield ["dataset", "spelling", "papers"]
    papers, written = defaultdict(lambda: defaultdict(set)), {}
    for found in labelled:
        measure, column = measures[found.label.board], found.column
        own = telling_stems(f"{measure.subset} {measure.metric}")
        for names in (
            (as_a_name(step.text) for step in column.header),
            proposals("", "", [found.caption]),
        ):
            for name in filter(None, names):
                is_a_term = catalogue.terms().of(name) or is_metric(name) or is_cost(name)
                if not is_a_term and not read(name).of("dataset") and not telling_stems(name) & own:
                    written.setdefault(key := phrase_key(name), name)
                    papers[key][measure.parent].add(found.label.arxiv)
    names = {phrase_key(measure.parent) for measure in measures.values()}
    for key, by_dataset in papers.items():
        alike = [dataset for dataset in by_dataset if _resembles(key, phrase_key(dataset))]
        every = len(set().union(*by_dataset.values()))
        if len(alike) != 1 or key in names or "(" in written[key]:
            continue
        count, whole = len(by_dataset[alike[0]]), phrase_key(alike[0])
        # "3DPW-Crowd" may be another dataset than 3DPW, and "MPI" another than MPI-INF-3DHP.
        is_a_part = key in whole or whole in key
        if 2 * count > every and (count > 1 or not is_a_part):
            yield [alike[0], written[key], count]


def _resembles(ours, theirs):
    """The letters of the shorter stand in order in the longer, and no year or size differs."""
    short, long = sorted((ours, theirs), key=len)
    letters = iter(long)
    is_within = all(letter in letters for letter in short) and (
        short[0] == long[0] or short in long
    )
    return len(short) > 2 and is_within


def _words(labelled, measures):
    """How often a word in a header left its column's measure as it would be without it."""
    yield ["word", "harmless", "papers"]
    harmless, telling = defaultdict(set), defaultdict(set)
    for found in labelled:
        measure = measures[found.label.board]
        for word in _left_over(found, measure):
            (telling if measure.subset else harmless)[word].add(found.label.arxiv)
    for word in harmless.keys() | telling.keys():
        if (count := len(harmless[word]) + len(telling[word])) >= 3:
            yield [word, round((len(harmless[word]) + 0.3) / (count + 1), 1), count]
