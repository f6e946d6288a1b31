"""A digest of everything that decides which triples a source gives."""

import os
from functools import cache
from importlib import import_module

from xxhash import xxh3_64

_CODE = (
    "derive",
    "lexicon",
    "mapping",
    "parsing",
    "readers",
    "identity.py",
    "records.py",
    "vocab.py",
    "store/derivation.py",
    "store/facts.py",
    "store/intake.py",
)


@cache
def digest() -> str:
    return _digest(_CODE, "kg.data")


@cache
def of_answers() -> str:
    """The same for what decides an answer, given the triples."""
    return _digest(("answers", "graph.py"), "kg.queries")


def _digest(code: tuple[str, ...], beside: str) -> str:
    package, files = (import_module(name).__path__[0] for name in ("kg", beside))
    hashed = xxh3_64()
    for part in (*(os.path.join(package, name) for name in code), files):
        for path in _files(part):
            with open(path, "rb") as stream:
                hashed.update(stream.read() + b"\0")
    return hashed.hexdigest()


def _files(path: str) -> list[str]:
    if not os.path.isdir(path):
        return [path] if path.endswith((".py", ".tsv", ".rq")) else []
    names = sorted(set(os.listdir(path)) - {"__pycache__"})
    return [file for name in names for file in _files(os.path.join(path, name))]
