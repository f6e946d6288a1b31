import pytest
import rdflib
import requests
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from SPARQLWrapper import JSON, POST, POSTDIRECTLY, URLENCODED, SPARQLWrapper

from kg import templates
from tests.helpers import mock_server, pick, table
from tests.servers import kg_serve
from tests.world import PARAMETERS

COUNT = "SELECT (COUNT(*) AS ?n) { ?s a kg:Score }"
GRAPH = "CONSTRUCT WHERE { ?s kg:value ?v }"
CROSS = "{ ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l . ?m ?n ?o }"


def ask(url, query, **headers):
    return requests.get(f"{url}/sparql", {"query": query}, headers=headers)


def count(url):
    return int(ask(url, COUNT).json()["results"]["bindings"][0]["n"]["value"])


@pytest.mark.parametrize("method", ["GET", "POST", "POST_FORM"])
def test_rdflib_as_a_client(served, method):
    graph = rdflib.Graph(SPARQLStore(f"{served}/sparql", method=method, context_aware=False))
    assert [row.n.value for row in graph.query(COUNT)] == [18]
    assert (graph.query("ASK { ?s ?p 'Größe' }").askAnswer, len(graph.query(GRAPH))) == (True, 17)


@pytest.mark.parametrize("how", [URLENCODED, POSTDIRECTLY])
def test_sparqlwrapper_as_a_client(served, how):
    client = SPARQLWrapper(f"{served}/sparql", returnFormat=JSON)
    client.setMethod(POST)
    client.setRequestMethod(how)
    client.setQuery(COUNT)
    assert client.queryAndConvert()["results"]["bindings"][0]["n"]["value"] == "18"


@pytest.mark.parametrize(
    ("query", "accept", "media_type", "start"),
    [
        (COUNT, "*/*", "application/sparql-results+json", '{"head"'),
        (
            COUNT,
            "text/csv;q=0.5, application/sparql-results+xml",
            "application/sparql-results+xml",
            "<?xml",
        ),
        (COUNT, "text/csv", "text/csv", "n\r\n18\r\n"),
        (COUNT, "text/*, text/csv;q=0", "text/tab-separated-values", "?n\n18\n"),
        (GRAPH, "*/*", "text/turtle", "@prefix"),
        (GRAPH, "application/n-triples", "application/n-triples", "<https://"),
        (GRAPH, "application/ld+json", "application/ld+json", ""),
    ],
)
def test_content_negotiation(served, query, accept, media_type, start):
    response = ask(served, query, Accept=accept)
    assert response.headers["Content-Type"].partition(";")[
        0
    ] == media_type and response.text.startswith(start)


def test_the_service_description(served):
    graph = rdflib.Graph().parse(f"{served}/sparql")
    endpoint = rdflib.URIRef("http://www.w3.org/ns/sparql-service-description#endpoint")
    assert [str(url) for url in graph.objects(None, endpoint)] == [f"{served}/sparql"]


UPDATE = "DELETE WHERE { ?s ?p ?o }"
DIRECT = {"Content-Type": "application/sparql-query"}


@pytest.mark.parametrize(
    ("method", "request_parts", "status", "cause"),
    [
        ("GET", {"params": {"query": "SELECT"}}, 400, "syntax error at line 1"),
        ("GET", {"params": {"query": [COUNT, COUNT]}}, 400, "exactly one"),
        ("GET", {"params": {"query": UPDATE}}, 400, "read-only"),
        ("GET", {"params": {"query": COUNT}, "headers": {"Accept": "image/png"}}, 406, "text/csv"),
        ("GET", {"params": {"query": COUNT}, "headers": {"Host": "example.org"}}, 403, "localhost"),
        ("POST", {"data": {"update": UPDATE}}, 403, "read-only"),
        (
            "POST",
            {"data": UPDATE, "headers": {"Content-Type": "application/sparql-update"}},
            403,
            "read-only",
        ),
        ("POST", {"data": COUNT, "headers": {"Content-Type": "text/plain"}}, 415, "POST takes"),
        ("POST", {"data": b"\xff", "headers": DIRECT}, 400, "UTF-8"),
        ("POST", {"data": " " * 500_000, "headers": DIRECT}, 413, "limit"),
        ("PUT", {"data": COUNT}, 405, "Not Allowed"),
    ],
)
def test_a_bad_request_gets_its_status_and_cause(served, method, request_parts, status, cause):
    response = requests.request(method, f"{served}/sparql", **request_parts)
    assert response.status_code == status and cause in response.text


def test_service_is_refused_but_the_word_is_not(served):
    with mock_server(lambda _: (500, {}, "")) as (url, seen):
        assert (ask(served, f"ASK {{ SERVICE <{url}> {{}} }}").status_code, seen) == (400, [])
    assert ask(served, "ASK { FILTER ('SERVICE' != 'INSERT') }").json()["boolean"]


def test_a_named_dataset_is_honoured(served):
    response = requests.get(
        f"{served}/sparql", {"query": "ASK { ?s ?p ?o }", "default-graph-uri": "urn:other"}
    )
    assert response.json()["boolean"] is False


def test_a_large_answer_is_refused_not_cut(served):
    response = ask(served, f"SELECT * {CROSS}")
    assert response.status_code == 422 and "limit of 64 MiB" in response.text


@pytest.mark.parametrize(
    ("flags", "query", "cause"),
    [
        (["--timeout", "1"], f"SELECT (COUNT(*) AS ?z) {CROSS}", "time limit of 1 s"),
        (
            ["--memory", "400", "--timeout", "120"],
            f"SELECT * {CROSS} ORDER BY ?a",
            "memory limit of 400 MiB",
        ),
    ],
    ids=["time", "memory"],
)
def test_a_runaway_query_is_ended_and_the_server_stays_well(world_store, flags, query, cause):
    with kg_serve(world_store, *flags) as url:
        response = ask(url, query)
        assert response.status_code == 503 and cause in response.text
        assert count(url) == 18


def test_cors_is_opt_in(served, world_store):
    origin = "https://lab.example"
    assert "Access-Control-Allow-Origin" not in ask(served, COUNT, Origin=origin).headers
    with kg_serve(world_store, "--cors", origin) as url:
        assert ask(url, COUNT, Origin=origin).headers["Access-Control-Allow-Origin"] == origin


def test_it_answers_during_a_build_and_from_the_new_graph(build, tmp_path):
    build({"a.csv": table("A,1")})
    with kg_serve(tmp_path / "store") as url:
        during = []
        build({"b.csv": table("B,1")}, progress=lambda *_: during.append(count(url)))
        assert (set(during), count(url)) == ({1}, 2)


def test_every_template_is_a_route(served, world):
    for name in pick(requests.get(f"{served}/api").json(), "name"):
        given = {key: PARAMETERS[key] for key in templates.bundled(name).parameters}
        assert requests.get(f"{served}/api/{name}", given).json() == world.query(name, **given)
    assert [
        requests.get(f"{served}/api/{path}").status_code for path in ("provenance", "x.rq")
    ] == [400, 404]


def test_every_node_has_a_page_and_turtle(served, world):
    graph = world.to_rdflib()
    for node in set(graph.subjects()):
        responses = [
            requests.get(f"{served}/node", {"iri": node}, headers={"Accept": accept})
            for accept in ("text/html", "text/turtle")
        ]
        assert [response.status_code for response in responses] == [200, 200], node
        assert set(rdflib.Graph().parse(data=responses[1].text)) == set(
            graph.triples((node, None, None))
        )
    assert requests.get(f"{served}/id/method/absent").status_code == 404
