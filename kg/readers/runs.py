"""What the readers of evaluation tools share: a value with its error, and a task's name."""

import re

from kg.parsing import fields
from kg.parsing.values import parse_value
from kg.readers import Opening
from kg.records import Direction, Value


def has_keys(opening: Opening, *keys: str) -> bool:
    """Whether a file opens as a JSON object that has these keys, in any order and at any depth."""
    is_an_object = re.match(r"\s*\{", opening.text[:999])
    return bool(is_an_object) and all(re.search(rf'"{key}"\s*:', opening.text) for key in keys)


def measured(number: object, error: object = None) -> Value | None:
    """None for what is no number, such as the NaN of a metric that broke."""
    value = parse_value(str(number)) if isinstance(number, fields.Numeral) else None
    if not value or value.number is None:
        return None
    joined = parse_value(f"{value.text} ± {fields.name(error)}")
    return joined if joined and joined.spread is not None else value


def better(higher_is_better: object) -> Direction | None:
    if not isinstance(higher_is_better, bool):
        return None
    return "higher" if higher_is_better else "lower"


def with_shots(task: str, shots: object) -> str:
    """Runs with other numbers of shots are never one ranking."""
    return f"{task} ({fields.name(shots)}-shot)" if fields.name(shots) else task
