"""The evidence for the origin of a method that stands in a loaded paper's own table."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from kg.derive.evidence import Evidence, Sign
from kg.derive.introductions import Claim, Strength
from kg.derive.namesakes import Reporter, is_later, is_on_topic
from kg.derive.papers import work_of
from kg.derive.rule import Facts
from kg.derive.votes import (
    OWN_SIGNS,
    Vote,
    from_votes,
    is_everyday,
    names_in,
    pooled,
    title_sign,
    without_reruns,
)
from kg.identity import name_key
from kg.lexicon import words
from kg.lexicon.methods import (
    is_backbone,
    is_coinage,
    is_common,
    key_of,
    keys_within,
    parse,
    stems,
    tokens,
)
from kg.mapping.facts import Fact, Said, Use

# A name this short has namesakes in most fields.
_SHORT = 4
_ASSIGNED = re.compile(r" [^ =()]{1,12} ?= ?[\d.]+$")


class Bibliography(Fact, frozen=True):
    """Under a loaded paper: the papers that it cites, with their titles."""

    papers: tuple[tuple[str, str], ...]


class KeyedEvidence(NamedTuple):
    """`key` is the part of the name that the evidence is for."""

    key: str
    evidence: list[Evidence]


def evidence_in_a_paper(
    facts: Facts, uses: Sequence[Use], context: Reporter
) -> Iterator[KeyedEvidence]:
    """For each name that the row may be known by, the most exact first."""
    written, paper = uses[0].name, context.paper or ""
    name = parse(written)
    search = _Search(facts, context)
    cited = {work_of(facts, use.cites).paper: use for use in uses if use.cites}
    for key in sorted(keys_within(written) | {name.key}, key=lambda one: (-len(one), one)):
        if any(vote.voter == vote.paper == paper for vote in facts(Vote, f"vote {key}")):
            is_whole = key in (name.key, *(stem.key for stem in name.stems))
            if not cited or not is_whole or len(cited) > 1 or key != name.lineage:
                yield KeyedEvidence(key, search.evidence(key, written, {}))
                break
    is_marked = not is_backbone(written)
    marks = [Evidence(Sign.MARKED, paper, use.evidence) for use in uses if use.is_own and is_marked]
    for key in dict.fromkeys((*_keys(written), *_lengthened(name.lineage, paper, facts))):
        # A row's citation is weighed against whatever is known of the name that it follows.
        if search.knows(key):
            yield KeyedEvidence(
                key, without_reruns([*search.evidence(key, written, cited), *marks[:1]], facts)
            )
    yield KeyedEvidence(name.key, [*search.evidence(name.key, written, cited), *marks[:1]])


def _lengthened(key: str, paper: str, facts: Facts) -> list[str]:
    """A narrow column may cut a name short, as "Duel" does "dueling network"."""
    said = (one for link in work_of(facts, paper).links for one in facts(Said, link))
    longer = {
        k: cited for one in said for k, cited in one.cited if k.startswith(key) and len(key) > 3
    }
    is_a_word = all(other[len(key) :].isalpha() for other in longer)
    return [min(longer, key=len)] if len(set(longer.values())) == 1 and is_a_word else []


def _keys(written: str) -> Iterator[str]:
    """The whole name, then its family. In "ResNet-50 + CutMix", the method is what is added."""
    name = parse(written)
    yield name.key
    added = [part for part in name.parts if not is_backbone(" ".join(part))]
    if is_backbone(written) and added and not is_everyday(" ".join(added[-1])):
        yield from (stem.key for stem in stems(added[-1]) if not stem.loose)
        if "+" in written or is_coinage("".join(added[-1])):
            return
    elif "+" in written.rstrip("+") and "(" not in written and not all(map(is_common, added)):
        return
    yield from (stem.key for stem in name.stems if stem.key != name.key)
    # What follows a name in lower case or figures is a detail of the run: "MADE 2hl", "SWA c=5".
    if (bare := _ASSIGNED.sub("", written)) != written and bare:
        yield from _keys(bare)
    head = list(name.head)
    while len(head) > 1 and re.fullmatch(r"[a-z]+|\d+[a-z]+|[A-Z]", head[-1]):
        if head.pop().casefold() in words("architecture"):
            return
        if is_coinage("".join(head)) and key_of(head) not in (stem.key for stem in name.stems):
            yield key_of(head)


class _Search:
    def __init__(self, facts: Facts, context: Reporter) -> None:
        self.facts, self.context = facts, context
        self.paper = context.paper or ""
        found = facts(Bibliography, self.paper)
        self.listed = found[0] if found else Bibliography(())
        self.bibliography = dict(self.listed.papers)

    def knows(self, key: str) -> bool:
        is_claimed = bool(self.facts(Vote, f"vote {key}")) or bool(self.facts(Claim, key))
        return is_claimed or key in _by_name(self.listed)

    def evidence(self, key: str, written: str, cited: dict[str, Use]) -> list[Evidence]:
        votes = self.facts(Vote, f"vote {key}")
        own = [vote for vote in votes if vote.voter == self.paper]
        meanings = {vote.meaning for vote in own} - {None, key}
        others = [
            vote
            for vote in votes
            if vote.voter != self.paper
            and not (meanings and vote.meaning and vote.meaning not in {*meanings, key})
        ]
        found = list(self._own(own, key, cited))
        vouched = {one.paper for one in found}
        family = self._of_its_family(written) if cited and key == parse(written).key else []
        for one in (*from_votes(others, key, self.facts), *self._claimed(key), *family):
            if strength := self._strength(one.paper, key, written, one.paper in vouched):
                found.append(one._replace(strength=strength))
        for paper in sorted(vouched - {self.paper}):
            if sign := title_sign(self.bibliography.get(paper), key):
                found.append(Evidence(sign, paper))
        if not found and len(titled := _by_name(self.listed).get(key, ())) == 1:
            found += titled
        # A paper that coins a name means its own, whatever papers that it never cites call so.
        if any(one.paper == self.paper and one.sign in _COINING for one in found):
            found = [one for one in found if one.paper in (self.paper, *self.bibliography)]
        if is_everyday(written) or key in words("acronym") | words("common"):
            named = {one.paper for one in found if one.sign in _BY_TITLE}
            found = [one for one in found if one.paper in named]
        found = [one for one in found if one.paper not in self.context.refused]
        return without_reruns(pooled(found, self.facts), self.facts)

    def _of_its_family(self, written: str) -> list[Evidence]:
        """If a family's origin has this very size, a row cites another paper only for numbers."""
        name = parse(written)
        if name.key == name.lineage or not name.size or name.parts:
            return []
        uses = self.facts(Use, name_key(written))
        having = {work_of(self.facts, use.paper).paper for use in uses if use.paper} - {self.paper}
        votes = (v for v in self.facts(Vote, f"vote {name.lineage}") if v.voter != self.paper)
        found = (*from_votes(votes, name.lineage, self.facts), *self._claimed(name.lineage))
        return [one for one in found if one.paper in having]

    def _own(self, own: Sequence[Vote], key: str, cited: dict[str, Use]) -> Iterator[Evidence]:
        """A paper that cites several others for one name is citing their numbers."""
        citing = [vote for vote in own if vote.paper != self.paper]
        exact = [vote for vote in citing if parse(vote.name).key == key]
        papers = {vote.paper for vote in exact or citing} | cited.keys()
        is_split = len(papers) > 1
        for vote in own:
            if vote.paper == self.paper:
                yield Evidence(OWN_SIGNS[vote.sign], self.paper, vote.evidence, vote.quote)
            elif vote.paper in papers and vote.paper not in cited:
                sign = Sign.CITED_AMONG_OTHERS if is_split else Sign.CITED_IN_PAPER
                yield Evidence(sign, vote.paper, vote.evidence, vote.quote)
        has_a_rival = any(c.strength >= Strength.TITLED for c in self.facts(Claim, key))
        for paper, use in cited.items():
            is_doubtful = len(cited) > 1 or (is_split and has_a_rival)
            yield Evidence(
                Sign.CITED_IN_ROW, paper, use.evidence, strength=0.4 if is_doubtful else 1
            )

    def _claimed(self, key: str) -> Iterator[Evidence]:
        for claim in self.facts(Claim, key):
            if claim.paper == self.paper:
                continue
            if claim.strength == Strength.RECORDED and not claim.is_short_name:
                yield Evidence(Sign.IN_CATALOGUE, claim.paper, quote=claim.label)
            elif claim.strength == Strength.TITLED:
                yield Evidence(Sign.CITED_TITLE, claim.paper)
            elif claim.strength >= Strength.IN_TITLE or claim.paper in self.bibliography:
                yield Evidence(Sign.KNOWN_BY_NAME, claim.paper, quote=claim.label)

    def _strength(self, paper: str, key: str, written: str, is_vouched: bool) -> float:
        """A paper that the reporter cites anywhere is of its field, and was there to be used."""
        if is_vouched or paper in self.bibliography or paper == self.paper:
            return 1
        if is_later(work_of(self.facts, paper).first_seen, self.context):
            return 0
        is_a_word = len(tokens(written)) == 1 and not is_coinage(written)
        if len(key) > _SHORT and not is_a_word:
            return 1 if not self.bibliography else 0.8
        claims = (claim for claim in self.facts(Claim, key) if claim.paper == paper)
        is_known_here = self.context.tasks and any(is_on_topic(c, self.context) for c in claims)
        return 1 if is_known_here or (not self.bibliography and len(key) > _SHORT) else 0.5


_COINING = (Sign.OWN_TITLE, Sign.ANNOUNCED, Sign.ABBREVIATES_TITLE)
_BY_TITLE = (Sign.CITED_TITLE, Sign.SPELLED_IN_TITLE, Sign.OWN_TITLE)


@lru_cache(maxsize=256)
def _by_name(bibliography: Bibliography) -> dict[str, list[Evidence]]:
    found = defaultdict(list)
    for paper, title in bibliography.papers:
        for key, sign in names_in(title).items():
            found[key].append(Evidence(sign, paper))
    return found


def bibliography_of(links: Sequence[str], facts: Facts) -> Bibliography | None:
    listed = {paper for link in links for said in facts(Said, link) for paper in said.bibliography}
    works = {work.paper: work.title or "" for work in (work_of(facts, paper) for paper in listed)}
    return Bibliography(tuple(sorted(works.items()))) if works else None
