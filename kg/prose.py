"""Wording that messages of every layer share."""

from collections.abc import Iterable


def some(items: Iterable[str], limit: int) -> str:
    """
    >>> some("abcd", 2)
    'a, b and 2 more'
    """
    listed = list(items)
    more = f" and {len(listed) - limit:,} more" if len(listed) > limit else ""
    return ", ".join(listed[:limit]) + more


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def clipped(text: str, room: int) -> str:
    """
    >>> clipped("Marten", 6), clipped("Marten", 4)
    ('Marten', 'Mar…')
    """
    return text if len(text) <= room else f"{text[: room - 1]}…"


def located(file: str, line: object = None, page: object = None, path: str | None = None) -> str:
    """
    >>> located("a.tex", 12), located("a.pdf", page=7), located("a.json", path="/0")
    ('a.tex:12', 'a.pdf p. 7', 'a.json at /0')
    """
    if line:
        return f"{file}:{line}"
    if page:
        return f"{file} p. {page}"
    return f"{file} at {path}" if path else file
