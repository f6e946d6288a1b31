"""Every method that bears one name: its other names, its origin, its family and what it uses."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, partial

from kg.derive import families, origins
from kg.derive.introductions import OwnClaim
from kg.derive.origins import TracedOrigin
from kg.derive.papers import work_of
from kg.derive.rule import Derived, Facts, Rule, connected, fixes, least
from kg.identity import name_key
from kg.lexicon.methods import parse, points_nowhere, spelling
from kg.mapping.facts import Fact, Use
from kg.mapping.terms import about, link, text, typed


class Traced(Fact, frozen=True):
    """Under a method that has an origin."""

    origin: str


def derive(key: str, facts: Facts) -> Derived:
    keys, preferred = _same_names(facts, key)
    by_method: dict[str, list[Use]] = defaultdict(list)
    for use in facts(Use, key):
        by_method[use.method].append(use)
    verdicts = {verdict.method: verdict for verdict in facts(OwnClaim, key)}
    apart = {
        name
        for fix in fixes(facts, key, "different")
        if fix.value == "methods"
        for name in fix.things
    } - {key}
    # Thousands of methods may bear one name, each with an origin of its own.
    families_of = cache(partial(families.by_origin, facts))
    for method, uses in by_method.items():
        written, context = uses[0].name, origins.context_of(facts, key, uses)
        if not (origin := origins.corrected(facts, key, context, {use.paper for use in uses})):
            if uses[0].origin:
                origin = TracedOrigin(context.paper, "recorded")
            elif preferred and len(shared := _origins_of(facts, keys)) == 1:
                origin = TracedOrigin(
                    min(shared), "corrected", f"a correction makes it {preferred}"
                )
            else:
                origin = origins.inferred(facts, uses, context, verdicts.get(method))
        yield about(
            method,
            spellingKey=text(parse(written).key),
            unvouched=typed("true", "boolean") if origins.is_unvouched(uses) else None,
            mainName=text(preferred),
            origin=link(origin.paper),
            originBasis=text(origin.basis),
            originReason=text(origin.reason),
            originEvidence=link(origin.evidence),
            lineageKey=text(parse(written).lineage),
            modelKey=text(parse(written).model),
        )
        yield from (about(method, answersTo=text(name)) for name in keys)
        yield _listing(method, uses)
        family = families_of(written).get(origin.paper) if origin.paper else None
        if family and name_key(family.label) in apart:
            family = None
        if family and name_key(family.label) != key:
            yield about(method, familyName=text(family.label), variantOf=link(family.method))
        if origin.paper:
            yield method, Traced(origin.paper)
        if not points_nowhere(written) and not origins.is_unvouched(uses):
            group = spelling(preferred or (family.label if family else written))
            yield about(method, groupKey=text(group))
            bases = families.bases_of(facts, written, origin.paper, context, apart)
            for base in sorted({claim.method or "" for claim in bases} - {method}):
                yield about(method, buildsOn=link(base))


def _same_names(facts: Facts, key: str) -> tuple[list[str], str | None]:
    """The keys that corrections chain to this one, and the name that none puts after another."""
    keys = connected(
        key, lambda one: (k for fix in fixes(facts, one, "same_method") for k in fix.things)
    )
    corrections = [fix for one in keys for fix in fixes(facts, one, "same_method")]
    yielding = {other for fix in corrections for other in fix.things[1:]}
    first = min(((fix.things[0] in yielding, fix.value) for fix in corrections), default=None)
    return keys, first[1] if first else None


def _origins_of(facts: Facts, keys: Sequence[str] | set[str]) -> set[str]:
    recorded = {use.origin for key in keys for use in facts(Use, key) if use.origin}
    return {work_of(facts, paper).paper for paper in recorded}


def _listing(method: str, uses: Sequence[Use]) -> str:
    """The catalogue that describes a method, and the one place that shows it if it has no score."""
    entries = [use for use in uses if use.listed_as == method]
    said = about(method, catalogue=text(least(use.file for use in entries)))
    if not all(use.listed_as for use in uses):
        return said
    first = min(entries or uses, key=lambda use: use.evidence or "")
    said += about(method, listedAs=link(first.listed_as))
    if entries:
        code = least(use.code for use in entries)
        said += about(method, mainEvidence=link(first.evidence), mainImplementation=link(code))
    return said


RULE = Rule(derive, (Use,), files=(Traced,))
