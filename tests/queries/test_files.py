"""What holds for every .rq file, and the binding of parameters."""

import pytest
from pyoxigraph import Store
from rdflib.plugins.sparql import prepareQuery

from kg import KgError, templates
from scripts.sync_templates import synced
from tests.helpers import pick, table


@pytest.mark.parametrize("name", templates.names())
def test_a_template_is_valid_as_it_stands_and_follows_grlc(name):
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
    assert synced(template.text) == template.text, "run scripts/sync_templates.py"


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
