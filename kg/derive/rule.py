"""What a rule is: a pure function from the facts under a key to triples and further facts."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Protocol, TypeVar

from kg.identity import digest
from kg.mapping.facts import Fact, Filed, Fix
from kg.mapping.terms import about, link, text
from kg.vocab import ID, KG

F = TypeVar("F", bound=Fact)

# Lines of N-Triples, or a fact for a later rule. No two keys may give the same triple.
Derived = Iterable[str | Filed]


class Facts(Protocol):
    def __call__(self, kind: type[F], key: str) -> Sequence[F]:
        """The facts of one kind under any key, in an order that their content alone decides.

        The store remembers what a rule looked at, and runs it again when that changes.
        """


class Rule(NamedTuple):
    """`derive` runs for each key that has a fact of a kind in `on`, and `files` those kinds."""

    derive: Callable[[str, Facts], Derived]
    on: tuple[type[Fact], ...]
    files: tuple[type[Fact], ...] = ()


def fixes(facts: Facts, key: str, kind: str) -> list[Fix]:
    """The corrections of one kind that are about `key`."""
    return [fix for fix in facts(Fix, key) if fix.kind == kind and fix.correction != key]


def connected(start: str, neighbours: Callable[[str], Iterable[str]]) -> list[str]:
    """Everything that a chain of neighbours leads to, sorted."""
    found, waiting = {start}, [start]
    while waiting:
        fresh = set(neighbours(waiting.pop())) - found
        found |= fresh
        waiting += fresh
    return sorted(found)


def not_kept_apart(facts: Facts, candidates: Sequence[str]) -> list[str]:
    """Papers or benchmarks, less each that a correction keeps apart from an earlier one."""
    kept: list[str] = []
    for candidate in candidates:
        apart = fixes(facts, candidate, "different") if kept else ()
        if not any(
            thing in kept for fix in apart if fix.value != "metrics" for thing in fix.things
        ):
            kept.append(candidate)
    return kept


def finding(
    rule: str,
    subject: str,
    name: str,
    message: str,
    *,
    evidence: str | None = None,
    file: str | None = None,
    benchmark: str | None = None,
    metric: str | None = None,
    likely: str | None = None,
    ranking: str | None = None,
) -> str:
    """What a rule had to doubt or to choose between, for the audit rule of that name."""
    return about(
        f"{ID}finding/{digest(rule, subject, message, benchmark or '')}",
        rdf_type=f"<{KG}Finding>",
        rule=text(rule),
        about=link(subject),
        subjectName=text(name),
        message=text(message),
        foundAt=link(evidence),
        foundIn=text(file),
        onBenchmark=link(benchmark),
        likelyDirection=text(likely),
        onMetric=link(metric),
        onRanking=link(ranking),
    )


def disagreement(
    subject: str, name: str, what: str, rivals: Iterable[str | None], **place: str | None
) -> str:
    """A finding if there is more than one rival, and else nothing."""
    if len(shown := {rival for rival in rivals if rival}) < 2:
        return ""
    message = f"{name} has more than one {what}: {min(shown)} and {max(shown)}."
    return finding("sources-disagree", subject, name, message, **place)


def least(values: Iterable[str | None]) -> str | None:
    """Where nothing speaks for one rival, the first in order stands for all."""
    return min(filter(None, values), default=None)
