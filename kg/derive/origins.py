"""Which paper introduced one method. A correction beats a record, and a record an inference."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from kg.derive.evidence import Decision, Evidence, Sign, decide, in_words, is_split
from kg.derive.in_papers import KeyedEvidence, evidence_in_a_paper
from kg.derive.introductions import Claim, OwnClaim, Strength
from kg.derive.namesakes import NameMatch, Reporter, is_later, known_as, spelled_out, tasks_of
from kg.derive.papers import work_of
from kg.derive.rule import Facts, fixes, least
from kg.derive.votes import Vote, from_votes, is_everyday, pooled, without_reruns
from kg.identity import name_key
from kg.lexicon.methods import Name, keys_within, parse, points_nowhere, spelling
from kg.mapping.facts import Use


class TracedOrigin(NamedTuple):
    """`reason` says in words which sign decided, and `evidence` is its place where it has one."""

    paper: str | None = None
    basis: str | None = None
    reason: str | None = None
    evidence: str | None = None


_LINKED = {
    Strength.MAIN_ROW: Sign.LINKED_MAIN_ROW,
    Strength.NEAR_TITLE: Sign.LINKED_NEAR_TITLE,
    Strength.IN_TITLE: Sign.LINKED_IN_TITLE,
    Strength.INITIALS: Sign.LINKED_INITIALS,
    Strength.TITLED: Sign.LINKED_TITLE,
}


def context_of(facts: Facts, key: str, uses: Sequence[Use]) -> Reporter:
    """`uses` are those of one method, and `key` is its name key."""
    paper = uses[0].origin or least(use.paper for use in uses)
    work = work_of(facts, paper) if paper else None
    return Reporter(
        work.paper if work else None,
        work.first_seen if work else None,
        {use.task for use in uses if use.task},
        refused(facts, key, work.paper if work else None),
    )


def refused(facts: Facts, key: str, own: str | None) -> set[str]:
    """The papers that corrections rule out as the origin of a name, which paper `own` uses."""

    def claiming(name: str) -> set[str]:
        claims = facts(Claim, spelling(name))
        enough = min(
            Strength.TITLED, max((claim.strength for claim in claims), default=Strength.NONE)
        )
        return {claim.paper for claim in claims if claim.strength >= enough}

    apart = fixes(facts, key, "different")
    papers = {work_of(facts, fix.things[0]).paper for fix in apart if fix.value == "origin"}
    others = {name for fix in apart if fix.value == "methods" for name in fix.things} - {key}
    # One paper may have introduced both of two different methods.
    theirs = {paper for name in others for paper in claiming(name)}
    return papers | (theirs and theirs - claiming(key) - {own})


def corrected(
    facts: Facts, key: str, context: Reporter, reporters: Collection[str | None]
) -> TracedOrigin | None:
    """The narrowest [[origin]] that fits a method whose results `reporters` give."""
    fitting = [
        (-bool(paper), -bool(task), fix.value or "")
        for fix in fixes(facts, key, "origin")
        for name, paper, task in [fix.things]
        if name == key
        and (not paper or not set(work_of(facts, paper).links).isdisjoint(reporters))
        and (not task or task in map(name_key, context.tasks))
    ]
    if not fitting:
        return None
    return TracedOrigin(work_of(facts, min(fitting)[2]).paper, "corrected", "a correction says so")


def is_unvouched(uses: Sequence[Use]) -> bool:
    """A catalogue entry with no paper and no result. The final archive has many advertisements."""
    return all(use.kind == "methods" and not use.origin for use in uses)


def inferred(
    facts: Facts, uses: Sequence[Use], context: Reporter, verdict: OwnClaim | None
) -> TracedOrigin:
    written = uses[0].name
    # A page has a field for the origin, so one that leaves it empty is believed.
    if points_nowhere(written) or any(use.kind == "page" for use in uses) or is_unvouched(uses):
        return TracedOrigin()
    # A paper's table names no task, but the paper's other results do.
    if not context.tasks and context.paper:
        context = context._replace(tasks=tasks_of(facts, context.paper))
    name = parse(written)
    in_its_paper = [use for use in uses if use.kind == "paper"]
    for key, evidence in evidence_in_a_paper(facts, in_its_paper, context) if in_its_paper else ():
        if decision := decide(evidence):
            return _origin(decision, context, is_whole=key == name.key)
        if is_split(evidence):
            return TracedOrigin()
    if len(in_its_paper) < len(uses):
        for key, evidence in _evidence_by_name(facts, written, context, verdict):
            if decision := decide(evidence):
                return _origin(decision, context, is_whole=key == name.key)
    return TracedOrigin()


def _origin(decision: Decision, context: Reporter, is_whole: bool) -> TracedOrigin:
    basis, reason = decision.basis, in_words(decision)
    if decision.paper == context.paper:
        basis = "own-paper"
    elif basis != "cited":
        basis = "name" if is_whole else "family"
        reason = (
            reason.replace("the paper", "that paper", 1) if decision.basis != "name" else reason
        )
        reason = reason if is_whole else reason.replace("bears the name", "is a variant")
    return TracedOrigin(decision.paper, basis, reason, decision.place)


def _evidence_by_name(
    facts: Facts, written: str, context: Reporter, verdict: OwnClaim | None
) -> Iterator[KeyedEvidence]:
    """For a row of the archive, a zoo or a user's table, which has no text around it."""
    name, strength = parse(written), verdict.strength if verdict else Strength.NONE
    own = KeyedEvidence(name.key, list(_as_the_links_own(facts, name, strength, context)))
    if strength >= Strength.TITLED:
        yield own
        return
    known = known_as(facts, name, written, context)
    meaning = verdict.meaning if verdict else None
    if meaning and (earlier := spelled_out(facts, name, meaning, context)):
        yield _by_name(earlier)
    # Someone's method with something added is a combination, and that is the paper's own.
    elif not known or (known.stem.key != name.key and name.parts):
        yield from [own] if own.evidence else _by_votes(facts, written, context)
    elif not known.claim:
        yield from [own] if strength >= Strength.NEAR_TITLE else _by_votes(facts, written, context)
    elif verdict and _is_a_namesake(verdict, known, name.key):
        yield own
    elif not (verdict and _may_be_a_namesake(verdict, known, name.key)):
        yield _by_name(known)


def _as_the_links_own(
    facts: Facts, name: Name, strength: Strength, context: Reporter
) -> Iterator[Evidence]:
    if not strength or not context.paper or context.paper in context.refused:
        return
    keys = sorted(keys_within(" ".join(word for part in (name.head, *name.parts) for word in part)))
    claims = (c for key in keys if strength == Strength.TITLED for c in facts(Claim, key))
    recorded = [c for c in claims if c.paper == context.paper and c.strength == Strength.RECORDED]
    if recorded:
        yield Evidence(Sign.LINKED_CATALOGUE, context.paper, quote=recorded[0].label)
    else:
        yield Evidence(_LINKED[strength], context.paper)


def _is_a_namesake(verdict: OwnClaim, known: NameMatch, key: str) -> bool:
    """Whether the linked paper coined for itself a name that another paper has too."""
    claim = known.claim
    assert claim
    means_another = verdict.strength == Strength.INITIALS and verdict.meaning != claim.meaning
    if claim.strength == Strength.RECORDED and (known.is_same_task or known.stem.key != key):
        means_another = False
    is_firmer = verdict.strength >= Strength.NEAR_TITLE and claim.strength < verdict.strength
    return means_another or is_firmer


def _may_be_a_namesake(verdict: OwnClaim, known: NameMatch, key: str) -> bool:
    """Both papers look like the name's own, and nothing shows that they mean one method."""
    claim = known.claim
    assert claim
    is_obscure = len(claim.tasks) < 2 and known.stem.key == key and not known.is_same_task
    is_undated = not claim.first_seen and claim.strength < Strength.RECORDED
    is_weak = claim.strength < Strength.TITLED or is_undated
    looks_own = verdict.is_alone or verdict.strength >= Strength.IN_TITLE
    return bool(verdict.strength) and (is_obscure or is_weak) and looks_own


def _by_name(known: NameMatch) -> KeyedEvidence:
    assert known.claim
    where = ", which that paper has on the same task" if known.is_same_task else ""
    evidence = Evidence(Sign.KNOWN_BY_NAME, known.claim.paper, quote=known.claim.label + where)
    return KeyedEvidence(known.stem.key, [evidence])


def _by_votes(facts: Facts, written: str, context: Reporter) -> Iterator[KeyedEvidence]:
    """What the loaded papers make of a name. Four letters may mean anything in another field."""
    name = parse(written)
    exact = (stem.key for stem in name.stems if not stem.loose and not name.parts)
    for key in () if is_everyday(written) else dict.fromkeys((name.key, *exact)):
        if votes := facts(Vote, f"vote {key}"):
            found = [
                one._replace(strength=1 if len(key) > 4 or not context.paper else 0.5)
                for one in from_votes(votes, key, facts)
                if one.paper not in context.refused
                and not is_later(work_of(facts, one.paper).first_seen, context)
            ]
            yield KeyedEvidence(key, without_reruns(pooled(found, facts), facts))
            return
