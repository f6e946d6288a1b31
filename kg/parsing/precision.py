"""Whether two printed numbers are the same, given how many digits each has."""

import re
from functools import lru_cache

from kg.parsing.values import parse_cell


@lru_cache(maxsize=65536)
def printed(text: str) -> tuple[float, float] | None:
    """The number, and what its last digit is worth."""
    value = parse_cell(text)[0]
    digits = re.search(r"(\d[\d,]*)?(?:\.(\d+))?(?<=\d)", text)
    if not value or value.number is None or not digits:
        return None
    written = float(re.sub(r"\D", "", digits[0]))
    return value.number, abs(value.number) / written if written else 10.0 ** -len(digits[2] or "")


def agree(a: str, b: str, *, rescaled: bool = False) -> bool:
    """With `rescaled`, a fraction also agrees with its percentage, and either with its complement.

    >>> agree("76.3", "76.26"), agree("76.3", "76.4"), agree("77.15%", "22.85", rescaled=True)
    (True, False, True)
    """
    if not (one := printed(a)) or not (other := printed(b)):
        return False
    forms = [one]
    if rescaled:
        forms += [(one[0] * 100, one[1] * 100), (one[0] / 100, one[1] / 100)]
        forms += [
            (100 - value, step)
            for value, step in forms
            if (0 <= value <= 100 and other[0] > 1) or value > 1
        ]
        forms += [(1 - value, step) for value, step in forms if 0 <= value <= 1 and other[0] <= 1]
    return any(
        abs(value - other[0]) <= max(step, other[1]) / 2 * (1 + 1e-6) for value, step in forms
    )


def significant_digits(text: str) -> int:
    number = re.search(r"\d[\d.,]*", text)
    return len(re.sub(r"\D", "", number[0]).lstrip("0")) if number else 0
