"""From a method's name as a user typed it to the names that the graph has."""

from kg.graph import Graph
from kg.identity import name_key
from kg.rows import Note, Topic


def nearest(graph: Graph, name: str) -> tuple[list[str], list[str]]:
    """For a name that no method bears: another spelling of it, or else its family, with a note."""
    from kg.lexicon.methods import parse, points_nowhere, spelling

    parsed = parse(name)
    stems = () if parsed.parts else (stem.key for stem in parsed.stems)
    for key in () if points_nowhere(name) else dict.fromkeys((parsed.key, *stems)):
        found = graph.ask("methods-spelled", spelling=key)
        rows = [row for row in found if row["origin_paper"] or key == parsed.key]
        same = [row for row in rows if spelling(row["method"]) == key]
        recorded = [row for row in rows if row["origin_basis"] == "recorded"]
        if names := [
            *{name_key(row["method"]): row["method"] for row in same + recorded or rows}.values()
        ]:
            how = "spelling" if key == parsed.key and same else "family"
            listed = ", ".join(names[:5]) + ", …" * (len(names) > 5)
            return names, [
                Note.on(
                    Topic.OTHER_NAME,
                    f'No method is named "{name}". By its {how}, this is {listed}.',
                )
            ]
    return [], []


def other_spellings(graph: Graph, name: str) -> list[str]:
    """For a model of one size, its other names: "LLaMA-7B" and "LLaMA (7B)" for "LLaMA 7B"."""
    from kg.lexicon.methods import parse

    if not (parsed := parse(name)).size:
        return []
    names = {
        name_key(row["method"]): row["method"]
        for row in graph.ask("methods-of-model", model=parsed.model)
    }
    return [spelled for key, spelled in names.items() if key != name_key(name)]


def variants_of(graph: Graph, names: list[str]) -> dict[str, set[str]]:
    """The other names in these methods' families, each with the IRIs that belong."""
    found: dict[str, set[str]] = {}
    for row in (row for name in names for row in graph.ask("variants", method=name)):
        found.setdefault(name_key(row["variant"]), set()).add(row["variant_iri"])
    return {key: iris for key, iris in found.items() if key not in map(name_key, names)}
