"""Checking the graph against the SHACL shapes."""

import shifty
from pyoxigraph import DefaultGraph, RdfFormat, Store
from rdflib import SH

from kg.export import ontology
from kg.rows import Rows

_COLUMNS = {
    "focus": SH.focusNode,
    "path": SH.resultPath,
    "value": SH.value,
    "constraint": SH.sourceConstraintComponent,
    "message": SH.resultMessage,
}


def violations(engine: Store) -> Rows:
    data = engine.dump(format=RdfFormat.N_TRIPLES, from_graph=DefaultGraph()) or b""
    _, report, _ = shifty.validate(
        data,
        ontology.document("shapes.ttl"),
        graph_mode="data",
        infer=False,
        on_unsupported="error",
    )
    rows = []
    for result in report.objects(None, SH.result):
        terms = {column: report.value(result, term) for column, term in _COLUMNS.items()}
        # A path of several steps is a blank node, whose name means nothing.
        rows.append(
            {k: None if v is None or v.n3().startswith("_:") else str(v) for k, v in terms.items()}
        )
    return Rows(_COLUMNS, sorted(rows, key=str))
