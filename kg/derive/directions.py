"""Which way is better on a ranking, and when that looks wrong."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kg.derive.ranking import RankedMetric, Ranking
from kg.derive.roles import role_of_result
from kg.derive.rule import Derived, Facts, disagreement, finding, fixes, least
from kg.identity import name_key
from kg.lexicon import catalogue
from kg.lexicon.directions import direction_of, stated_direction, usual_direction
from kg.lexicon.headings import read
from kg.mapping.facts import Fix

_FORGETTING = re.compile(r"forg[eo]t|unlearn|memori[sz]|verbmem|\bd_?f\b")
_NOT_FORGETTING = re.compile(r"retain|utility|\bd_?r\b")
_OPPOSITE = {"higher": "lower", "lower": "higher"}


class Direction(NamedTuple):
    better: str | None = None
    basis: str | None = None


def _corrections(facts: Facts, part: RankedMetric) -> list[Fix]:
    found = fixes(facts, part.benchmark, "direction")
    return [fix for fix in found if fix.things[1] == name_key(part.name)]


def effective(ranking: Ranking, facts: Facts) -> Direction:
    """A correction beats a declaration, which beats the name, which beats the order of rows.

    A paper's header may name only a dataset, so what the column measures comes before its name.
    """
    columns = [column for part in ranking.parts for column in part.columns]
    in_papers = [p for p in ranking.parts if p.scores and p.scores[0].listing.is_in_a_paper]
    printed = {part.metric for part in in_papers}
    is_alone = len(ranking.parts) == 1
    metric = ranking.measure.metric or ""
    known = catalogue.metric_named(metric)
    for basis, claims in (
        ("corrected", {fix.value for part in ranking.parts for fix in _corrections(facts, part)}),
        ("declared", {column.declared for column in columns}),
        ("inferred-from-name", {direction_of(c.name) for c in columns if c.metric not in printed}),
        ("inferred-from-order", {column.by_order for column in columns}),
        ("inferred-from-name", {stated_direction(ranking.parts[0].name)} if is_alone else set()),
        ("inferred-from-measure", {known.better if known else direction_of(metric)}),
        ("inferred-from-bold", {column.by_bold for column in columns}),
        ("inferred-from-name", {direction_of(part.name) for part in in_papers}),
    ):
        if ways := claims - {None}:
            return (
                Direction(least(ways), basis) if len(ways) == 1 else Direction(None, "conflicting")
            )
    return Direction()


def derive(ranking: Ranking, direction: Direction, facts: Facts) -> Derived:
    for part in (part for part in ranking.parts if part.has_the_first_score):
        if len(part.columns) > 1 or direction.basis == "conflicting":
            yield from _disagreements(ranking, part, direction, facts)
        if direction.basis == "corrected":
            continue
        for why, likely, evidence in _doubts(part, direction, facts):
            yield finding(
                "suspect-direction",
                part.metric,
                part.name,
                f"{part.name} on {part.label} {why} {likely.capitalize()} is probably better.",
                likely=likely,
                evidence=evidence or least(scored.cell.evidence for scored in part.scores),
                file=part.file,
                benchmark=part.benchmark,
                metric=part.metric,
                ranking=ranking.iri,
            )
            break


def _disagreements(
    ranking: Ranking, part: RankedMetric, direction: Direction, facts: Facts
) -> Derived:
    units = (column.unit for column in part.columns)
    yield disagreement(part.metric, part.name, "unit", units, file=part.file)
    if direction.basis != "conflicting":
        return
    corrections = _corrections(facts, part)
    if len({fix.value for fix in corrections}) > 1:
        key, subject = name_key(part.name), min(fix.correction for fix in corrections)
        message = f"Corrections give {key} on {part.benchmark} both directions."
        evidence = max(fix.evidence for fix in corrections)
        yield finding("sources-disagree", subject, key, message, evidence=evidence)
    elif part is ranking.parts[0]:
        declared = (column.declared for member in ranking.parts for column in member.columns)
        terms = (better and f"{better.capitalize()}IsBetter" for better in declared)
        yield disagreement(part.metric, part.name, "declared direction", terms, file=part.file)


def _may_be_misnamed(metric: str) -> bool:
    """An accuracy may be headed "Error" by mistake, but rows out of order say nothing of F1."""
    names = set(read(metric).names("metric"))
    return bool(names) and names <= {"accuracy", "error"}


def _marked_step(part: RankedMetric) -> str:
    """An arrow is about its own step of a header. "TER ↓" above "S" is no rate per second."""
    steps = (step.text for column in part.columns for step in column.path)
    return next(filter(stated_direction, steps), part.name)


def _doubts(
    part: RankedMetric, direction: Direction, facts: Facts
) -> Iterator[tuple[str, str, str | None]]:
    """Each reason for doubt, the strongest first, with the likelier way and perhaps a place."""
    named, usual = direction_of(part.name), usual_direction(_marked_step(part))
    declared = {column.declared for column in part.columns} - {None}
    if named and _OPPOSITE[named] in declared:
        said = f"is declared {_OPPOSITE[named]}-is-better, but its name suggests {named}."
        yield said, named, None
    if named and usual and named != usual:
        said = f"is marked {named}-is-better, but such a metric is usually {usual}-is-better."
        yield said, usual, None
    is_out_of_order = named and any(c.by_order == _OPPOSITE[named] for c in part.columns)
    if named and is_out_of_order and not declared and _may_be_misnamed(part.name):
        first = "highest" if named == "lower" else "lowest"
        said = f"lists its {first} value first, but its name, which is used, suggests {named}."
        yield said, named, None
    values = [scored.cell.value for scored in part.scores if scored.cell.value is not None]
    if not values or not direction.better:
        return
    is_size = re.search(r"(?i)error|mse|mae|distance", part.name) and "log" not in part.name.lower()
    if is_size and direction.better == "lower" and max(values) < 0:
        yield "is always negative, so it may have been negated.", "higher", None
    key = name_key(part.name)
    if _FORGETTING.search(key) and not _NOT_FORGETTING.search(key) and len(set(values)) > 1:
        best = max(values) if direction.better == "higher" else min(values)
        for cell, entry, _ in sorted(
            part.scores, key=lambda scored: (scored.entry.name, scored.cell.score)
        ):
            if (
                cell.value == best
                and role_of_result(facts, entry.result, entry.method)[0] == "untouched"
            ):
                said = f"measures forgetting, yet the untouched {entry.name} leads it"
                yield (
                    f"{said} with {cell.text}.",
                    _OPPOSITE[direction.better],
                    cell.evidence,
                )
