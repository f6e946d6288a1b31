"""The rules, in order. A rule may read only what sources and earlier rules have filed."""

from kg.derive import (
    ballots,
    benchmarks,
    boards,
    corrections,
    introductions,
    methods,
    papers,
    rankings,
    results,
    roles,
    sources,
    titles,
    votes,
)
from kg.derive.measures import columns, concepts, joins, resolution, tables

RULES = (
    sources.RULE,
    titles.RULE,
    papers.RULE,
    introductions.RULE,
    ballots.RULE,
    votes.RULE,
    methods.RULE,
    benchmarks.RULE,
    boards.RULE,
    roles.RULE,
    columns.RULE,
    resolution.RULE,
    joins.RULE,
    concepts.RULE,
    tables.RULE,
    rankings.RULE,
    results.RULE,
    corrections.RULE,
)
