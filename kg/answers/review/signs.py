"""What makes a row, a column or an origin doubtful. Each sign is a weight and a sentence."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple

from kg.answers import settings
from kg.answers.review.numbers import Measure, Number
from kg.derive.measures import reasons
from kg.derive.measures.mentions import NEAR
from kg.lexicon.headings import read
from kg.lexicon.methods import parse, points_nowhere, tokens
from kg.lexicon.roles import is_fragment
from kg.prose import some
from kg.rows import Row

STRONG, FAIR, WEAK = 3, 2, 1
_NEAR_THE_NUMBER = (*NEAR, "header", "correction", "the run", "baselines")
# Words in a row's name that are too weak to decide anything, but are worth a question.
_OF_A_REFERENCE = frozenset("ceiling expert human oracle record sota teacher upper".split())
_OF_A_PROTOCOL = frozenset("dev dynamic online split splits transductive val voting".split())
# Two papers' numbers for one model may differ by this share, and still be of one test.
_SLACK = 0.03
# A header with more words than this that nobody knows is seldom that of a plain score.
_ODD_WORDS = 2
_LEAST_BEATEN = 2


class Sign(NamedTuple):
    """It `suggests` "sweep", "reference" or "protocol" as the likeliest answer, or none.

    `extra_data` has the sources that the row may have used without saying so.
    """

    weight: int
    why: str
    suggests: str | None = None
    extra_data: tuple[str, ...] = ()


def of_a_column(number: Number, ranked: Sequence[Row], top: Sequence[Row]) -> Iterator[Sign]:
    """`ranked` has every score of its ranking, and `top` the rows of the top ten."""
    row, alike = number.row, [score for score in number.alike if score["value"] is not None]
    if not is_inferred(row):
        return
    others = [s for s in ranked if s["metric_iri"] != row["metric_iri"]]
    yield from _against_other_papers(alike, others)
    evidence = reasons.first_evidence(row["measure_reason"] or "")
    if evidence and not any(place in evidence for place in _NEAR_THE_NUMBER):
        yield Sign(FAIR, f"Its table does not name the dataset. {row['measure_reason']}")
    shown = {score["score_iri"] for score in top}
    if len(runs := [score for score in runs_in(alike) if score["score_iri"] in shown]) > 1:
        names = some(dict.fromkeys(score["method"] for score in runs), 3)
        why = f"{len(runs)} rows of the top ten look like runs of its sweep: {names}."
        yield Sign(FAIR, why, "sweep")


def _in_other_papers(
    column: Sequence[Row], others: Sequence[Row]
) -> dict[str, tuple[float, float]]:
    """Each model's value in a column, with the nearest that another paper gives it."""
    elsewhere = defaultdict(list)
    for score in others:
        if score["value"] is not None and score["reporting_paper"] != column[0]["reporting_paper"]:
            elsewhere[parse(score["method"]).model].append(score["scaled_value"])
    return {
        score["method"]: (value, min(theirs, key=lambda other: abs(other - value)))
        for score in column
        if (theirs := elsewhere.get(parse(score["method"]).model))
        and not points_nowhere(score["method"])
        for value in [score["scaled_value"]]
    }


def _against_other_papers(column: Sequence[Row], others: Sequence[Row]) -> Iterator[Sign]:
    pairs = _in_other_papers(column, others)
    apart = {name: (a, b) for name, (a, b) in pairs.items() if abs(a - b) > _SLACK * abs(b)}
    if len(apart) > 1 and 4 * len(apart) >= 3 * len(pairs):
        listed = some((f"{name} has {a:g} here and {b:g}" for name, (a, b) in apart.items()), 2)
        yield Sign(
            STRONG, f"Its baselines have other numbers in other papers: {listed}.", "protocol"
        )


def of_a_column_elsewhere(column: Sequence[Row], best: Row, ranked: Sequence[Row]) -> Sign | None:
    """It stands on another ranking, and its `best` number is not among the scores `ranked` here."""
    pairs = _in_other_papers(column, ranked)
    same = [name for name, (ours, theirs) in pairs.items() if ours == theirs]
    if (
        len(same) < 2
        or 2 * len(same) < len(pairs)
        or best["method"] in same
        or not is_inferred(best)
    ):
        return None
    return Sign(FAIR, f"But {some(same, 3)} have the very numbers here that they have there.")


def of_a_left_out_number(number: Number, wanted: Measure, would_lead: bool) -> Sign | None:
    """An ablation is rightly left out, so it is asked about only if it would lead."""
    reason, rivals = number.row["measure_reason"], number.rivals(wanted)
    if number.row["role"] == "ablation":
        return Sign(WEAK, reason) if would_lead else None
    if rivals and wanted not in rivals:
        return None
    if len(read(number.row["metric"]).unknown) > _ODD_WORDS and not rivals:
        return Sign(WEAK, reason)
    return Sign(STRONG if would_lead and not reasons.has_a_twin(reason) else FAIR, reason)


def is_inferred(score: Row) -> bool:
    """A board, a zoo and a run state what their numbers measure."""
    return score["attribution"] == "stated" and not score["result_id"]


def runs_in(column: Sequence[Row]) -> list[Row]:
    """The rows whose name is only a change or a setting, or that differ only by some number."""
    alike = Counter(map(_less_numbers, column))
    return [
        score
        for score in column
        if is_fragment(score["method"]) or "=" in score["method"] or alike[_less_numbers(score)] > 1
    ]


def _less_numbers(score: Row) -> tuple[str, ...]:
    """ "10%BC" and "25%BC" are one method, but two sizes or backbones are two models."""
    name = re.sub(r"[\d.]+ ?%|\w+ ?= ?[\w.]+", "", settings.name_of(score))
    stated = settings.named(score["configuration"]).values()
    return name, *sorted(value for value in stated if re.search(r"[^\W\d]", value))


def _word_of(name: str, words: frozenset[str]) -> str | None:
    return next((word for word in tokens(name) if word.casefold() in words), None)


def protocols_in(name: str) -> list[str]:
    """Those that the catalogue knows, and else a remark such as "(online)"."""
    remarks = re.findall(r"\(([^()]+)\)", name)
    hinted = [remark for remark in remarks if _word_of(remark, _OF_A_PROTOCOL)]
    return read(name).names("protocol") or hinted


def of_a_row(number: Number, top: Sequence[Row]) -> Iterator[Sign]:
    row = number.row
    name = row["method"]
    if row["role"] == "reference":
        return
    if hint := _word_of(name, _OF_A_REFERENCE):
        yield Sign(STRONG, f'"{hint}" in its name suggests that it is a reference.', "reference")
    if far := _far_ahead(row, top):
        yield Sign(STRONG, far, "protocol")
    if not is_inferred(row):
        return
    stated = "; ".join([name, *settings.named(row["configuration"]).values()])
    reading, protocols = read(stated, False), (number.measure.protocol or "").split("; ")
    if others := [p for p in reading.names("protocol") if p not in protocols]:
        yield Sign(FAIR, f"Its row speaks of {others[0]}, which is another protocol.", "protocol")
    if (hint := _word_of(name, _OF_A_PROTOCOL)) and hint not in number.measure.in_words:
        yield Sign(FAIR, f'"{hint}" in its name suggests another protocol.', "protocol")
    if row in runs_in(number.alike) or points_nowhere(name):
        yield Sign(WEAK, "It looks like one run of a sweep or an ablation.")
    if row["matches_origin"] is False and row["origin_paper"] != row["reporting_paper"]:
        yield Sign(WEAK, "The paper that introduced it gives another number.")


def of_unstated_data(row: Row, top: Sequence[Row]) -> Iterator[Sign]:
    """`row` is one of the `top`. A paper often gives its pre-training only in its text."""
    beaten = [other for other in top[top.index(row) :] if other["extra_data"]]
    if row["extra_data"] or len(beaten) < _LEAST_BEATEN or not is_inferred(row):
        return
    beaten.sort(key=lambda other: other["reporting_paper"] != row["reporting_paper"])
    sources = tuple(dict.fromkeys(other["extra_data"] for other in beaten))
    why = f"It states no extra data, yet beats {len(beaten)} rows that do: {some(sources, 3)}."
    yield Sign(FAIR, why, None, sources)


def _far_ahead(row: Row, top: Sequence[Row]) -> str | None:
    """The leader is further from the second than that is from the rest, several times over."""
    values = [score["scaled_value"] for score in top]
    if len(values) < 5 or top[0]["score_iri"] != row["score_iri"]:
        return None
    gap, spread = abs(values[0] - values[1]), abs(values[1] - values[-1])
    if gap > 3 * spread and gap > 0.2 * abs(median(values)):
        return f"It is far off the rest of its ranking, of which the best is {values[1]:g}."
    return None


def of_an_origin(row: Row) -> Iterator[Sign]:
    title = row["origin_paper_title"] or row["origin_paper"]
    if not row["origin_paper"]:
        yield Sign(FAIR, "Nothing shows which paper introduced it.")
    elif row["origin_basis"] == "name" and not title.startswith(f"{row['method']}:"):
        yield Sign(WEAK, f'Only its name says that "{title}" introduced it.')
    elif (
        row["cited_paper"] not in (None, row["origin_paper"]) and row["origin_basis"] != "recorded"
    ):
        yield Sign(WEAK, f'We take "{title}" for its origin, but its row cites another paper.')
