"""Writing N-Triples."""

from functools import cache
from json.encoder import encode_basestring

from kg.vocab import KG, PREFIXES, RDF, XSD

A = f"<{RDF}type>"
DIRECTIONS = {"higher": f"<{KG}HigherIsBetter>", "lower": f"<{KG}LowerIsBetter>"}
ROLES = {
    **{
        role: f"<{KG}{role.title()}>"
        for role in ("retrained", "untouched", "reference", "ablation")
    },
    "none": f"<{KG}NoRole>",
}


def link(iri: str | None) -> str | None:
    return f"<{iri}>" if iri else None


def text(value: str | None) -> str | None:
    return encode_basestring(value) if value else None


def typed(value: object, datatype: str) -> str:
    return f'"{value}"^^<{XSD}{datatype}>'


def date(iso: str | None) -> str | None:
    return typed(iso, {4: "gYear", 7: "gYearMonth", 10: "date"}[len(iso)]) if iso else None


@cache
def predicate(name: str) -> str:
    """ "origin" is kg:origin, and "skos_prefLabel" is skos:prefLabel."""
    prefix, _, local = name.rpartition("_")
    return f"<{PREFIXES[prefix or 'kg']}{local}>"


def about(subject: str, /, **terms: str | None) -> str:
    """A triple for each term that is given, a line each."""
    return "".join(
        [f"<{subject}> {predicate(name)} {term} .\n" for name, term in terms.items() if term]
    )
