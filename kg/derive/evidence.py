"""The named evidence for an origin, and the one place where it is weighed."""

from collections import defaultdict
from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple


class Sign(Enum):
    """Each has its weight, the basis that it gives, and its words. "{}" is a name or a quote."""

    OWN_TITLE = 7, "own-paper", "the paper's title gives it this name"
    ANNOUNCED = 6, "own-paper", 'the paper introduces it: "{}"'
    ABBREVIATES_TITLE = 6, "own-paper", 'the paper shortens its own title to it: "{}"'
    IN_OWN_TITLE = 4, "own-paper", "the name stands in the paper's title"
    MARKED = 3.5, "own-paper", "the paper's table marks the row as its own"
    USED_AS_OWN = 3, "own-paper", 'the paper speaks of it as its own: "{}"'
    CITED_IN_ROW = 5.5, "cited", "its row cites that paper"
    CITED_IN_PAPER = 5, "cited", 'the paper cites that one for the name: "{}"'
    CITED_AMONG_OTHERS = 2, "cited", 'the paper cites that one among others for the name: "{}"'
    CITED_BY_OTHERS = 2, "name", 'another paper cites that one for the name: "{}"'
    CITED_TITLE = 4, "name", "that paper's title gives it this name"
    SPELLED_IN_TITLE = 3, "name", "that paper's title spells the name out"
    IN_CATALOGUE = 5, "name", "a source records that paper as the origin of {}"
    KNOWN_BY_NAME = 3.5, "name", "it bears the name of {}"
    # What the title of a paper that the archive links, and its other rows there, suggest.
    LINKED_TITLE = 6.5, "own-paper", "the paper's title gives it this name"
    LINKED_CATALOGUE = 6.4, "own-paper", "a source records that paper as the origin of {}"
    LINKED_INITIALS = 3.3, "own-paper", "the name abbreviates the paper's title"
    LINKED_IN_TITLE = 3.2, "own-paper", "the name stands in the paper's title"
    LINKED_NEAR_TITLE = 3.1, "own-paper", "the name is drawn from the paper's title"
    LINKED_MAIN_ROW = (
        3,
        "own-paper",
        "it is the paper's main entry, and no earlier paper has the name",
    )

    def __init__(self, weight: float, basis: str, words: str) -> None:
        self.weight, self.basis, self.words = weight, basis, words


# An origin needs this weight, and this much more than any rival.
THRESHOLD, LEAD = 3, 1.5
# Each paper that cites it after the first adds this much, up to a limit.
_FURTHER_VOTE, _MOST_VOTES = 1.5, 30


class Evidence(NamedTuple):
    """`place` is the IRI of the evidence, and `voter` the paper that gave it, if another did.

    `strength` is less than 1 for evidence that may be of a namesake.
    """

    sign: Sign
    paper: str
    place: str | None = None
    quote: str = ""
    voter: str | None = None
    strength: float = 1


class Decision(NamedTuple):
    """`by` is the sign that decided, and `agreeing` counts the other papers that cite it."""

    paper: str
    by: Evidence
    place: str | None
    agreeing: int

    @property
    def basis(self) -> str:
        return str(self.by.sign.basis)


def _weight(evidence: list[Evidence]) -> float:
    """Signs of one basis say much the same, so only the strongest of each counts."""
    votes = [one for one in evidence if one.sign is Sign.CITED_BY_OTHERS]
    strongest: dict[str, float] = defaultdict(float)
    for one in evidence:
        kind = "votes" if one.sign is Sign.CITED_BY_OTHERS else one.sign.basis
        strongest[kind] = max(strongest[kind], one.sign.weight * one.strength)
    strengths = [one.strength for one in votes]
    further = (sum(strengths) - max(strengths, default=0)) * _FURTHER_VOTE
    return sum(strongest.values()) + min(further, _MOST_VOTES)


def _by_paper(evidence: Iterable[Evidence]) -> dict[str, list[Evidence]]:
    by_paper = defaultdict(list)
    for one in dict.fromkeys(evidence):
        by_paper[one.paper].append(one)
    return by_paper


def is_split(evidence: Iterable[Evidence]) -> bool:
    """Whether evidence that decides nothing is too much, and not too little."""
    return any(_weight(found) >= THRESHOLD for found in _by_paper(evidence).values())


def decide(evidence: Iterable[Evidence]) -> Decision | None:
    """None where the evidence is thin or split."""
    by_paper = _by_paper(evidence)
    ranked = sorted(((_weight(found), paper) for paper, found in by_paper.items()), reverse=True)
    if not ranked or ranked[0][0] < THRESHOLD:
        return None
    if len(ranked) > 1 and ranked[0][0] - ranked[1][0] < LEAD:
        return None
    found = by_paper[paper := ranked[0][1]]
    voters = {one.voter for one in found if one.sign is Sign.CITED_BY_OTHERS}

    def telling(one: Evidence) -> tuple[bool, float, str]:
        """A sign that can be looked up at a line comes first."""
        is_many = one.sign is Sign.CITED_BY_OTHERS and len(voters) > 2
        return bool(one.place), one.sign.weight * one.strength + 2 * is_many, one.place or ""

    by = max(found, key=telling)
    return Decision(paper, by, by.place, len(voters))


def in_words(decision: Decision) -> str:
    said = str(decision.by.sign.words).format(decision.by.quote)
    others = decision.agreeing - (decision.by.sign is Sign.CITED_BY_OTHERS)
    if not others:
        return said
    return f"{said}; {others} other paper{' agrees' if others == 1 else 's agree'}"
