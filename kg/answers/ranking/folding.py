"""One row for a model under one set of conditions, with its other reports beside it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import isclose

from kg.answers import settings
from kg.answers.ranking.conditions import CONDITIONS, condition_of, is_marked, stated_by
from kg.answers.ranking.progress import merit
from kg.document.precision import agree
from kg.lexicon import words
from kg.lexicon.methods import is_everyday, parse, points_nowhere
from kg.lexicon.phrases import phrase_key
from kg.lexicon.trust import is_own, is_published, trust_in
from kg.rows import Row, grouped

# A paper's own labels, which mean nothing beside another table's.
_LABELS = ("section", "note", "variant", "protocol")
# "Chinchilla" is "Chinchilla 70B" if their numbers are this near, and no other size is listed.
_NEAR = 0.01


def same_number(a: Row, b: Row) -> bool:
    """A rounding of a number is no other number."""
    if a["scaled_value"] == b["scaled_value"]:
        return a["value"] is not None
    return agree(text_of(a), text_of(b))


def text_of(row: Row) -> str:
    """A value as it is ranked, with the digits that its source gives."""
    if row["converted_from"]:
        spread = f" ± {row['spread']:g}" if row["spread"] else ""
        digits = len(row["value_text"].partition(".")[2].split(" ")[0].rstrip("%"))
        is_plain = row["scaled_value"] == row["value"] and digits < 10
        return (
            f"{row['scaled_value']:.{digits if is_plain else 4}{'f' if is_plain else 'g'}}{spread}"
        )
    if row["scaled_value"] != row["value"]:
        return f"{row['scaled_value']:.4g}"
    # Some sources write the per cent sign and some do not.
    return str(row["value_text"]).replace("%", "").strip()


def _printings(rows: Sequence[Row]) -> Iterable[list[Row]]:
    """Each number with those that repeat it, the first printing first."""
    found = defaultdict(list)
    for row in sorted(rows, key=lambda row: bool(row["repeats_iri"])):
        found[row["repeats_iri"] or row["score_iri"]].append(row)
    return found.values()


def _fullest_name(rows: Sequence[Row]) -> str:
    """The first row's name, or if that has no size, the one size that the others give it."""
    first = parse(name := settings.name_of(rows[0]))
    others = sorted(map(settings.name_of, rows[1:]), key=len, reverse=True)
    sized = {
        parse(other).model: other
        for other in others
        if parse(other).size and parse(other).additions == first.additions
    }
    return min(sized.values()) if len(sized) == 1 and not first.size else name


def describe(rows: Sequence[Row]) -> None:
    """Fill in each row's model and conditions. What one printing of a number says holds for all."""
    for same in _printings(rows):
        stated = [stated_by(row) for row in same]
        pooled = {name: value for found in reversed(stated) for name, value in found.items()}
        papers = {row["reporting_paper"] for row in same[1:] if is_published(row)}
        for row, own in zip(same, stated, strict=True):
            row.update({name: own.get(name, pooled.get(name)) for name in CONDITIONS})
            row.update(model=settings.name_of(row), repeated_by=0)
            row.update(also_in=None, other_values=None)
        same[0]["model"] = _fullest_name(same)
        same[0]["repeated_by"] = len(papers - {same[0]["reporting_paper"]})


def preference(row: Row) -> tuple[object, ...]:
    """The model's own paper's number, and then the one that most papers repeat."""
    return not is_own(row), -row["repeated_by"], trust_in(row["attribution"])


def folded(rows: Sequence[Row]) -> list[tuple[Row, list[Row]]]:
    """Each row to show, with its other reports. The rows have been through `describe`."""
    numbers = list(_printings(rows))
    # A number may be its own paper's though another printed it first, or be filtered apart.
    numbers.sort(key=lambda same: (*preference(same[0]), -merit(same[0])))
    entries = []
    for of_a_model in _by_model(numbers):
        found: list[list[Row]] = []
        for same in of_a_model:
            fitting = [entry for entry in found if _belongs(same, entry)]
            fitting.sort(key=lambda entry: not same_number(same[0], entry[0]))
            if fitting:
                fitting[0].extend(same)
            else:
                found.append(same)
        entries += found
    return [(_with_its_reports(entry), entry[1:]) for entry in entries]


def _with_its_reports(entry: list[Row]) -> Row:
    shown, *others = entry
    if not others:
        return shown
    repeats = [row for row in others if same_number(row, shown)]
    rivals = sorted((row for row in others if not same_number(row, shown)), key=merit, reverse=True)
    papers = {row["reporting_paper"] for row in repeats if is_published(row)}
    model = _fullest_name(entry) if not parse(shown["model"]).size else shown["model"]
    return (
        shown
        | {
            name: next((row[name] for row in (shown, *repeats) if row[name]), None)
            for name in CONDITIONS
        }
        | {
            "model": model,
            "size": next((row["size"] for row in entry if row["size"]), None),
            "also_in": ", ".join(sorted({row["source"] for row in repeats})) or None,
            "repeated_by": len(papers - {shown["reporting_paper"]}),
            "other_values": "; ".join(dict.fromkeys(map(text_of, rivals))) or None,
        }
    )


def _by_model(numbers: Sequence[list[Row]]) -> Iterator[list[list[Row]]]:
    """The numbers of each model, in the order in which they come."""
    families = defaultdict(list)
    for same in numbers:
        name = parse(same[0]["model"])
        # These remarks make other weights, where "ours" or "single" does not.
        weights = name.remarks - words("setting") | name.remarks & {"finetuned", "tuned"}
        families[name.lineage, name.additions, weights, same[0]["role"]].append(same)
    for family in families.values():
        origins = {same[0]["origin_paper"] for same in family} - {None}
        models = defaultdict(list)
        for same in family:
            models[_size_among(same[0], family), _whose(same[0], origins)].append(same)
        yield from models.values()


def _whose(row: Row, origins: set[str]) -> str | None:
    """Two papers' "Ours" or "CNN" are two models. A coined name is of its one origin."""
    if points_nowhere(row["model"]) or (not row["origin_paper"] and is_everyday(row["model"])):
        return str(row["reporting_paper"] or row["benchmark_iri"])
    return min(origins) if len(origins) == 1 else row["origin_paper"]


def _size_among(row: Row, family: Sequence[list[Row]]) -> tuple[str, ...]:
    if (size := parse(row["model"]).size) or row["value"] is None:
        return size
    sized = [same[0] for same in family if parse(same[0]["model"]).size]
    is_alone = len({parse(other["model"]).size for other in sized}) == 1
    twins = {
        parse(other["model"]).size
        for other in sized
        if other["value"] is not None and other["benchmark_iri"] != row["benchmark_iri"]
        if same_number(row, other)
        or (is_alone and isclose(row["scaled_value"], other["scaled_value"], rel_tol=_NEAR))
    }
    return min(twins) if len(twins) == 1 else ()


def _belongs(same: list[Row], entry: list[Row]) -> bool:
    row, shown = same[0], entry[0]
    if row["value"] is None or shown["value"] is None:
        return False
    tables = grouped(entry, "benchmark_iri")
    if any(_are_listed_apart(new, old) for new in same for old in tables[new["benchmark_iri"]]):
        return False
    ours, theirs = _conditions(row), _conditions(shown)
    if any(ours[name] != theirs[name] for name in ours.keys() & theirs.keys() - {*_LABELS}):
        return False
    unshared = (ours | theirs).keys() - (ours.keys() & theirs.keys())
    stated = stated_by(row) | stated_by(shown)
    marked = (
        is_marked(name, row.get(name) or shown.get(name) or stated[name]) for name in unshared
    )
    return same_number(row, shown) or not any(marked)


def _are_listed_apart(a: Row, b: Row) -> bool:
    """Whether one table means two rows as two. A board's keepers have chosen its rows."""
    if a["source_kind"] == "paper":
        return a["method"] != b["method"] or _conditions(a) != _conditions(b)
    return bool(a["source_kind"] != "table" or a["reporting_paper"] == b["reporting_paper"])


def _conditions(row: Row) -> dict[str, str]:
    """In a paper, another batch size or seed is another try under the same conditions."""
    stated = stated_by(row) | {name: row[name] for name in CONDITIONS if row[name]}
    return {
        name: phrase_key(settings.value_key(value)) or value
        for name, value in stated.items()
        if row["source_kind"] != "paper" or condition_of(name).kind != "tuning"
    }
