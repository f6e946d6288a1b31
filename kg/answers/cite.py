"""The paper to cite for a method."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from kg.advice import Advice, Pointer, Target, see
from kg.answers.provenance import likeliest_first, rows_of, strongest
from kg.graph import Graph
from kg.identity import digest, short
from kg.lexicon import words
from kg.lexicon.methods import parse
from kg.lexicon.papers import first_surname
from kg.rows import Row, Rows

COLUMNS = (
    "name paper title origin_basis key task origin_reason authors venue date arxiv doi "
    "origin_source origin_line origin_shown_in entry_kind entry_fields"
).split()


def reference(graph: Graph, paper: str) -> Row:
    """What is known of a paper, with a BibTeX key that depends on that paper alone."""
    rows = graph.ask("reference", paper=paper)
    row = rows[0] if rows else dict.fromkeys(rows.columns) | {"paper": paper}
    surname = first_surname(row["authors"] or "")
    titled = (
        word
        for word in re.findall(r"\w+", (row["title"] or "").casefold())
        if word not in words("function")
    )
    word = next(titled, "") or short(paper).partition(":")[0][:12]
    # An author, a year and a word are nearly always enough. Without the author they are not.
    parts = (
        (surname, (row["date"] or "")[:4], word)
        if surname and row["date"]
        else (word, row["arxiv"] or digest(paper, size=3))
    )
    key = unicodedata.normalize("NFKD", "".join(parts).casefold())
    return row | {"key": re.sub("[^a-z0-9]", "", key)}


def references(graph: Graph, papers: Iterable[str]) -> dict[str, Row]:
    """No two of them have one key."""
    found = {paper: reference(graph, paper) for paper in dict.fromkeys(papers)}
    keys = Counter(row["key"] for row in found.values())
    for paper, row in found.items():
        row["key"] += digest(paper, size=2) * (keys[row["key"]] > 1)
    return found


def incomplete(known: Iterable[Row]) -> list[str]:
    """A note if a bibliography of these papers would lack authors."""
    if not (count := sum(not row["authors"] for row in known)):
        return []
    said = f"No source gives the authors of {count} of the papers cited. "
    remedy = "Build a .bib file that has them, or what "
    return [Advice(said, remedy, Pointer(Target.COMMAND, "fetch --papers"), " saves.")]


def cite(graph: Graph, names: Iterable[str]) -> Rows:
    found = []
    notes: list[str] = []
    for name in dict.fromkeys(names):
        rows = rows_of(graph, "provenance", name, False)
        origins = _origins(graph, name, rows)
        found += [(name, paper, shown) for paper, shown in origins.items()]
        notes += rows.notes if rows or not origins else ()
        if rows and not origins:
            said = f'Nothing shows which paper introduced "{name}".'
            notes.append(see(said, Target.COMMAND, "provenance"))
        elif len(origins) > 1:
            notes.append(f'{len(origins)} methods are called "{name}". Choose by the task.')
    known, cited = references(graph, (paper for _, paper, _ in found)), Rows(COLUMNS, notes=notes)
    for name, paper, shown in found:
        row = shown | known[paper] | {"name": name}
        cited.append({column: row[column] for column in COLUMNS})
    return cited


def _origins(graph: Graph, name: str, rows: Rows) -> dict[str, Row]:
    """The papers for a name, the likeliest first, each with the row that shows why."""
    variants = graph.ask("variants", method=rows[0]["method"]) if rows else ()
    origins: dict[str, Row] = {}
    for paper, own in likeliest_first(rows, variants).items():
        tasks = Counter(row["task"] for row in own if row["task"])
        task = ", ".join(task for task, _ in tasks.most_common(2)) or None
        origins |= {paper: strongest(own) | {"task": task}} if paper else {}
    parsed = parse(name)
    keys = [parsed.key] if parsed.parts else [parsed.key, parsed.lineage]
    voted = next((row for key in keys for row in graph.ask("name-origin", spelling=key)), None)
    bases = {row["origin_basis"] for row in origins.values()}
    if not voted or "corrected" in bases:
        return origins
    paper = voted["origin_paper"]
    is_firm = voted["agreeing"] >= 2 or voted["origin_basis"] == "own-paper"
    if origins and (not is_firm or ("recorded" in bases and voted["agreeing"] < 2)):
        return origins
    same = origins.get(paper, {"task": None})
    shown = same if same.get("origin_basis") == "recorded" else same | voted
    return {paper: shown} | {other: row for other, row in origins.items() if other != paper}
