"""The papers, methods and benchmarks of a field, read once, with names joined if that is asked."""

from collections import Counter, defaultdict
from functools import cached_property
from typing import NamedTuple

from kg.answers.provenance.origins import is_inferred
from kg.answers.search.benchmarks import benchmark_named, papers_called
from kg.answers.search.suggestions import did_you_mean
from kg.errors import NotFoundError, QueryError
from kg.graph import Graph
from kg.identity import mint, name_key, paper_iri, short, unshort
from kg.lexicon.roles import is_fragment, is_generic
from kg.rows import Row

# Of the methods that are one node, these lend it their IRI.
_LEADING = {"recorded": 0, "own-paper": 1}


class Method(NamedTuple):
    """`inferred` means that no source or correction states the origin."""

    label: str
    origin: str | None
    inferred: bool = False


class Evaluation(NamedTuple):
    """`paper` is None for a zoo's run. `inferred` means that a rule gave the method its origin."""

    method: str
    paper: str | None
    benchmark: str
    results: int
    inferred: bool


class Network:
    def __init__(
        self, graph: Graph, benchmarks: set[str] | None, join_names: bool, recorded: bool
    ) -> None:
        self.graph, self.join_names, self.recorded = graph, join_names, recorded
        self.methods: dict[str, Method] = {}
        # For each recorded method: the method that stands for it, and whether that is inferred.
        self.stands_for: dict[str, tuple[str, bool]] = {}
        self._join(graph.ask("view-methods"))
        self.evaluations = []
        # Each paper, with the methods of others that its own build on.
        self.builds_on: list[Evaluation] = []
        self.extends: list[Evaluation] = []
        links = [] if recorded else graph.ask("lineage")
        stated = {(row["method_iri"], row["parent_iri"]) for row in links}
        bases = defaultdict(list)
        for row in () if recorded else graph.ask("builds-on"):
            if (row["method_iri"], row["base_iri"]) not in stated:
                bases[row["method_iri"]].append(self.stands_for[row["base_iri"]][0])
        ablated = set()
        for row in graph.ask("view-evaluations"):
            method, inferred = self.stands_for[row["method_iri"]]
            if row["role"] == "ablation" or is_fragment(self.methods[method].label):
                ablated.add(method)
            elif benchmarks is None or row["benchmark_iri"] in benchmarks:
                rest = (row["reporting_paper"], row["benchmark_iri"], row["results"])
                found = Evaluation(method, *rest, inferred)
                self.evaluations.append(found)
                if builder := self.methods[method].origin or found.paper:
                    self.builds_on += [
                        found._replace(method=base, paper=builder, inferred=True)
                        for base in bases[row["method_iri"]]
                    ]
        reporting = {evaluation.paper for evaluation in self.evaluations}
        in_scope = (row for row in links if benchmarks is None or row["method_paper"] in reporting)
        self.lineage = list(map(self._linked, in_scope))
        evaluated = {e.method for e in (*self.evaluations, *self.builds_on)}
        evaluated |= {row["method_iri"] for row in self.lineage}
        left_out = (ablated if benchmarks is None else self.methods.keys()) - evaluated
        self.methods = {iri: self.methods[iri] for iri in self.methods if iri not in left_out}
        used = {m.origin for m in self.methods.values()} | {e.paper for e in self.evaluations}
        self.papers = {row["paper"]: row for row in graph.ask("papers") if row["paper"] in used}

    def _linked(self, row: Row) -> Row:
        """Counts a row of the template lineage as reuse, and gives it with this network's nodes."""
        child, parent = (self.stands_for[row[end]][0] for end in ("method_iri", "parent_iri"))
        self.builds_on.append(use := Evaluation(parent, row["method_paper"], "", 1, True))
        if row["relation"] == "extends":
            self.extends.append(use)
        return row | {"method_iri": child, "parent_iri": parent}

    def _join(self, methods: list[Row]) -> None:
        """One node for each name and origin."""
        by_name: dict[str, list[Row]] = defaultdict(list)
        for row in methods:
            row["inferred"] = is_inferred(row)
            if self.recorded and row["inferred"]:
                row |= {"origin_paper": None, "inferred": False}
            by_name[name_key(row["preferred_name"] or row["method"])].append(row)
        for key, rows in by_name.items():
            declared = rows[0]["preferred_name"]
            with_origin: dict[str, Row] = {}
            rows.sort(key=lambda row: row["method"] != declared)
            rows.sort(key=lambda row: _LEADING.get(row["origin_basis"], len(_LEADING)))
            for row in rows:
                if origin := row["origin_paper"]:
                    self._merge(row, with_origin.setdefault(origin, row), row["inferred"])
            unknown = [row for row in rows if not row["origin_paper"]]
            joins = (declared or self.join_names) and not is_generic(key)
            if joins and len(with_origin) == 1:
                target = next(iter(with_origin.values()))
            elif joins and len(unknown) > 1:
                label = Counter(sorted(row["method"] for row in unknown)).most_common(1)[0][0]
                iri = mint("method", key, "joined")
                target = unknown[0] | {"method_iri": iri, "method": declared or label}
            else:
                target = None
            for row in unknown:
                self._merge(row, target or row, bool(target) and not declared)

    def _merge(self, row: Row, target: Row, inferred: bool) -> None:
        self.stands_for[row["method_iri"]] = (target["method_iri"], inferred)
        method = Method(target["method"], target["origin_paper"], target["inferred"])
        self.methods[target["method_iri"]] = method

    @cached_property
    def benchmarks(self) -> dict[str, Row]:
        used = {evaluation.benchmark for evaluation in self.evaluations}
        rows = self.graph.ask("benchmarks")
        return {row["benchmark_iri"]: row for row in rows if row["benchmark_iri"] in used}

    def kind(self, node: str) -> str:
        return "method" if node in self.methods else "paper" if node in self.papers else "benchmark"

    def title(self, paper: str | None) -> str | None:
        return self.papers[paper]["title"] if paper else None

    def label(self, node: str) -> str:
        if node in self.methods:
            return self.methods[node].label
        if node in self.papers:
            return self.title(node) or short(node)
        return str(self.benchmarks[node]["benchmark"])

    def introduced(self) -> dict[str, str]:
        """For each origin paper, the names of its methods, the most evaluated first."""
        uses = Counter(evaluation.method for evaluation in self.evaluations)
        labels = defaultdict(list)
        for iri in sorted(self.methods, key=lambda iri: (-uses[iri], self.label(iri))):
            if origin := self.methods[iri].origin:
                labels[origin].append(self.label(iri))
        return {paper: ", ".join(names) for paper, names in labels.items()}

    def notes(self) -> list[str]:
        if not self.evaluations:
            return ["There are no results here to analyse."]
        unknown = sum(not self.methods[e.method].origin for e in self.evaluations)
        if self.join_names or unknown * 2 <= len(self.evaluations):
            return []
        share = f"{unknown / len(self.evaluations):.0%} of its evaluations"
        remedy = "--join-names joins those by name."
        remedy = "Without --recorded, inferred origins count too." if self.recorded else remedy
        return [f"This graph is sparse: {share} are of methods with no origin. {remedy}"]

    def find(self, name: str) -> list[str]:
        """The nodes that a name means: every method that bears it, else a paper or a benchmark."""
        key, iri = name_key(name), unshort(name.strip(), "paper")
        bearers = [row["method_iri"] for row in self.graph.ask("methods-named", method=name)]
        methods = {self.stands_for[node][0] for node in self.stands_for.keys() & {*bearers, iri}}
        if found := sorted((methods | {iri}) & self.methods.keys()):
            return found
        if (link := paper_iri(iri)) and not methods:
            about = self.graph.ask("describe", node=link)
            same = [row["value"] for row in about if row["property"].endswith("#representative")]
            if found := sorted({link, *same} & self.papers.keys()):
                return found
        if found := papers_called(self.papers.values(), key):
            return found
        try:
            if not methods and (board := benchmark_named(self.graph, name)) in self.benchmarks:
                return [board]
        except NotFoundError:
            near = did_you_mean(self.graph, name)
            raise NotFoundError(f'No method, paper or benchmark is named "{name}".{near}') from None
        raise QueryError(f'"{name}" has no results in the part of the graph that was asked for.')
