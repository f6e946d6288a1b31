"""Papers vote on where a name comes from, with their citations and with their own claims."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from kg.derive.evidence import Evidence, Sign, decide, in_words
from kg.derive.papers import Work, work_of
from kg.derive.rule import Derived, Facts, Rule
from kg.identity import mint
from kg.lexicon import catalogue, words
from kg.lexicon.methods import (
    expansion,
    is_common,
    named_by_title,
    parse,
    spelling,
    title_words,
    tokens,
)
from kg.lexicon.papers import title_key
from kg.mapping.facts import CreditedName, Fact
from kg.mapping.terms import about, link, text, typed
from kg.vocab import KG

OWN_SIGNS = {
    "titled": Sign.OWN_TITLE,
    "announced": Sign.ANNOUNCED,
    "abbreviated": Sign.ABBREVIATES_TITLE,
    "in-title": Sign.IN_OWN_TITLE,
    "marked": Sign.MARKED,
    "defined": Sign.USED_AS_OWN,
    "possessed": Sign.USED_AS_OWN,
}


class Vote(Fact, frozen=True):
    """Under "vote SPELLING": `voter` ties the name to `paper`, which may be itself.

    `meaning` is the spelling of what the name stands for there.
    """

    voter: str
    paper: str
    sign: str
    name: str
    meaning: str | None
    evidence: str
    quote: str


def cast(work: Work, facts: Facts) -> Iterator[tuple[str, Vote]]:
    """A citation of "LLaMA 7B" is one for LLaMA too, but one of "LLaMA + LoRA" is not."""
    for named in (one for paper in work.links for one in facts(CreditedName, paper)):
        name, meaning = parse(named.name), named.long_name and spelling(named.long_name)
        keys = {name.key: named.name}
        if not name.parts or "+" not in named.name:
            keys.setdefault(name.lineage, named.name)
        if meaning and named.long_name:
            keys.setdefault(meaning, named.long_name)
        for term in catalogue.terms().of(named.name):
            if term.kind == "dataset" and not term.is_short:
                keys.setdefault(spelling(term.name), term.name)
        paper = work_of(facts, named.paper).paper
        # A bibliography may list the paper itself, as its earlier version.
        if paper == work.paper and named.sign not in OWN_SIGNS:
            continue
        for key, written in keys.items():
            said = (named.sign, written, meaning, named.evidence, named.quote)
            yield f"vote {key}", Vote(work.paper, paper, *said)


def is_everyday(name: str) -> bool:
    """Textbook methods are cited with whichever paper last applied them."""
    return is_common(tokens(name)) or name.casefold() in words("acronym")


@lru_cache(maxsize=65536)
def names_in(title: str) -> dict[str, Sign]:
    """The names that a title gives beyond doubt: before its colon, or as plain initials."""
    long = [word for word in title_words(title) if word not in words("function")]
    runs = (
        long[start : start + size] for size in (3, 4, 5) for start in range(len(long) - size + 1)
    )
    names = {"".join(word[0] for word in run): Sign.SPELLED_IN_TITLE for run in runs}
    front = title_key(re.sub(r"(?i):.*| technical report$", "", title))
    given = (spelling(named_by_title(title) or ""), front, front.removesuffix("s"))
    return names | {key: Sign.CITED_TITLE for key in given if len(key) > 1}


@lru_cache(maxsize=65536)
def title_sign(title: str | None, key: str) -> Sign | None:
    """Whether the title of a paper that is cited for a name bears that out."""
    if not title:
        return None
    if sign := names_in(title).get(key):
        return sign
    is_short_for_it = len(key) > 2 and key.isalpha() and expansion(key, title_words(title), skips=0)
    is_in_it = len(key) > 8 and key in title_key(title)
    return Sign.SPELLED_IN_TITLE if is_short_for_it or is_in_it else None


def from_votes(votes: Iterable[Vote], key: str, facts: Facts) -> Iterator[Evidence]:
    """What other papers say of a name. Each counts once, for the paper it cites most surely."""
    by_voter: dict[str, list[Vote]] = defaultdict(list)
    for vote in votes:
        by_voter[vote.voter].append(vote)
    cited: set[str] = set()
    for voter, own in by_voter.items():
        for vote in own:
            if vote.paper == voter:
                yield Evidence(OWN_SIGNS[vote.sign], voter, vote.evidence, vote.quote)
        citing = [vote for vote in own if vote.paper != voter]
        exact = [vote for vote in citing if spelling(vote.name) == key] or citing
        papers = {vote.paper: vote for vote in reversed(exact)}
        cited.update(papers)
        if len(papers) > 1:
            papers = {p: v for p, v in papers.items() if title_sign(work_of(facts, p).title, key)}
        for vote in papers.values() if len(papers) == 1 else ():
            yield Evidence(Sign.CITED_BY_OTHERS, vote.paper, vote.evidence, vote.quote, voter)
    for paper in sorted(cited):
        if sign := title_sign(work_of(facts, paper).title, key):
            yield Evidence(sign, paper)


def pooled(evidence: Sequence[Evidence], facts: Facts) -> list[Evidence]:
    """A conference paper and its journal version have one title, and the earlier is the origin."""
    works = [work_of(facts, paper) for paper in sorted({one.paper for one in evidence})]
    works.sort(key=lambda work: (work.first_seen or "~")[:4])
    first: dict[str, str] = {}
    same = {w.paper: first.setdefault(title_key(w.title or w.paper), w.paper) for w in works}
    return [one._replace(paper=same[one.paper]) for one in evidence]


def derive(key: str, facts: Facts) -> Derived:
    """The origin of a name as such, for one that no table need bear."""
    votes, spelled = facts(Vote, key), key.removeprefix("vote ")
    name = min((vote.name for vote in votes), key=lambda one: (spelling(one) != spelled, one))
    evidence = pooled(list(from_votes(votes, spelled, facts)), facts)
    if is_everyday(name):
        titled = {
            one.paper for one in evidence if one.sign in (Sign.CITED_TITLE, Sign.SPELLED_IN_TITLE)
        }
        evidence = [one for one in evidence if one.paper in titled]
    if decision := decide(without_reruns(evidence, facts)):
        yield about(
            mint("name", spelled),
            rdf_type=f"<{KG}Name>",
            spelled=text(spelled),
            introducedIn=link(decision.paper),
            nameBasis=text(decision.basis),
            nameReason=text(in_words(decision)),
            nameEvidence=link(decision.place),
            agreeingPapers=typed(decision.agreeing, "integer"),
        )


def without_reruns(evidence: Sequence[Evidence], facts: Facts) -> list[Evidence]:
    """A claim of one's own loses to an earlier paper that others cite for the name."""
    voters: dict[str, set[str | None]] = defaultdict(set)
    for one in evidence:
        if one.sign is Sign.CITED_BY_OTHERS:
            voters[one.paper].add(one.voter)
    dates = {one.paper: work_of(facts, one.paper).first_seen or "" for one in evidence}
    established = [dates[paper] for paper, found in voters.items() if len(found) > 1]

    def is_a_rerun(one: Evidence) -> bool:
        is_weak = one.sign in (Sign.MARKED, Sign.USED_AS_OWN, Sign.IN_OWN_TITLE)
        is_later = any(date < dates[one.paper] for date in established)
        return is_weak and is_later and len(voters.get(one.paper, ())) < 2

    return [one for one in evidence if not is_a_rerun(one)]


RULE = Rule(derive, (Vote,))
