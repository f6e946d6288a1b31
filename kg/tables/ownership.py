"""Whose each row is: the paper's own method, its rerun of another's, or a quoted number.

What the paper states comes first. A learned model weighs `own_evidence` for the other rows.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from kg.document.article import Article
from kg.document.table import CITED_WORK, Table
from kg.lexicon.methods import is_backbone, parse
from kg.lexicon.notes import without_notes
from kg.lexicon.roles import role_of
from kg.lexicon.trees import Features, model
from kg.tables.known import OURS, RERUN, Known, is_marked
from kg.tables.own_evidence import FOR, RowsOfTable, evidence_by_name
from kg.tables.results import Line

_CLAUSE_END = re.compile(r"(?<!\bal)\. (?![a-z])|; |,? (?:while|whereas) ")
_REASONS_SHOWN = 3


def with_owners(
    tables: Sequence[RowsOfTable], known: Known, article: Article | None = None
) -> list[RowsOfTable]:
    """Without the `article` around them, the tables' rows are only what they are said to be."""
    stated = [RowsOfTable(grid, list(_as_stated(lines, known, grid))) for grid, lines in tables]
    if not article:
        return stated
    learned, reasons = model("own"), {}
    for name, features in evidence_by_name(stated, article, known).items():
        if may_be_own(name, features) and learned.probability(features) >= learned.threshold:
            reasons[name] = _reason(features, learned.contributions(features))

    def decided(line: Line) -> Line:
        if line.result.is_rerun or not (reason := reasons.get(line.result.method)):
            return line
        return line._replace(result=replace(line.result, is_own=True, own_reason=reason))

    return [RowsOfTable(grid, list(map(decided, lines))) for grid, lines in stated]


def may_be_own(name: str, features: Features) -> bool:
    """No model overrules a citation, or takes "Human", "LSTM" or "ResNet-50" for a new method."""
    parsed = parse(name)
    if not name or name.startswith(CITED_WORK) or role_of(name, unlearning=False):
        return False
    if parsed.year is not None or features["its row cites"] or features["it is a rerun"]:
        return False
    # A place in a table is too little, for a name that the paper neither stresses nor speaks of.
    if not features["uses apart from citations"] and not features["its numbers are bold"]:
        return False
    is_established = features["its family is cited"] or features["a well-known network"]
    return bool(parsed.parts) or not (is_established or features["an everyday name"])


def _reason(features: Features, moved: Mapping[str, float]) -> str:
    telling = [name for name in FOR if features[name] and moved.get(name, 0) > 0]
    telling.sort(key=lambda name: -moved[name])
    return "; ".join(telling[:_REASONS_SHOWN]) or "nothing ties it to another paper"


def _as_stated(lines: list[Line], known: Known, grid: Table) -> Iterator[Line]:
    """ "ResNet-50 (ours)" is a rerun if another paper is cited for it, or it comes unmarked too."""
    claims = [_is_claimed(line, known) for line in lines]
    unclaimed = {line.result.method for line, claim in zip(lines, claims, strict=True) if not claim}
    by_caption = set(_rerun_by_caption(lines, grid))
    for at, (line, is_claimed) in enumerate(zip(lines, claims, strict=True)):
        name = line.result.method
        is_own = is_claimed and (known.is_own(name) or not _is_anothers(name, unclaimed, known))
        is_rerun = is_claimed or at in by_caption or _says_rerun(line, grid)
        if is_own or is_rerun:
            yield line._replace(result=replace(line.result, is_own=is_own, is_rerun=not is_own))
        else:
            yield line


def _is_claimed(line: Line, known: Known) -> bool:
    name = line.result.method
    if is_marked(line.written):
        return True
    if line.cited:
        # The citation on "ResNet [1] + OurIdea" is for the other part.
        return any(known.is_own(" ".join(part)) for part in parse(name).parts)
    is_in_own_section = OURS.fullmatch(re.sub(r" ?\(.*", "", line.section or ""))
    return bool(is_in_own_section) or known.is_own(name) or known.is_own(line.written)


def _is_anothers(name: str, unclaimed: set[str], known: Known) -> bool:
    is_established = parse(name).lineage in known.cited or is_backbone(name)
    return name in unclaimed or (is_established and not parse(name).parts)


def _says_rerun(line: Line, grid: Table) -> bool:
    settings = map(" ".join, line.result.settings)
    notes = (grid.notes.get(sign, "") for sign in line.signs)
    return bool(RERUN.search(" ".join((line.written, line.section or "", *settings, *notes))))


def _rerun_by_caption(lines: list[Line], grid: Table) -> list[int]:
    """A caption means the rows with a mark that no note explains, those that it names, or all."""
    caption = grid.caption or ""
    clauses = _CLAUSE_END.split(without_notes(caption) if grid.notes else caption)
    if not (stated := " ".join(filter(RERUN.search, clauses))):
        return []
    families = {parse(word).family for word in stated.split()}
    marked = [at for at, line in enumerate(lines) if set(line.signs) - grid.notes.keys()]
    named = [at for at, line in enumerate(lines) if parse(line.result.method).family in families]
    return marked or named or list(range(len(lines)))
