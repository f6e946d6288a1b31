"""The sentences of `measure_reason` that answers read back, each beside the function that reads it.

The graph keeps a reason only as text, so reword one here and nowhere else.
"""

import re
from collections.abc import Iterable

SET_ASIDE = "A correction leaves it out."
_TAKEN, _FROM, _TWIN = "We take ", " from ", "Nothing tells it from the column "
_WHOLE, _PLAIN = "the whole", "the plain one"


def taken(*clauses: tuple[str | None, str]) -> str:
    """Each clause has some parts of a measure and their evidence. The dataset comes first."""
    return f"{_TAKEN}{'; '.join(f'{parts}{_FROM}{evidence}' for parts, evidence in clauses)}."


def first_evidence(reason: str) -> str:
    """
    >>> first_evidence(taken(("PondQA", "the abstract"), ("accuracy", "the header")))
    'the abstract'
    >>> first_evidence(SET_ASIDE)
    ''
    """
    evidence = reason.partition(_FROM)[2] if reason.startswith(_TAKEN) else ""
    return evidence.partition("; ")[0].removesuffix(".")


def undecided(part: str, rivals: Iterable[str | None]) -> str:
    """None stands for the whole dataset, or for the plain protocol."""
    unnamed = _PLAIN if part == "protocol" else _WHOLE
    return f"Its {part} could be {' or '.join(rival or unnamed for rival in rivals)}."


def rivals_in(reason: str) -> tuple[str, list[str | None]] | None:
    """
    >>> rivals_in(undecided("protocol", ["5-shot", None]))
    ('protocol', ['5-shot', None])
    """
    if not (found := re.search(r"Its (\w+) could be (.+)\.$", reason)):
        return None
    return found[1], [None if name in (_WHOLE, _PLAIN) else name for name in found[2].split(" or ")]


def twin_of(column: str) -> str:
    return f'{_TWIN}"{column}".'


def has_a_twin(reason: str) -> bool:
    """
    >>> has_a_twin(twin_of("Top-1")), has_a_twin(SET_ASIDE)
    (True, False)
    """
    return reason.startswith(_TWIN)
