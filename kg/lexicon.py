"""What a name suggests, from the model-labelled tables in data/."""

import csv
import re
from functools import cache, lru_cache
from importlib.resources import files

from kg.identity import name_key
from kg.records import Direction

DIRECTIONS: dict[str, Direction] = {"higher": "higher", "lower": "lower"}


def table(name: str) -> list[dict[str, str]]:
    lines = files("kg.data").joinpath(name).read_text("utf-8").splitlines()
    rows = (line for line in lines if not line.startswith("#"))
    return list(csv.DictReader(rows, delimiter="\t", quoting=csv.QUOTE_NONE))


@cache
def _directions() -> list[tuple[re.Pattern[str], Direction | None]]:
    return [
        (re.compile(f"(?<![a-z])(?:{row['pattern']})(?![a-z])"), DIRECTIONS.get(row["better"]))
        for row in table("metric-directions.tsv")
    ]


@cache
def _roles() -> dict[str, str]:
    return {row["name"]: row["role"] for row in table("reference-names.tsv")}


@cache
def _generic_names() -> set[str]:
    return {row["name"] for row in table("generic-names.tsv")}


@lru_cache(maxsize=16384)
def direction_of(metric: str) -> Direction | None:
    """Which way is better, going by a metric's name alone.

    >>> direction_of("Top-1 Error Rate"), direction_of("ndcg_at_10"), direction_of("FQ")
    ('lower', 'higher', None)
    """
    if arrows := {"↑", "↓"}.intersection(metric):
        return "lower" if "↓" in arrows else "higher"
    key = name_key(metric).replace("_", " ")
    return next((better for pattern, better in _directions() if pattern.search(key)), None)


def _bare(method: str) -> str:
    """A name less its punctuation and a closing remark, as in "Retrain (gold)"."""
    return " ".join(re.sub(r"(?<=.)\([^()]*\)$|[-_*†]", " ", name_key(method)).split())


def role_of(method: str) -> str | None:
    """ "retrained" or "untouched" if this is the usual name of a reference row."""
    return _roles().get(_bare(method))


def is_generic(method: str) -> bool:
    """Whether different papers use this name for different things, as with "Ours"."""
    bare = re.sub(r" ?\d+$", "", _bare(method))
    return bare in _generic_names() or role_of(method) is not None
