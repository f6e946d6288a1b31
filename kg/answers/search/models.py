"""From a model's name as a user typed it to the names that it means. Every question starts here."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from kg import templates
from kg.answers.search.suggestions import did_you_mean
from kg.graph import Graph, sort
from kg.identity import name_key
from kg.lexicon.methods import parse, points_nowhere
from kg.lexicon.roles import is_fragment
from kg.prose import some
from kg.rows import Note, Row, Rows, Topic


class Models(NamedTuple):
    """The names that are meant, the typed one first. A family's are those of several models."""

    names: list[str]
    notes: list[str]
    is_family: bool = False


def models_named(graph: Graph, name: str, among: Collection[str] | None = None) -> Models:
    """Every spelling of the model. If there is none, and the name is a family's, its sizes.

    No other model ever stands in. `among` are the names to choose from, in place of the graph's.
    """

    def known(template: str, **parameters: str) -> list[str]:
        found = (row["method"] for row in graph.ask(template, **parameters))
        return [label for label in found if among is None or label in among]

    def told(names: list[str], how: str) -> list[str]:
        message = f'By its {how}, "{name}" is {some(names, 5)}.'
        return [Note.on(Topic.OTHER_NAME, message)] if names else []

    typed, offered = parse(name), sorted(among or ())
    bearers = known("methods-named", method=name)
    bearers += [label for label in offered if name_key(label) == name_key(name)]
    if not _names_a_model(name):
        return Models(list(dict.fromkeys(bearers)), [])
    related = known("methods-spelled", spelling=typed.key)
    same = known("methods-of-model", model=typed.model)
    candidates = filter(_names_a_model, same + related + offered)
    spellings = [label for label in candidates if typed.covers(parse(label))]
    names = list(dict.fromkeys(bearers + spellings))
    notes = [] if bearers else told(names, "spelling")
    if names and (among is not None or not _are_only_in_text(graph, names)):
        return Models(names, notes)
    sizes = related + [label for label in offered if parse(label).lineage == typed.key]
    sizes = [label for label in dict.fromkeys(sizes) if _is_a_size(label, typed.key)]
    if names and not sizes:
        return Models(names, notes)
    return Models(list(dict.fromkeys(names + sizes)), told(sizes, "family"), is_family=True)


def _are_only_in_text(graph: Graph, names: Iterable[str]) -> bool:
    """A text introduces "LLaMA", but the numbers are those of its sizes."""
    rows = (row for name in names for row in graph.ask("methods-named", method=name))
    return all(row["only_in_text"] for row in rows)


def _names_a_model(name: str) -> bool:
    """A row called "Ours" or "+ dropout" is another thing in every table."""
    return not points_nowhere(name) and not is_fragment(name)


def _is_a_size(label: str, family: str) -> bool:
    name = parse(label)
    return name.key != family and not name.additions and not name.remarks


def variants_of(graph: Graph, name: str) -> list[Row]:
    """The rows of the template `variants`, from answers that all of a family's names share."""
    bearers = graph.ask("methods-named", method=name)
    families = {(row["group"], row["origin_paper"]) for row in bearers}
    own = {row["method_iri"] for row in bearers}
    rows = [
        row
        for group in {group for group, origin in families if group and origin}
        for row in graph.ask("methods-grouped", group=group)
        if (group, row["origin_paper"]) in families and row["variant_iri"] not in own
    ]
    sort(rows, templates.bundled("variants").order)
    return rows


def rows_about(graph: Graph, template: str, name: str, variants: bool = False) -> Rows:
    """A template's rows for the model that a name means, and for its variants if they are asked."""
    models = models_named(graph, name)
    names = list(dict.fromkeys(map(name_key, models.names)))
    rows = graph.ask_about_each(template, names or [name])
    rows.notes += models.notes if names else [no_such_method(graph, name)]
    asked = names if variants else ()
    if family := [row for key in asked for row in variants_of(graph, key)]:
        iris = {row["variant_iri"] for row in family}
        found = graph.ask_about_each(template, [*dict.fromkeys(row["variant"] for row in family)])
        rows += (row for row in found if row["method_iri"] in iris)
    # A correction makes a method answer to several of the names.
    return rows.with_rows({tuple(row.values()): row for row in rows}.values())


def no_such_method(graph: Graph, name: str) -> str:
    return f'No method is named "{name}".{did_you_mean(graph, name, "method")}'
