"""Choosing, among the papers that claim a name, the one that a row means."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

from kg.derive.introductions import Claim, Strength
from kg.derive.papers import work_of
from kg.derive.rule import Facts
from kg.lexicon import words
from kg.lexicon.methods import Name, Stem, is_common, key_of, parse, title_words, tokens
from kg.mapping.facts import Credit


class Reporter(NamedTuple):
    """Where a name is used. `refused` are papers that a correction rules out."""

    paper: str | None = None
    first_seen: str | None = None
    tasks: Collection[str] = ()
    refused: Collection[str] = ()


class NameMatch(NamedTuple):
    """`claim` is None where papers claim the name and none of them can be chosen."""

    stem: Stem
    claim: Claim | None
    is_same_task: bool = False


def credits_of(facts: Facts, paper: str) -> list[Credit]:
    return [credit for link in work_of(facts, paper).links for credit in facts(Credit, link)]


def tasks_of(facts: Facts, paper: str) -> set[str]:
    """The tasks on which a paper or its methods have results."""
    return {credit.task for credit in credits_of(facts, paper) if credit.task}


@lru_cache(maxsize=4096)
def _topics(*tasks: str) -> frozenset[str]:
    return frozenset(word for task in tasks for word in title_words(task)) - words("any-task")


def _closeness(claim: Claim, context: Reporter) -> int:
    """2 on the same task, 1 on tasks that share a telling word, else 0."""
    if not set(map(str.casefold, claim.tasks)).isdisjoint(map(str.casefold, context.tasks)):
        return 2
    return int(not _topics(*claim.tasks).isdisjoint(_topics(*context.tasks)))


def is_on_topic(claim: Claim, context: Reporter) -> bool:
    """Whether the claim is known on the task at hand, or on any if that is unknown."""
    return bool(_closeness(claim, context) if context.tasks else claim.tasks)


def is_later(first_seen: str | None, context: Reporter) -> bool:
    shared = min(len(first_seen or ""), len(context.first_seen or ""))
    return (first_seen or "")[:shared] > (context.first_seen or "")[:shared]


def _travels(key: str, claim: Claim, context: Reporter, written: str) -> bool:
    """Whether a name means one method on any task. Three letters rarely do."""
    if claim.strength < Strength.TITLED:
        return False
    is_plain_word = claim.label.isalpha() and (claim.label[1:].islower() or claim.label.isupper())
    if len(key) > 3 or not key.isalpha() or not (claim.is_short_name or is_plain_word):
        # SimplE and LINE are methods, but "simple" and "line" are words.
        return (
            bool(claim.tasks) or not is_plain_word or claim.is_short_name or claim.label in written
        )
    # A row of a user's own, with no paper to have coined the name, means the established method.
    is_sized = len(written) > len(key) and any(map(str.isdigit, written))
    is_established = claim.strength == Strength.RECORDED and (bool(claim.tasks) or is_sized)
    return len(key) == 3 and is_established and (not context.paper or not written[:3].isupper())


def _is_other_version(claim: Claim, written: str) -> bool:
    """Inception V3 may be called Inception, but Inception-v1 is no size of it."""
    versions = [re.findall(r"(?i)v(\d)\b", name) for name in (claim.label, written)]
    return all(versions) and versions[0] != versions[1]


def match(facts: Facts, stems: Sequence[Stem], written: str, context: Reporter) -> NameMatch | None:
    """The longest stem that any other paper claims decides."""
    for stem in stems:
        claims = [claim for claim in facts(Claim, stem.key) if claim.paper not in context.refused]
        if any(claim.paper == context.paper for claim in claims) and len(claims) == 1:
            return None
        claims = [
            claim
            for claim in claims
            if claim.paper != context.paper and not _is_other_version(claim, written)
        ]
        if chosen := _choose(stem, claims, written, context):
            return NameMatch(stem, chosen, _closeness(chosen, context) == 2)
        if any(claim.strength >= Strength.TITLED for claim in claims):
            return NameMatch(stem, None)
    return None


def _choose(stem: Stem, claims: list[Claim], written: str, context: Reporter) -> Claim | None:
    def fits(claim: Claim) -> bool:
        closeness = _closeness(claim, context)
        if claim.strength < Strength.INITIALS or (stem.loose and context.paper):
            is_known_earlier = not context.paper or bool(claim.first_seen and context.first_seen)
            return closeness == 2 and is_known_earlier
        return bool(closeness) or _travels(stem.key, claim, context, written)

    def standing(claim: Claim) -> tuple[bool, ...]:
        strong = claim.strength >= Strength.TITLED
        return (
            strong or (claim.strength == Strength.INITIALS and _closeness(claim, context) == 2),
            _closeness(claim, context) == 2,
            not claim.is_short_name,
            strong and _closeness(claim, context) == 1,
            claim.strength == Strength.RECORDED,
            strong,
        )

    fitting = [claim for claim in claims if not is_later(claim.first_seen, context) and fits(claim)]
    if not fitting:
        return None
    best = max(map(standing, fitting))
    rivals = [claim for claim in fitting if standing(claim) == best]
    if len(rivals) > 1 and any(claim.strength >= Strength.INITIALS for claim in rivals):
        # Namesakes with equal rights, unless they spell out the same words or share a task.
        is_one_idea = len({claim.meaning for claim in rivals}) == 1 and rivals[0].meaning
        if not is_one_idea:
            return None
    chosen = min(rivals, key=lambda claim: (claim.first_seen or "~", claim.paper))
    # A paper that only used the name first is no origin if a stronger claim was set aside.
    is_outranked = chosen.strength < Strength.INITIALS and any(
        c.strength >= Strength.TITLED for c in claims
    )
    return None if is_outranked else chosen


def known_as(facts: Facts, name: Name, written: str, context: Reporter) -> NameMatch | None:
    """What a whole name, or else its first part, is known as."""
    is_plain = is_common(name.head)
    stems = [Stem(name.key), *(stem for stem in name.stems if stem.key != name.key)]
    if is_plain:
        # "Convolutional Network" is no one's, but "Fully Convolutional Network" is catalogued.
        stems = stems[:1] if len(tokens(written)) > 2 else []
    found = match(facts, stems, written, context) or _of_a_series(facts, name, written, context)
    return (
        None
        if is_plain and found and (not found.claim or found.claim.strength < Strength.RECORDED)
        else found
    )


def _of_a_series(facts: Facts, name: Name, written: str, context: Reporter) -> NameMatch | None:
    """A last letter is as a rule a new method, but not where the family's paper has a model A."""
    if len(name.head) < 2 or name.head[-1] not in tuple("ABCDEF") or is_common(name.head[:-1]):
        return None
    found = match(facts, [Stem(family := key_of(name.head[:-1]))], written, context)
    if not found or not found.claim or found.claim.strength < Strength.TITLED:
        return None
    heads = (parse(credit.name).head for credit in credits_of(facts, found.claim.paper))
    has_series = any(head[-1:] == ("A",) and key_of(head[:-1]) == family for head in heads)
    return found if has_series else None


def spelled_out(facts: Facts, name: Name, meaning: str, context: Reporter) -> NameMatch | None:
    """An earlier paper's recorded method, whose short name stands for the same words."""
    earlier = [
        claim
        for claim in facts(Claim, name.key)
        if claim.strength == Strength.RECORDED
        and claim.meaning == meaning
        and claim.paper not in (context.paper, *context.refused)
        and not is_later(claim.first_seen, context)
    ]
    return NameMatch(Stem(name.key), earlier[0]) if len(earlier) == 1 else None
