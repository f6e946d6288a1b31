import json

import pytest

from kg import KgError
from tests.helpers import mock_server


def test_all_four_forms_with_the_usual_prefixes(sample):
    task = "https://w3id.org/sotakg/id/task/machine-unlearning-"
    assert sample.sparql("SELECT (COUNT(*) AS ?n) { ?s a kg:Score }") == [{"n": 29}]
    assert sample.sparql("ASK { ?s rdfs:label 'NPO' }") == [{"ask": True}]
    (row,) = sample.sparql("CONSTRUCT { ?t skos:note ?l } { ?t a kg:Task ; rdfs:label ?l }")
    assert row["subject"].startswith(task) and row["object"] == "Machine Unlearning"
    assert len(sample.sparql(f"DESCRIBE <{row['subject']}>")) == 3


def test_a_syntax_error_shows_where_it_is(sample):
    with pytest.raises(KgError, match=r"line 2, column \d+.*\n  SELECT \* \{\n  \?s \?p \}\n +\^"):
        sample.sparql("SELECT * {\n?s ?p }")
    with pytest.raises(KgError, match='prefix "foo:" is not declared'):
        sample.sparql("SELECT * { ?s foo:p ?o }")


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("PREFIX a: <urn:a> DELETE WHERE { ?s ?p ?o }", "read-only"),
        ("ASK " + "{" * 5000 + "}" * 5000, "nested deeper"),
        ("ASK {} #" + "x" * 100_000, "longer than the limit"),
        ("SELECT (" + "1+" * 40_000 + "1 AS ?x) {}", "terms and signs"),
        ("ASK { " + "{} UNION " * 10_000 + "{} }", "terms and signs"),
    ],
    ids=["update", "deep", "long", "sum", "union"],
)
def test_refusals(sample, query, cause):
    with pytest.raises(KgError, match=cause):
        sample.sparql(query)


def test_service_needs_a_flag_however_it_is_spelled(sample):
    answer = json.dumps(
        {
            "head": {"vars": ["x"]},
            "results": {"bindings": [{"x": {"type": "literal", "value": "y"}}]},
        }
    )
    with mock_server(
        lambda _: (200, {"Content-Type": "application/sparql-results+json"}, answer)
    ) as (url, seen):
        queries = [
            f"SELECT ?x {{ SERVICE <{url}> {{ ?x ?p ?o }} }}",
            f"PREFIX x: <{url}/> SELECT ?x {{ sErViCex:s{{ ?x ?p ?o }} }}",
            f"ASK {{ FILTER (1<2) SERVICE SILENT <{url}> {{}} }}",
        ]
        for query in queries:
            with pytest.raises(KgError, match="SERVICE is refused"):
                sample.sparql(query)
        assert seen == []
        assert sample.sparql(queries[0], allow_service=True) == [{"x": "y"}]


def test_the_word_service_is_fine_elsewhere(sample):
    assert sample.sparql("SELECT ?service { BIND ('SERVICE <x>' AS ?service) } # service") == [
        {"service": "SERVICE <x>"}
    ]


def test_a_long_list_of_values_is_no_long_chain(sample):
    values = " ".join(map(str, range(10_000)))
    assert sample.sparql(f"SELECT (SUM(?x) AS ?n) {{ VALUES ?x {{ {values} }} }}") == [
        {"n": 49_995_000}
    ]


@pytest.mark.parametrize(
    ("query", "line", "cause"),
    [
        ("SELCT * { ?s ?p ?o }", 1, '"SELCT" is no keyword; did you mean SELECT?'),
        ("SELECT * { ?s ?p ?o\nFILTR (?o) }", 2, '"FILTR" is no keyword; did you mean FILTER?'),
        ("SELECT * { ?s ?p ?o }\nLIMT 1", 2, '"LIMT" is no keyword; did you mean LIMIT?'),
        ("SELECT * { ?s ?p ?o FILTER (?o > 1 }", 1, 'a ")" is missing'),
        ("SELECT * {\n?s ?p ?o", 2, 'a "}" is missing'),
        ("SELECT * { ?s ?p ?o\n?s ?q ?z }", 2, 'look for a missing "." or ";" before this place'),
    ],
)
def test_a_common_typo_gets_a_true_message(sample, query, line, cause):
    with pytest.raises(KgError) as raised:
        sample.sparql(query)
    message = str(raised.value).splitlines()[0]
    assert f"at line {line}," in message and message.endswith(cause)


def test_an_empty_answer_names_a_term_that_does_not_exist(sample):
    rows = sample.sparql("SELECT * { ?result kg:methd ?method }")
    assert (rows, rows.notes) == ([], ["There is no term kg:methd. Did you mean kg:method?"])


@pytest.mark.parametrize(
    "marked",
    [
        "SELECT * { ?s ?p ▶}",
        "SELECT * {\r\n?s ?p ?o\r\n▶?s ?q ?z }",
        "SELECT ?s WHERE {\n ?s a kg:Score . # it's (a\n FILTER(?s > ▶)\n}\nLIMIT 3",
        "SELECT ▶?s (COUNT(?o) AS ?n) WHERE {\n ?s ?p ?o\n}\nLIMIT 3",
        "SELECT ?s (COUNT(?o) AS ?n) ▶?p { ?s ?p ?o } GROUP BY ?s",
        "SELECT * { ?s rdfs:label '''é ;\né'''@fr ▶?x }",
        'SELECT ?s WHERE { ?s ?p ▶"abc }',
        "SELECT * { ?s ?p ?o } ORDER ▶?s LIMIT 10",
        "SELECT ?s▶, ?p WHERE { ?s ?p ?o }",
        "SELECT ▶COUNT(?s) { ?s ?p ?o }",
        "SELECT * { ?s ?p ?o } LIMIT 5 ▶ORDER BY ?s",
        "SELECT * { ?s ▶foo:p ?o }",
        "SELECT * { ?s ?p ?o▶\n\n",
        "SELECT ?service { ?service ?p ▶}\nLIMIT 1",
    ],
)
def test_the_line_and_column_are_those_of_the_mistake(sample, marked):
    lines = marked.partition("▶")[0].split("\n")
    with pytest.raises(KgError, match=f"at line {len(lines)}, column {len(lines[-1]) + 1}:"):
        sample.sparql(marked.replace("▶", ""))


def test_a_mistake_in_a_template_is_shown_without_the_values_put_in(sample, tmp_path):
    (path := tmp_path / "mine.rq").write_text("SELECT * { ?s rdfs:label ?_name ?extra }")
    with pytest.raises(KgError, match=r"line 1, column 33: .*\n.*\?_name \?extra"):
        sample.query(path, name="a name that is much longer than its variable")
