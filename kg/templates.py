"""Templates: .rq files with grlc headers, and the binding of their parameters."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from importlib import import_module
from typing import Any, NamedTuple

from pyoxigraph import Literal, NamedNode

from kg.advice import Advice, Pointer, Target, see
from kg.errors import NotFoundError, QueryError
from kg.identity import name_key, text
from kg.rows import Rows
from kg.sparql import OPAQUE, check, read_query
from kg.vocab import XSD

# importlib.resources would add a tenth to the time of a quick command.
_FOLDER = import_module("kg.queries").__path__[0]

_TOKEN = re.compile(
    rf"{OPAQUE}|(?i:BOUND)\(\s*[?$](?P<tested>_\w+)\s*\)"
    r"|(?i:LCASE)\([?$](?P<keyed>_\w+)\)(?=\s+(?i:AS)\s+\?\w*[kK]ey\b)|[?$](?P<plain>\w+)"
)
_UNUSED_KEY = re.compile(rf"({OPAQUE})|BIND \(LCASE\(\?__\w+\) AS \?key\)")
_ORDER = re.compile(r"^ORDER BY(?:\s+(?:\?\w+|DESC\(\?\w+\)))+\s*\Z", re.M)
_PARAMETER = re.compile(r"(__?)([A-Za-z0-9]+)(?:_(iri|integer|number|literal|xsd_double))?")
# grlc binds a `number` as it is typed, so a pattern finds a stored value only by `xsd_double`.
_TYPES = {"": "literal", "xsd_double": "number"}
TURN = "turn"


class Parameter(NamedTuple):
    name: str
    type: str
    required: bool


class Template:
    """In its text, ?_name is a required string, ?__name an optional one, ?_name_iri an IRI.

    `LCASE(?_name) AS ?key` is bound to the name's kg:nameKey, which LCASE only approximates.
    """

    def __init__(self, name: str, source: str) -> None:
        self.name = name
        self.text = source
        self._slots = [
            (token, Parameter(found[2], _TYPES.get(found[3] or "", found[3]), found[1] == "_"))
            for token in _TOKEN.finditer(source)
            if token.lastgroup and (found := _PARAMETER.fullmatch(token[token.lastgroup]))
        ]
        self.parameters = {parameter.name: parameter for _, parameter in self._slots}

    @cached_property
    def header(self) -> dict[str, Any]:
        import yaml

        lines = [line[2:].removeprefix(" ") for line in self.text.splitlines() if line[:2] == "#+"]
        try:
            header = yaml.load("\n".join(lines), yaml.CBaseLoader)
        except yaml.YAMLError as error:
            raise QueryError(f"The #+ header of {self.name} is not valid YAML: {error}") from error
        return header if isinstance(header, dict) else {}

    def _defaults(self) -> dict[str, object]:
        if not re.search(r"^#\+\s*defaults:", self.text, re.M):
            return {}
        listed = self.header.get("defaults")
        parts = listed if isinstance(listed, list) else [listed]
        return {k: v for part in parts if isinstance(part, dict) for k, v in part.items()}

    @cached_property
    def order(self) -> list[tuple[str, bool]]:
        """The variables of a plain ORDER BY at the very end, each with whether it descends."""
        clause = _ORDER.search(self.text)
        keys = re.findall(r"(DESC\()?\?(\w+)", clause[0] if clause else "")
        return [(name, bool(descends)) for descends, name in keys]

    @cached_property
    def step(self) -> str | None:
        """The Python step that the header names, which turns the query's rows into the answer."""
        found = re.search(r"^#\+\s*python-step:\s*([\w-]+)", self.text, re.M)
        return found[1] if found else None

    @property
    def is_indexed(self) -> bool:
        """Whether its header has the build keep its long answers."""
        return "\n#+ index:" in self.text

    @property
    def goes_by_benchmark(self) -> bool:
        """Whether its rows come a benchmark at a time, and it can be asked about one."""
        leading = [("benchmark", False), ("benchmark_iri", False)]
        return self.order[:2] == leading and "?__benchmark_iri" in self.text

    def on_benchmarks(self, iris: Iterable[str]) -> str:
        """The query about several benchmarks. LATERAL is Oxigraph's, and no part of SPARQL 1.1."""
        head, _, rest = self.bind({}).partition("WHERE {")
        body, _, tail = rest.rpartition("}")
        values = " ".join(str(NamedNode(iri)) for iri in iris)
        return f"{head}WHERE {{ VALUES ?__benchmark_iri {{ {values} }} LATERAL {{{body}}} }}{tail}"

    def on_methods(self, names: Sequence[str]) -> str:
        """The query about several names, with the place of each among them as the column TURN."""
        keys = (_term(self.parameters["method"], name, "keyed") for name in names)
        values = " ".join(f"({key} {turn})" for turn, key in enumerate(keys))
        listed = f"VALUES (?key ?{TURN}) {{ {values} }}"
        query = self.text.replace("BIND (LCASE(?_method) AS ?key)", listed)
        return query.replace("\nWHERE {", f" ?{TURN}\nWHERE {{", 1)

    def needs(self, name: str) -> bool:
        return self.parameters[name].required and name not in self._defaults()

    def bind(self, given: Mapping[str, object]) -> str:
        """The query, with whole variable tokens replaced by terms that the engine has escaped."""
        values = {name: value for name, value in given.items() if value is not None}
        if values.keys() != self.parameters.keys():
            values = self._defaults() | values
        for name in given.keys() - self.parameters.keys():
            known = ", ".join(self.parameters) or "none"
            raise QueryError(f'{self.name} has no parameter "{name}". Its parameters: {known}.')
        pieces, end = [], 0
        for token, parameter in self._slots:
            if parameter.name in values:
                term = _term(parameter, str(values[parameter.name]), token.lastgroup)
                pieces += [self.text[end : token.start()], term]
                end = token.end()
            elif parameter.required:
                name = parameter.name
                message = f'{self.name} needs the parameter "{name}": '
                raise QueryError(Advice(message, Pointer(Target.PARAMETER, name), "."))
        # With its parameter absent this binds nothing, but Virtuoso would then match nothing.
        return _UNUSED_KEY.sub(lambda found: found[1] or "", "".join(pieces) + self.text[end:])


def without_order(query: str) -> str:
    return _ORDER.sub("", query)


def _term(parameter: Parameter, value: str, use: str | None) -> str:
    if use == "tested":
        return "(true)"
    try:
        if parameter.type == "iri":
            return str(NamedNode(value))
        if parameter.type == "integer":
            return f" {int(value)} "
        if parameter.type == "number":
            return str(Literal(repr(float(value)), datatype=NamedNode(f"{XSD}double")))
    except ValueError as error:
        kind = {"iri": "an IRI", "integer": "an integer", "number": "a number"}[parameter.type]
        raise QueryError(f'The parameter "{parameter.name}" must be {kind}: "{value}".') from error
    # Some servers undo \\u escapes before they parse, and would take \\\\u0022 for a quote.
    quoted = str(Literal(name_key(value) if use == "keyed" else text(value)))
    return re.sub(r"\\\\([uU])", lambda found: rf"\\\u{ord(found[1]):04X}", quoted)


@cache
def names() -> list[str]:
    """Every bundled template, the audit's rules last."""
    return [
        f"{folder}{file.removesuffix('.rq')}"
        for folder in ("", "audit/")
        for file in sorted(os.listdir(os.path.join(_FOLDER, folder)))
        if file.endswith(".rq")
    ]


@cache
def bundled(name: str) -> Template:
    if name not in names():
        raise NotFoundError(see(f'No template is named "{name}".', Target.ALL_TEMPLATES))
    return Template(name, read_query(os.path.join(_FOLDER, f"{name}.rq")))


def listing() -> Rows:
    """Every bundled template, with its optional parameters in brackets."""
    rows = Rows(("name", "parameters", "summary"))
    for template in map(bundled, names()):
        ordered = sorted(template.parameters, key=lambda name: (not template.needs(name), name))
        parameters = (name if template.needs(name) else f"[{name}]" for name in ordered)
        rows.add(template.name, " ".join(parameters), template.header["summary"])
    return rows


def load(name: str) -> Template:
    """A bundled template, or a user's own by its path."""
    if name not in names() and (name.endswith(".rq") or os.path.exists(name)):
        check(source := read_query(name))
        return Template(name, source)
    return bundled(name)
