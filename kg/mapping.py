"""Records to triples.

The unit is a *statement*: one or more lines of N-Triples. Any two statements, from any sources,
are equal or share no triple, so the store can count statements instead of triples. Triples may
be bundled only when one node's identity decides them all; anything that two sources could
disagree on stands alone.
"""

import json
from functools import lru_cache
from hashlib import sha256
from json.encoder import encode_basestring as literal

from kg import lexicon
from kg.identity import benchmark_iri, digest, mint, name_key, result_iri
from kg.records import (
    Benchmark,
    CatalogueEntry,
    Correction,
    DirectionCorrection,
    Document,
    Input,
    NameCorrection,
    Page,
    PaperCorrection,
    Place,
    Result,
    RoleCorrection,
    Settings,
    Value,
)
from kg.vocab import DCTERMS, ID, KG, RDF, RDFS, SKOS, XSD

A = f"<{RDF}type>"
LABEL = f"<{RDFS}label>"
_DIRECTIONS = {"higher": f"<{KG}HigherIsBetter>", "lower": f"<{KG}LowerIsBetter>"}
_ROLES = {"retrained": f"<{KG}Retrained>", "untouched": f"<{KG}Untouched>", "none": f"<{KG}NoRole>"}


def content_hash(source: Input) -> str:
    hashed = sha256(source.content)
    for name, content in sorted(source.imports.items()):
        hashed.update(f"\0{name}\0{len(content)}\0".encode(errors="replace") + content)
    return hashed.hexdigest()


def source_iri(hashed: str) -> str:
    return f"{ID}source/{hashed[:20]}"


def iri_of(benchmark: Benchmark) -> str:
    return benchmark.iri or benchmark_iri(benchmark.task or "", benchmark.dataset or "")


def statements(source: Input, hashed: str, document: Document) -> set[str]:
    """All that a source states."""
    mapper = _Mapper(hashed)
    mapper.document(source, document)
    return mapper.out


def _first_metric(benchmark: Benchmark) -> str | None:
    if benchmark.metrics:
        return benchmark.metrics[0].name
    return next((score.metric for result in benchmark.results for score in result.scores), None)


def _typed(text: object, datatype: str) -> str:
    return f'"{text}"^^<{XSD}{datatype}>'


def _date(iso: str) -> str:
    return _typed(iso, {4: "gYear", 7: "gYearMonth", 10: "date"}[len(iso)])


def _names(node: str, name: str) -> str:
    return f"{node} {LABEL} {literal(name)} .\n{node} <{KG}nameKey> {literal(name_key(name))} .\n"


@lru_cache(maxsize=16384)
def _named(kind: str, name: str) -> tuple[str, str]:
    node = f"<{mint(kind.lower(), name)}>"
    return node, f"{node} {A} <{KG}{kind}> .\n{_names(node, name)}"


@lru_cache(maxsize=65536)
def _method(name: str, origin: str | None, reported_in: str | None) -> tuple[str, str]:
    identity = ("origin", origin) if origin else ("reported", reported_in) if reported_in else ()
    node = f"<{mint('method', name, *identity)}>"
    text = f"{node} {A} <{KG}Method> .\n{_names(node, name)}"
    if origin:
        text += f"{node} <{KG}originPaper> <{origin}> .\n"
    if role := lexicon.role_of(name):
        text += f"{node} <{KG}nameRole> {_ROLES[role]} .\n"
    return node, text


@lru_cache(maxsize=16384)
def _metric(benchmark: str, name: str) -> tuple[str, str]:
    node = f"<{mint('metric', name, benchmark)}>"
    text = f"{node} {A} <{KG}Metric> .\n{_names(node, name)}"
    text += f"<{benchmark}> <{KG}declaresMetric> {node} .\n"
    if direction := lexicon.direction_of(name):
        text += f"{node} <{KG}nameDirection> {_DIRECTIONS[direction]} .\n"
    return node, text


@lru_cache(maxsize=16384)
def _setting(name: str, value: str) -> tuple[str, str]:
    node = f"<{mint('setting', f'{name} {value}', name)}>"
    return node, (
        f"{node} {A} <{KG}Setting> .\n{node} <{KG}settingName> {literal(name)} .\n"
        f"{node} <{KG}settingValue> {literal(value)} .\n"
    )


@lru_cache(maxsize=16384)
def _configuration(settings: Settings) -> str:
    return literal(json.dumps(dict(settings), ensure_ascii=False))


class _Mapper:
    def __init__(self, hashed: str) -> None:
        self.hash = hashed
        self.source = f"<{source_iri(hashed)}>"
        self.out: set[str] = set()
        self.results: set[str] = set()
        # For rows with no ID: each identity's different sets of values, numbered in file order.
        self._variants: dict[tuple[str, ...], dict[frozenset[tuple[str, str]], int]] = {}

    def _state(self, subject: str, predicate: str, term: str | None, namespace: str = KG) -> None:
        if term:
            self.out.add(f"{subject} <{namespace}{predicate}> {term} .\n")

    def _text(self, subject: str, predicate: str, text: str | None, namespace: str = KG) -> None:
        self._state(subject, predicate, text and literal(text), namespace)

    def _link(self, subject: str, predicate: str, iri: str | None, namespace: str = KG) -> None:
        self._state(subject, predicate, iri and f"<{iri}>", namespace)

    def _node(self, minted: tuple[str, str]) -> str:
        self.out.add(minted[1])
        return minted[0]

    def _paper(self, iri: str) -> str:
        self.out.add(f"<{iri}> {A} <{KG}Paper> .\n")
        return f"<{iri}>"

    def _evidence(self, place: Place) -> str:
        where = (str(place.line or ""), literal(place.path or ""), literal(place.file or ""))
        node = f"<{ID}evidence/{digest(self.hash, *where)}>"
        text = f"{node} {A} <{KG}Evidence> .\n{node} <{KG}source> {self.source} .\n"
        if place.line:
            text += f'{node} <{KG}line> "{place.line}"^^<{XSD}integer> .\n'
        if place.path:
            text += f"{node} <{KG}path> {where[1]} .\n"
        if place.file:
            text += f"{node} <{KG}importedFile> {where[2]} .\n"
        self.out.add(text)
        return node

    def document(self, source: Input, document: Document) -> None:
        for benchmark in document.benchmarks:
            self._benchmark(benchmark)
        for paper in document.papers:
            node = self._paper(paper.iri)
            self._text(node, "title", paper.title, DCTERMS)
            self._state(node, "issued", paper.date and _date(paper.date), DCTERMS)
        for pair in document.task_parents:
            task, parent = (self._node(_named("Task", name)) for name in pair)
            self._state(task, "broader", parent, SKOS)
        for entry in document.catalogue:
            self._catalogue_entry(entry)
        for correction in document.corrections:
            self._correction(correction)
        if document.page:
            self._page(document.page)
        self._state(self.source, "type", f"<{KG}Source>", RDF)
        self._text(self.source, "fileName", source.name)
        self._text(self.source, "kind", source.kind)
        self._text(self.source, "licence", document.licence)
        self._state(self.source, "resultCount", _typed(len(self.results), "integer"))

    def _page(self, page: Page) -> None:
        self._link(self.source, "url", page.url)
        self._link(self.source, "collectionIndex", page.index)
        self._state(self.source, "showsMetric", _metric(page.url, page.metric)[0])
        self._state(self.source, "dataUpdated", _typed(page.updated, "dateTime"))
        self._text(self.source, "coverage", page.coverage)
        counts = {"pageNumber": page.number, "pageCount": page.count}
        for term, n in (
            counts | {"resultsLoaded": page.loaded, "resultsTotal": page.total}
        ).items():
            self._state(self.source, term, None if n is None else _typed(n, "integer"))

    def _benchmark(self, benchmark: Benchmark) -> None:
        iri = iri_of(benchmark)
        node = f"<{iri}>"
        self._state(node, "type", f"<{KG}Benchmark>", RDF)
        self._state(node, "listedIn", self.source)
        if benchmark.task and benchmark.dataset:
            title = benchmark.title or f"{benchmark.task} on {benchmark.dataset}"
            self._text(node, "label", title, RDFS)
            self._text(node, "nameKey", name_key(title))
            self._state(node, "task", self._node(_named("Task", benchmark.task)))
            self._state(node, "dataset", self._node(_named("Dataset", benchmark.dataset)))
        self._text(node, "description", benchmark.description, DCTERMS)
        for metric in benchmark.metrics:
            subject = self._node(_metric(iri, metric.name))
            self._text(subject, "unit", metric.unit)
            self._link(subject, "metricPage", metric.url)
            self._state(subject, "declaredDirection", _DIRECTIONS.get(metric.declared or ""))
            self._state(subject, "orderDirection", _DIRECTIONS.get(metric.by_order or ""))
        if first := _first_metric(benchmark):
            self._state(node, "firstMetric", _metric(iri, first)[0])
        for result in benchmark.results:
            self._result(iri, result)

    def _result_node(self, benchmark: str, method: str, result: Result) -> str:
        if result.id:
            return f"<{result_iri(result.id)}>"
        settings = (part for setting in result.settings for part in setting)
        identity = (benchmark, method, result.reported_in or "", *settings)
        variants = self._variants.setdefault(identity, {})
        values = frozenset((score.metric, score.value.text) for score in result.scores)
        number = variants.setdefault(values, len(variants) + 1)
        return f"<{ID}result/{digest(str(number), *identity)}>"

    def _result(self, benchmark: str, result: Result) -> None:
        # This runs for every row, so it writes its statements out in full.
        add = self.out.add
        origin, reported_in = result.origin, result.reported_in
        method = self._node(_method(result.method, origin, None if origin else reported_in))
        node = self._result_node(benchmark, method, result)
        self.results.add(node)
        identifier = f"{node} <{DCTERMS}identifier> {literal(result.id)} .\n" if result.id else ""
        add(f"{node} {A} <{KG}Result> .\n{identifier}")
        add(f"{node} <{KG}benchmark> <{benchmark}> .\n")
        add(f"{node} <{KG}method> {method} .\n")
        if origin:
            self._paper(origin)
        if reported_in:
            add(f"{node} <{KG}reportedIn> {self._paper(reported_in)} .\n")
        else:
            self._text(node, "unlinkedPaper", result.unlinked_paper)
        if result.settings:
            for setting in result.settings:
                add(f"{node} <{KG}setting> {self._node(_setting(*setting))} .\n")
            add(f"{node} <{KG}configuration> {_configuration(result.settings)} .\n")
        for link in result.implementations:
            add(f"{node} <{KG}implementation> <{link}> .\n")
        if result.date:
            add(f"{node} <{KG}resultDate> {_date(result.date)} .\n")
        for score in result.scores:
            metric = self._node(_metric(benchmark, score.metric))
            subject, statement = _score(node, metric, score.value)
            # Where a source repeats a row, the first place is the evidence.
            if statement not in self.out:
                add(statement)
                add(f"{subject} <{KG}evidence> {self._evidence(score.place)} .\n")
        if not result.scores:
            self._state(node, "listedAt", self._evidence(result.place))

    def _catalogue_entry(self, entry: CatalogueEntry) -> None:
        node = self._node(_method(entry.name, entry.origin, None))
        if entry.origin:
            self._paper(entry.origin)
        self._state(node, "listedAt", self._evidence(entry.place))
        self._text(
            node, "altLabel", entry.full_name if entry.full_name != entry.name else None, SKOS
        )
        self._text(node, "description", entry.description, DCTERMS)
        self._link(node, "seeAlso", entry.url, RDFS)
        self._link(node, "referenceCode", entry.code)

    def _correction(self, correction: Correction) -> None:
        node = f"<{ID}correction/{digest(self.hash, repr(correction.claim))}>"
        self._state(node, "type", f"<{KG}Correction>", RDF)
        self._text(node, "reason", correction.reason)
        self._state(node, "listedAt", self._evidence(correction.place))
        match correction.claim:
            case DirectionCorrection(benchmark, metric, better):
                self._link(node, "corrects", benchmark)
                self._text(node, "metricKey", name_key(metric))
                self._state(node, "correctedDirection", _DIRECTIONS[better])
            case RoleCorrection(role, result_id, benchmark, method):
                self._link(node, "corrects", result_iri(result_id) if result_id else benchmark)
                self._text(node, "methodKey", method and name_key(method))
                self._state(node, "correctedRole", _ROLES[role])
            case PaperCorrection(iris, title, date):
                for iri in iris:
                    self._link(node, "corrects", iri)
                    self._text(f"<{iri}>", "correctedTitle", title)
                    self._state(f"<{iri}>", "correctedDate", date and _date(date))
                for iri in iris[1:]:
                    self._link(f"<{iri}>", "samePaperAs", iris[0])
            case NameCorrection(names):
                self._text(node, "preferredName", names[0])
                for name in names:
                    self._text(node, "sameNameKey", name_key(name))


def _score(result: str, metric: str, value: Value) -> tuple[str, str]:
    # Where a file's decimal mark decides the number, the text alone does not identify the score.
    reading = (repr((value.number, value.spread)),) if value.by_context else ()
    node = f"<{ID}score/{digest(result, metric, value.text, *reading)}>"
    text = (
        f"{result} <{KG}score> {node} .\n{node} {A} <{KG}Score> .\n{node} <{KG}metric> {metric} .\n"
        f"{node} <{KG}valueText> {literal(value.text)} .\n"
    )
    if value.number is not None:
        # Adding zero turns -0.0 into 0.0.
        text += f'{node} <{KG}value> "{value.number + 0.0!r}"^^<{XSD}double> .\n'
    if value.spread is not None:
        text += f'{node} <{KG}spread> "{value.spread!r}"^^<{XSD}double> .\n'
    return node, text
