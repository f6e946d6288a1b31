"""A message that points to something else to try. Each front end words the pointer for itself."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Self


class Target(Enum):
    """What a pointer leads to. The value is its wording at a terminal."""

    COMMAND = "`kg {}`"
    TEMPLATE = "`kg query {}`"
    ALL_TEMPLATES = "`kg query --list`"
    AUDIT_RULE = "`kg audit --rule {}`"
    OPTION = "--{}"
    PARAMETER = "-p {}=VALUE"


@dataclass(frozen=True, slots=True)
class Pointer:
    target: Target
    name: str = ""

    def __str__(self) -> str:
        return self.target.value.format(self.name)


class Advice(str):
    """To a caller it is the plain string, as a terminal shows it.

    >>> advice = Advice("See ", Pointer(Target.TEMPLATE, "rankings"), ".")
    >>> advice, worded(advice, lambda pointer: f"/api/{pointer.name}")
    ('See `kg query rankings`.', 'See /api/rankings.')
    """

    parts: tuple[str | Pointer, ...]

    def __new__(cls, *parts: str | Pointer) -> Self:
        advice = super().__new__(cls, "".join(map(str, parts)))
        advice.parts = parts
        return advice


def see(message: str, target: Target, name: str = "") -> Advice:
    return Advice(message, " See ", Pointer(target, name), ".")


def worded(message: object, word: Callable[[Pointer], str]) -> str:
    """A note, or an error's message, with each pointer in a front end's own words."""
    if isinstance(message, Exception) and len(message.args) == 1:
        return worded(message.args[0], word)
    if isinstance(message, Advice):
        return "".join(worded(part, word) for part in message.parts)
    return word(message) if isinstance(message, Pointer) else str(message)
