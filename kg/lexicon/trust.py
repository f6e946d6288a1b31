"""How far each attribution shows that a paper reported a number."""

_MOST_TRUSTED_FIRST = ("confirmed", "stated", "linked", "zoo", None, "not-found")


def trust_in(attribution: str | None) -> int:
    """The lower, the more trusted."""
    return _MOST_TRUSTED_FIRST.index(attribution)
