"""Where a name's methods came from, and who reported their numbers."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from kg.answers.names import nearest, other_spellings, variants_of
from kg.answers.resolve import unknown_methods
from kg.answers.scopes import scope_of
from kg.graph import Graph
from kg.identity import name_key
from kg.rows import Note, Row, Rows, Topic

NAME_ONLY = (
    "Only the name joins these results to an origin or catalogue entry; "
    "no source says that they are one method."
)
# The strongest first.
BASES = ("corrected", "recorded", "cited", "own-paper", "name", "family", None)


class Origin(NamedTuple):
    """All that bears the name under one origin paper, or under none.

    `best` is the row with the strongest basis, and `variants` gives each one's count of scores.
    """

    paper: str | None
    title: str | None
    best: Row
    rows: list[Row]
    entries: list[Row]
    other_names: list[str]
    code: list[str]
    variants: list[tuple[str, int]]
    builds_on: list[str]
    built_on_by: list[str]


def rows_of(graph: Graph, template: str, name: str, variants: bool) -> Rows:
    """A template's rows for a name, or for its nearest spelling, and for its variants if asked."""
    names = [name, *other_spellings(graph, name)]
    rows = graph.ask_about_each(template, names)
    if not rows and not graph.ask("methods-named", method=name):
        names, notes = nearest(graph, name)
        rows += (row for other in names for row in graph.ask(template, method=other))
        rows.notes += notes or unknown_methods(graph, name)
    if variants and (family := variants_of(graph, names)):
        iris = {iri for own in family.values() for iri in own}
        rows += (
            row for row in graph.ask_about_each(template, [*family]) if row["method_iri"] in iris
        )
    return rows


def provenance(
    graph: Graph, method: str, variants: bool = False, benchmark: str | None = None
) -> Rows:
    rows = rows_of(graph, "provenance", method, variants)
    if rows and (scope := scope_of(graph, None, benchmark, whole_dataset=True)):
        kept = [
            r
            for r in rows
            if r["ranking"] in scope.rankings or r["benchmark_iri"] in scope.benchmarks
        ]
        missing = [] if kept else [f'"{method}" has no number on {benchmark}.']
        rows = Rows(rows.columns, kept, rows.notes + missing)
    origins = {row["origin_paper"] for row in rows} - {None}
    if len(origins) > 1:
        said = (
            f"Conflicting origins: {len(origins)} papers are given as the origin of "
            f"{rows[0]['method']}. These are different methods, or an attribution is wrong."
        )
        rows.notes.append(Note.on(Topic.RIVAL_ORIGINS, said))
    described = any(row["origin_paper"] or row["catalogue"] for row in rows)
    if described and any(not row["origin_paper"] and not row["catalogue"] for row in rows):
        rows.notes.append(Note.on(Topic.NO_ORIGIN, f"Some results name no origin. {NAME_ONLY}"))
    return rows


def _under_origins(
    rows: Iterable[Row], column: str = "origin_paper"
) -> dict[str | None, list[Row]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row[column]].append(row)
    return grouped


def likeliest_first(rows: Iterable[Row], variants: Iterable[Row]) -> dict[str | None, list[Row]]:
    """Rows by origin. One that a correction gives leads, then the one with most reporters."""
    grouped = _under_origins(rows)
    family = Counter(row["origin_paper"] for row in variants)

    def weight(paper: str | None) -> tuple[bool, bool, int, int, str]:
        bases = {row["origin_basis"] for row in grouped[paper]}
        reporters = len({row["reporting_paper"] for row in grouped[paper]} - {None})
        support = reporters + family[paper] + 3 * ("recorded" in bases)
        return not paper, "corrected" not in bases, -support, -len(grouped[paper]), paper or ""

    return {paper: grouped[paper] for paper in sorted(grouped, key=weight)}


def strongest(rows: Iterable[Row]) -> Row:
    """Of the inferred bases, the paper's own words are the best to show."""

    def order(row: Row) -> tuple[bool, bool, int]:
        is_inferred = row["origin_basis"] not in ("corrected", "recorded")
        is_in_its_words = row["origin_basis"] == "own-paper" and bool(row.get("origin_line"))
        return is_inferred, not is_in_its_words, BASES.index(row["origin_basis"])

    return min(rows, key=order)


def by_origin(ask: Callable[..., Rows], method: str, rows: Rows) -> list[Origin]:
    """The rows of `provenance`, grouped, with what else the graph knows of each origin."""
    shown = {name_key(row["method"]) for row in rows}
    names = [method] if name_key(method) in shown else sorted(shown)[:3]

    def asked(template: str) -> list[Row]:
        return [row for name in names for row in ask(template, method=name)]

    variants, uses = asked("variants"), asked("builds-on")
    entries, code, families = map(
        _under_origins, (asked("catalogue"), asked("implementations"), variants)
    )
    bases = _under_origins(row for row in uses if name_key(row["method"]) in shown)
    builders = _under_origins(
        (r for r in uses if name_key(r["base"]) in shown), "base_origin_paper"
    )
    origins = []
    for paper, found in likeliest_first(rows, variants).items():
        counts: Counter[str] = Counter()
        for row in families[paper]:
            counts[row["variant"]] += row["scores"]
        siblings = ask("methods-from", paper=paper) if paper else []
        others = {row["method"] for row in siblings} - counts.keys()
        origins.append(
            Origin(
                paper,
                found[0]["origin_paper_title"],
                strongest(found),
                [row for row in found if row["metric"] or row["reporting_paper"]],
                entries[paper],
                sorted(name for name in others if name_key(name) not in shown),
                sorted({row["implementation"] for row in code[paper]}),
                counts.most_common(),
                sorted({row["base"] for row in bases[paper]}),
                sorted({row["method"] for row in builders[paper]}),
            )
        )
    return origins
