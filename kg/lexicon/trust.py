"""How far each attribution shows that a paper reported a number."""

from kg.rows import Row

_MOST_TRUSTED_FIRST = ("confirmed", "stated", "linked", "zoo", None, "not-found")


def trust_in(attribution: str | None) -> int:
    """The lower, the more trusted."""
    return _MOST_TRUSTED_FIRST.index(attribution)


def is_published(row: Row) -> bool:
    """Whether a paper reports a row's number, as far as we know."""
    return bool(row["reporting_paper"]) and row["attribution"] not in ("zoo", "not-found")


def is_own(row: Row) -> bool:
    """Whether the number is that of the paper that introduced the method."""
    return is_published(row) and row["origin_paper"] == row["reporting_paper"]
