"""What holds for every .rq file, and the binding of parameters."""

import pytest
from pyoxigraph import Store
from rdflib.plugins.sparql import prepareQuery

from kg import KgError, templates
from kg.identity import benchmark_iri
from tests.helpers import pick, table
from tests.world import PARAMETERS


@pytest.mark.parametrize("name", templates.names())
def test_a_template_is_valid_as_it_stands(name):
    template = templates.bundled(name)
    columns = [variable.value for variable in Store().query(template.text).variables]
    prepareQuery(template.text)
    assert template.header["summary"] and not [c for c in columns if c.startswith("_")]
    assert set(template.header.get("table", [])) <= set(columns)
    assert not [
        (a, b)
        for a in template.parameters
        for b in template.parameters
        if a != b and b.startswith(a)
    ]


def test_templates_are_short():
    def length(name):
        lines = templates.bundled(name).text.splitlines()
        return sum(bool(line) and not line.startswith(("#", "PREFIX")) for line in lines)

    lengths = sorted(map(length, templates.names()))
    assert lengths[-1] <= 60 and lengths[len(lengths) // 2] < 25


@pytest.mark.parametrize("name", templates.names())
def test_grlc_rewrites_a_template_to_the_same_question(world, name, tmp_path, monkeypatch):
    # It writes a log where it is imported.
    monkeypatch.chdir(tmp_path)
    from grlc import gquery

    template = templates.bundled(name)
    ours = PARAMETERS | {"benchmark": benchmark_iri("QA", "Quiz")}
    header = gquery.get_yaml_decorators(template.text)
    theirs = gquery.get_parameters(header["query"], None, header)
    assert theirs.keys() == template.parameters.keys()
    for wanted in (theirs, [key for key in theirs if theirs[key]["required"]]):
        given = {key: str(ours[key]) for key in wanted}
        rewritten = gquery.rewrite_query(header["query"], theirs, given)
        rows, expected = world.sparql(rewritten), world._graph().ask(name, **given)
        assert sorted(map(str, rows)) == sorted(map(str, expected))


@pytest.mark.parametrize("name", ['a" } #', "b\\u0022", "?_method", "<c>", "STRAẞE", "d\\"])
def test_a_name_stays_text_in_a_query(build, name):
    kg = build({"t.csv": table("Other,1", '"{}",2'.format(name.replace('"', '""')))})
    assert pick(kg.query("provenance", method=name), "method value") == [(name, 2)]


def test_a_users_own_template(sample, tmp_path):
    (path := tmp_path / "mine.rq").write_text(
        "#+ defaults:\n#+   - least: 99\n"
        "SELECT ?name ('?_least_integer' AS ?text) {\n"
        "  ?r kg:method/rdfs:label ?name ; kg:score/kg:value ?v FILTER (?v >= ?_least_integer) } ORDER BY ?name"
    )
    assert pick(sample.query(path), "name text") == [
        ("FT", "?_least_integer"),
        ("Retrain", "?_least_integer"),
    ]
    assert len(sample.query(path, least=98)) == 5


@pytest.mark.parametrize(
    ("name", "parameters", "cause"),
    [
        ("provenance", {}, 'needs the parameter "method"'),
        ("provenance", {"method": "x", "name": "y"}, 'no parameter "name"'),
        ("describe", {"node": "a> b"}, "must be an IRI"),
        ("view-standings", {"over": "1 }"}, "must be an integer"),
        ("absent", {}, "No template is named"),
    ],
)
def test_wrong_parameters(sample, name, parameters, cause):
    with pytest.raises(KgError, match=cause):
        sample.query(name, **parameters)
