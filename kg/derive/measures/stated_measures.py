"""The measure of a board's column or a run's. Its source states that, so no model is asked."""

from kg.derive.measures import peers, reasons
from kg.derive.measures.board_names import usual_split
from kg.derive.measures.column_words import ColumnWords
from kg.derive.measures.known import Datasets, KnownMeasure, first_word, known_datasets, mined
from kg.derive.measures.measure import PLAIN, Measure, Measured, ScoreColumn
from kg.derive.measures.mentions import IN_THE_TABLE, Mentions
from kg.derive.measures.metric_names import meanings
from kg.derive.rule import Derived, Facts, Rule
from kg.lexicon import catalogue
from kg.lexicon.catalogue import Dataset


def board_key(task: str, dataset: str, metric: str) -> str:
    return " | ".join(" ".join(name.split()) for name in (task, dataset, metric))


def derive(benchmark: str, facts: Facts) -> Derived:
    datasets = known_datasets(facts)
    for column in filter(is_stated, facts(ScoreColumn, benchmark)):
        measured = stated_measure(column, datasets)
        yield from peers.filed(measured)
        measure = measured.measure
        if column.task and column.size and measured.is_placed and not column.is_cost:
            # Its size stands in for the papers that report it.
            papers, span = 1 + column.size // 4, column.span
            known = KnownMeasure(measure, (column.task,), papers, span, column.numbers)
            yield f"known {first_word(measure.parent)}", known


def is_stated(column: ScoreColumn) -> bool:
    return bool(column.task or column.stated or not column.size)


def stated_measure(column: ScoreColumn, datasets: Datasets) -> Measured:
    if not (column.size or column.dataset or column.stated):
        return Measured(column, Measure(), "It has no values.", False)
    if run := column.stated:
        measure = Measure(run.dataset, run.split, run.metric or column.heading, run.protocols)
        source = f'the run, which calls the metric "{column.shares[0].name}"'
    else:
        measure, source = measure_of_board(ColumnWords(column, datasets)), "the benchmark's names"
    if corrected := dict(column.corrected):
        known = datasets.get(dataset := corrected.get("dataset", measure.dataset or ""))
        metric = corrected.get("metric", measure.metric)
        measure = Measure(
            dataset,
            usual_split(corrected.get("split", measure.split), known),
            known.metric_meant(metric) if known else metric,
            catalogue.listed(corrected.get("protocol", measure.protocol)),
        )
        source = f"a correction and {source}"
    reason = (run and run.left_out) or reasons.taken((measure.in_words, source))
    is_placed = bool(measure.dataset) and not (run and run.left_out)
    return Measured(column, measure, reason, is_placed, is_known=True)


def measure_of_board(column_words: ColumnWords) -> Measure:
    column, datasets = column_words.column, column_words.datasets
    task, name = column.task or "", column.dataset or ""
    if not column.qualifiers and (
        found := mined().of_board.get(board_key(task, name, column.heading))
    ):
        return found
    said = column_words.mentions
    dataset, _ = said.outright("dataset", IN_THE_TABLE) or (name, "")
    known, subset = datasets.get(dataset), column_words.catalogued_subset(dataset)
    metric, _ = said.outright("metric", IN_THE_TABLE) or (None, "")
    if column_words.left_over(dataset) or (column_words.is_an_average and not metric and not known):
        metric = column.heading
    elif metric and metric != "score":
        metric = meanings(metric, column, said, known)[0]
    else:
        metric = known.metrics[0] if known and known.metrics else metric or column.heading
    split, _ = said.outright("split", IN_THE_TABLE) or (None, "")
    split = usual_split(split, known, column.kind == "curated")
    return Measure(
        f"{dataset} / {subset[0]}" if subset else dataset,
        split,
        metric,
        stated_protocols(said, known),
    )


def stated_protocols(said: Mentions, known: Dataset | None) -> tuple[str, ...]:
    values = {
        (said.outright(aspect, IN_THE_TABLE) or (min(said.of(aspect)), ""))[0]
        for aspect in said.aspects
        if any(1 in places.values() for places in said.of(aspect).values())
    }
    return tuple(sorted(values - {PLAIN, known and known.plain_protocol}))


RULE = Rule(derive, (ScoreColumn,), files=(KnownMeasure, *peers.FILED))
