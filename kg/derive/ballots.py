"""What each loaded paper brings to the vote on names: its citations, claims and bibliography."""

from kg.derive.in_papers import Bibliography, bibliography_of
from kg.derive.papers import Work
from kg.derive.rule import Derived, Facts, Rule
from kg.derive.votes import Vote, cast


def derive(paper: str, facts: Facts) -> Derived:
    if (work := facts(Work, paper)[0]).paper == paper and work.has_text:
        yield from cast(work, facts)
        if bibliography := bibliography_of(work.links, facts):
            yield paper, bibliography


RULE = Rule(derive, (Work,), files=(Vote, Bibliography))
