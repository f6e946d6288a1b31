"""A table for a paper: one row for each model, and a column for each metric or dataset."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from difflib import get_close_matches
from typing import NamedTuple

from kg.advice import Advice, Pointer, Target, see
from kg.answers import settings
from kg.answers.cite import incomplete, references
from kg.answers.doubts import SUSPECT
from kg.errors import NotFoundError, QueryError
from kg.graph import Graph
from kg.lexicon.methods import parse, points_nowhere
from kg.lexicon.trust import is_own, trust_in
from kg.rows import Row, Rows, Topic, notes_on

DEFAULT_TOP = 10
_ABOUT = ("origin_paper", "reporting_paper", "attribution", "key", "source", "conditions")

# A model's key, and its origin.
Model = tuple[str, str | None]


class BaselineLine(NamedTuple):
    """`scores` has a row of a ranking a column, or None. Those on one dataset are of one run.

    `values` counts the different ones that the model has in its first column, and `conditions` says
    what sets the run apart from most others on its ranking.
    """

    name: str
    scores: list[Row | None]
    values: int = 1
    conditions: str = ""

    @property
    def first(self) -> Row:
        return next(filter(None, self.scores))


class BaselineTable(Rows):
    """The flat rows, with what it takes to set them as a table."""

    title: str
    metrics: list[Row]
    lines: list[BaselineLine]
    references: dict[str, Row]


def _name(row: Row) -> str:
    """A zoo's method is a whole collection, and its model is the row."""
    is_of_a_zoo = row["attribution"] == "zoo"
    model = is_of_a_zoo and settings.recorded(row["configuration"]).get(settings.MODEL)
    return str(model or row["method"])


def baselines(
    graph: Graph, datasets: Sequence[Sequence[Rows]], methods: Sequence[str], top: int | None
) -> BaselineTable:
    """`datasets` has each one's rankings, with every printing of a number."""
    boards = [board for own in datasets for board in own]
    if not all(boards):
        raise QueryError(" ".join(note for board in boards if not board for note in board.notes))
    lines = _side_by_side([_lines(own) for own in datasets], [len(own) for own in datasets])
    lines = (
        _named(lines, methods, boards[0][0]["board"])[:top]
        if methods
        else _best(lines, boards, top)
    )
    table = _set(graph, datasets, lines)
    if not methods and any(line.first["attribution"] == "zoo" for line in lines):
        said = "Some rows are a model zoo's checkpoints. Choose with "
        source, method = (Pointer(Target.OPTION, name) for name in ("source", "method"))
        table.notes.append(Advice(said, source, " or ", method, "."))
    table.notes += incomplete(table.references.values())
    return table


def as_listed(graph: Graph, ranking: Rows) -> BaselineTable:
    """A line for each of a ranking's rows, in its order."""
    if not ranking:
        raise QueryError(" ".join(ranking.notes))
    departures = _departures(ranking)
    lines = [
        BaselineLine(_name(row), [row], conditions="; ".join(departures[row["score_iri"]]))
        for row in ranking
    ]
    return _set(graph, [[ranking]], lines)


def _set(
    graph: Graph, datasets: Sequence[Sequence[Rows]], lines: list[BaselineLine]
) -> BaselineTable:
    boards = [board for own in datasets for board in own]
    are_several = len(datasets) > 1
    headings = [
        _heading(board, len(own) > 1) if are_several else _fullest_name(board)
        for own in datasets
        for board in own
    ]
    names = headings if are_several else [board[0]["board_metric"] for board in boards]
    names = [f"{name} (metric)" if name in ("method", *_ABOUT) else name for name in names]
    doubts = [note for board in boards for note in notes_on(board, Topic.DOUBT)]
    table = BaselineTable(["method", *names, *_ABOUT], notes=doubts)
    table.title, table.lines = _title(boards, are_several), lines
    table.metrics = [
        board[0]
        | {"heading": heading, "is_suspect": any(note.startswith(SUSPECT) for note in board.notes)}
        for board, heading in zip(boards, headings, strict=True)
    ]
    scores = (score for line in lines for score in line.scores if score)
    papers = (score[column] for score in scores for column in ("origin_paper", "reporting_paper"))
    table.references = references(graph, filter(None, papers))
    for line in lines:
        if line.values > 1:
            whose = "its origin paper's own" if is_own(line.first) else "the best attested"
            table.notes.append(
                f"{line.name} has {line.values} values. The table takes {whose} plain run."
            )
        key = table.references.get(line.first["origin_paper"], {}).get("key")
        row = line.first | {"key": key, "conditions": line.conditions or None}
        values = {
            name: score and score["scaled_value"]
            for name, score in zip(names, line.scores, strict=True)
        }
        table.append({"method": line.name} | values | {column: row[column] for column in _ABOUT})
    return table


def _title(boards: Sequence[Rows], are_several: bool) -> str:
    first = boards[0][0]
    if not are_several:
        is_told = not first["protocol"] or first["protocol"] in first["board"]
        return str(first["board"] if is_told else f"{first['board']} ({first['protocol']})")
    metrics = dict.fromkeys(board[0]["board_metric"] for board in boards)
    names = list(dict.fromkeys(board[0]["dataset"] or board[0]["board"] for board in boards))
    measured = min(metrics) if len(metrics) == 1 else "results"
    listed = " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
    return f"{measured[0].upper()}{measured[1:]} on {listed}"


def _heading(board: Rows, with_metric: bool) -> str:
    row = board[0]
    details = [row["protocol"], row["board_metric"] if with_metric else None]
    said = ", ".join(filter(None, details))
    return (
        f"{row['dataset'] or row['board']} ({said})"
        if said
        else str(row["dataset"] or row["board"])
    )


def _named(lines: list[BaselineLine], methods: Sequence[str], board: str) -> list[BaselineLine]:
    """Of namesakes, the one with its origin's own number is likelier to be meant."""
    likeliest = sorted(lines, key=lambda line: not is_own(line.first))
    chosen = []
    for name in methods:
        asked = parse(name)
        exact = (line for line in likeliest if parse(line.name).model == asked.model)
        alike = [
            line for line in likeliest if parse(line.name).could_be(asked) and not asked.additions
        ]
        if not (line := next(exact, alike[0] if len(alike) == 1 else None)):
            near = [one.name for one in alike[:5]] or get_close_matches(
                name, dict.fromkeys(one.name for one in lines)
            )
            said = f'"{name}" has no number on {board}.'
            if near:
                raise NotFoundError(f"{said} Did you mean: {', '.join(near)}?")
            raise NotFoundError(see(said, Target.COMMAND, "leaderboard"))
        chosen += [] if line in chosen else [line]
    return chosen


def _best(lines: list[BaselineLine], boards: Sequence[Rows], top: int | None) -> list[BaselineLine]:
    """Among several datasets, the models that have a number on most of them."""
    sign = 1 if boards[0][0]["direction"] == "lower" else -1

    def merit(line: BaselineLine) -> tuple[float, str]:
        return sign * line.first["scaled_value"], line.name

    datasets = [board[0]["dataset"] for board in boards]
    kept = [line for line in lines if line.scores[0] and not line.first["role"]]
    kept.sort(
        key=lambda line: (
            -len({d for d, s in zip(datasets, line.scores, strict=True) if s}),
            merit(line),
        )
    )
    return sorted(kept[: top or DEFAULT_TOP], key=merit)


def _fullest_name(board: Rows) -> str:
    """A zoo's "top1" may lead a ranking that the archive calls "Top 1 Accuracy"."""
    linked = {row["metric"] for row in board if row["attribution"] not in ("stated", "zoo", None)}
    return str(max(board[0]["board_metric"], *sorted(linked), "", key=len))


def _model(row: Row) -> Model:
    """Each paper's "Ours" is a model of its own."""
    name = _name(row)
    whose = "reporting_paper" if points_nowhere(name) else "origin_paper"
    return parse(name).model, row[whose]


def _departures(board: Rows) -> dict[str, list[str]]:
    """For each score, the settings in which it differs from most rows that state them."""
    stated = {row["score_iri"]: settings.named(row["configuration"]) for row in board}
    values: dict[str, Counter[str]] = defaultdict(Counter)
    for name, value in (pair for own in stated.values() for pair in own.items()):
        values[name][settings.value_key(value)] += 1
    usual = {
        name: min(seen, key=lambda one: (not settings.is_nothing(one), -seen[one]))
        for name, seen in values.items()
    }
    return {
        score: [
            f"{name}: {value}"
            for name, value in own.items()
            if settings.departs(name, value, usual[name], board[0]["dataset"])
        ]
        for score, own in stated.items()
    }


def _lines(boards: Sequence[Rows]) -> dict[Model, BaselineLine]:
    """Each model's plain run on one dataset: its origin's, and the one that most papers repeat."""
    results: dict[Model, dict[str, BaselineLine]] = defaultdict(dict)
    departures = {score: own for board in boards for score, own in _departures(board).items()}
    first_printings = {row["score_iri"]: row for board in boards for row in board}
    for column, board in enumerate(boards):
        for row in (row for row in board if row["value"] is not None):
            found = results[_model(row)]
            line = found.setdefault(
                row["result_iri"], BaselineLine(_name(row), [None] * len(boards))
            )
            line.scores[column] = line.scores[column] or row

    def standing(line: BaselineLine) -> tuple[object, ...]:
        row = first_printings.get(line.first["repeats_iri"], line.first)
        trust = trust_in(row["attribution"])
        apart = departures[line.first["score_iri"]]
        return (
            not line.scores[0],
            not is_own(row),
            any(settings.names_other_data(one, row["dataset"]) for one in apart),
            -row["repeated_by"],
            len(apart),
            trust,
            row is not line.first,
            row["line"] or 0,
        )

    chosen = {}
    for model, found in results.items():
        line = min(found.values(), key=standing)
        values = {one.scores[0]["scaled_value"] for one in found.values() if one.scores[0]}
        printed = [row and first_printings.get(row["repeats_iri"], row) for row in line.scores]
        conditions = "; ".join(departures[line.first["score_iri"]])
        chosen[model] = BaselineLine(line.name, printed, len(values), conditions)
    return chosen


def _fuller_names(lines: dict[Model, BaselineLine]) -> dict[Model, Model]:
    """ "Gopher" and "Gopher 280B" with one number are one model, under the name that says more."""
    fullest_first = sorted(
        lines, key=lambda one: (-len(parse(lines[one].name).size), len(lines[one].name))
    )
    first = {lines[model].first["score_iri"]: model for model in reversed(fullest_first)}
    return {model: first[line.first["score_iri"]] for model, line in lines.items()}


def _side_by_side(
    datasets: Sequence[dict[Model, BaselineLine]], widths: Sequence[int]
) -> list[BaselineLine]:
    fuller = [_fuller_names(own) for own in datasets]
    # What its own paper calls a model on one dataset, it calls it on every other.
    everywhere = {
        model: full
        for own, names in zip(datasets, fuller, strict=True)
        for model, full in names.items()
        if model != full and is_own(own[model].first)
    }
    names = {model: line.name for own in datasets for model, line in own.items()}
    merged: list[dict[Model, BaselineLine]] = []
    for own, here in zip(datasets, fuller, strict=True):
        distinct = {model: line for model, line in own.items() if here[model] == model}
        renamed = {
            everywhere[m]: one
            for m, one in distinct.items()
            if m in everywhere and is_own(one.first)
        }
        kept = {
            m: one for m, one in distinct.items() if not (m in everywhere and is_own(one.first))
        }
        merged.append(kept | renamed)
    lines = []
    for model in sorted({model for own in merged for model in own}, key=str):
        found = [own.get(model) for own in merged]
        first = next(filter(None, found))
        scores = [
            score
            for one, width in zip(found, widths, strict=True)
            for score in (one.scores if one else [None] * width)
        ]
        conditions = dict.fromkeys(one.conditions for one in found if one and one.conditions)
        lines.append(
            first._replace(name=names[model], scores=scores, conditions="; ".join(conditions))
        )
    return lines
