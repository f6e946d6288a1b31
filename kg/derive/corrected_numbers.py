"""Which of a table's numbers a [[measure]], [[role]] or [[checked]] correction is about."""

from collections.abc import Iterable

from kg.identity import name_key
from kg.mapping.facts import Fix, ListedResult, ListedScore


def is_about_rows(fix: Fix) -> bool:
    """Whether it names a method or a value, and so takes in less than whole columns."""
    return len(fix.things) > 2


def takes_in(fix: Fix, entry: ListedResult, cells: Iterable[ListedScore]) -> bool:
    """Whether it names the row's method, if any, and the value of one of the `cells`, if any."""
    _, _, method, *values = fix.things
    is_named = not method or method == name_key(entry.name)
    return is_named and (not values or any(repr(cell.value) in values for cell in cells))


def narrowness(fix: Fix) -> tuple[bool, bool, bool]:
    """Of two corrections of one number, the narrower wins."""
    column, method, values = fix.things[1], fix.things[2:3], fix.things[3:]
    return any(method), any(values), bool(column)
