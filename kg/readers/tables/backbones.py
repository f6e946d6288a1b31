"""The model that a method was tried on is a setting, even where a caption or a header names it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from kg.lexicon.catalogue import condition_named
from kg.lexicon.headings import Kind, is_part_of_a_name, kind_of
from kg.lexicon.methods import is_backbone, parse
from kg.readers.tables.names import with_setting
from kg.readers.tables.orientation import UNSAID
from kg.readers.tables.results import Line
from kg.records import Score

_PARAMETERS = re.compile(r"\d+(?:\.\d+)?[mb]")
_OF_MODELS = re.compile(r"(?i)\b(?:models|model sizes?|parameters)\b")
_COUNTED = ("sampling steps", "steps", "epochs", "batch size", "bits")

_Setting = tuple[str, str]


def with_backbone(lines: list[Line], backbone: str | None) -> list[Line]:
    """A caption's model holds for all the rows only if none of them names a model itself."""
    if not backbone or any(map(_names_a_backbone, lines)):
        return lines
    return [line._replace(result=with_setting(line.result, "backbone", backbone)) for line in lines]


def _names_a_backbone(line: Line) -> bool:
    row = line.result
    parts = (" ".join(part) for part in parse(row.method).parts)
    texts = (row.method, *parts, line.section or "", *(value for _, value in row.settings))
    has_a_column = any(condition_named(name) == "backbone" for name, _ in row.settings)
    return has_a_column or any(map(is_backbone, texts))


def a_line_a_model(lines: list[Line], corner: str, caption: str) -> Iterator[Line]:
    """Under the headers "CIFAR-10 / ResNet-18" and "CIFAR-10 / VGG-16", a row is two results.

    So it is under bare numbers, if the `corner` of the header says that they count steps or epochs.
    """
    if not any(line.cited or line.result.is_own for line in lines):
        yield from lines
        return
    headers = {score.metric for line in lines for score in line.result.scores}
    if condition_named(corner := corner.rpartition(" / ")[2]) in _COUNTED:
        parted = {header: _count_and_rest(header, corner) for header in headers}
    elif any(map(_names_a_backbone, lines)):
        parted = {}
    else:
        parted = {header: _model_and_rest(header, caption) for header in headers}
    if len({setting for setting, _ in parted.values() if setting}) < 2:
        yield from lines
        return
    for line in lines:
        scores: dict[_Setting | None, list[Score]] = defaultdict(list)
        for score in line.result.scores:
            setting, rest = parted[score.metric]
            scores[setting].append(replace(score, metric=rest))
        known = (one for one in line.metrics if one.name in parted)
        metrics = tuple(replace(one, name=parted[one.name][1]) for one in known)
        for setting, own in scores.items():
            row = replace(line.result, scores=tuple(own))
            row = with_setting(row, *setting) if setting else row
            yield line._replace(result=row, metrics=metrics)


def _count_and_rest(header: str, corner: str) -> tuple[_Setting | None, str]:
    above, _, last = header.rpartition(" / ")
    return ((corner, last), above or UNSAID) if re.fullmatch(r"\d+[kKM]?", last) else (None, header)


def _model_and_rest(header: str, caption: str) -> tuple[_Setting | None, str]:
    """
    >>> _model_and_rest("C4 / Otter-2 / 7B", ""), _model_and_rest("F1", "")
    ((('backbone', 'Otter-2 7B'), 'C4'), (None, 'F1'))
    """
    steps = header.split(" / ")
    if not (naming := [at for at, step in enumerate(steps) if _is_a_model(step, caption)]):
        return None, header
    # A bare size stands under its family.
    first = naming[0]
    if first and is_part_of_a_name(steps[first]) and kind_of(steps[first - 1]) is Kind.NAME:
        naming.insert(0, first - 1)
    model = " ".join(steps[at] for at in naming)
    rest = " / ".join(step for at, step in enumerate(steps) if at not in naming)
    return ("size" if is_part_of_a_name(model) else "backbone", model), rest or UNSAID


def _is_a_model(text: str, caption: str) -> bool:
    """ "60M" may count steps or frames, unless the caption speaks of models."""
    if kind_of(text) is Kind.PART:
        is_a_size = _PARAMETERS.fullmatch(text.casefold()) and _OF_MODELS.search(caption)
        return bool(is_a_size or re.fullmatch(r"[\d.]+ ?B|[SBLH]/\d+", text))
    has_a_size = any(map(_PARAMETERS.fullmatch, parse(text).size))
    return kind_of(text) is Kind.NAME and (is_backbone(text) or has_a_size)
