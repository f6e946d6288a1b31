import gzip
import os
import subprocess
import sys

import pytest
import rdflib
from rdflib import DCTERMS, RDF, VOID, Literal, Namespace

from kg import KgError, KnowledgeGraph
from kg.export import lines
from tests import world as the_world
from tests.helpers import KG as COMMAND
from tests.helpers import archive, exported, needs, table, write

KG = Namespace("https://w3id.org/sotakg/ontology#")


def parsed(kg, **options):
    return rdflib.Graph().parse(data=exported(kg, **options), format="turtle")


@pytest.mark.parametrize(
    ("name", "syntax"),
    [
        ("g.ttl", "turtle"),
        ("g.nt", "nt"),
        ("g.jsonld", "json-ld"),
        ("g.rdf", "xml"),
        ("g.nt.gz", "nt"),
    ],
)
def test_every_format_parses_to_the_same_graph(world, tmp_path, name, syntax):
    options = {"ontology": True, "void": True, "implied": True}
    for given, expected in (({}, world.to_rdflib()), (options, parsed(world, **options))):
        world.export(path := tmp_path / name, **given)
        data = gzip.decompress(path.read_bytes()) if name.endswith(".gz") else path.read_bytes()
        assert set(rdflib.Graph().parse(data=data, format=syntax)) == set(expected)
    assert len(world.to_rdflib()) == world.stats()[0]["triples"]


def test_turtle_is_grouped_keeps_digits_and_holds_no_path(world, world_store):
    text = exported(world).decode()
    subjects = [line.split()[0] for line in text.splitlines() if line[0] not in "@\t"]
    assert len(subjects) == len(set(subjects)) and "@prefix kg:" in text
    assert '"70.123456789"^^xsd:double' in text and str(world_store.parent) not in text


def test_the_same_sources_give_the_same_bytes_in_any_order_place_or_process(
    world, tmp_path, monkeypatch
):
    for path in reversed(write(tmp_path / "in", the_world.FILES)):
        KnowledgeGraph(tmp_path / "kg-store").build(path)
    monkeypatch.setattr(lines, "RUN", 50)
    assert subprocess.check_output([*COMMAND, "export"], cwd=tmp_path) == exported(world)


def test_a_slice_holds_its_results_and_all_that_they_name(world):
    graph = parsed(world, benchmark="books")
    assert (
        len(set(graph.subjects(RDF.type, KG.Result))),
        len(set(graph.subjects(RDF.type, KG.Benchmark))),
    ) == (3, 1)
    minted = {
        node for node in graph.objects() if str(node).startswith("https://w3id.org/sotakg/id/")
    }
    assert minted <= set(graph.subjects())
    assert len(set(graph.subjects(RDF.type, KG.Correction))) == 5
    assert len(set(parsed(world, task="language").subjects(RDF.type, KG.Result))) == 11


@pytest.mark.parametrize(
    ("node", "results"),
    [
        ('a kg:Dataset ; rdfs:label "Trivia"', 3),
        ('a kg:KnownDataset ; rdfs:label "Trivia"', 3),
        ('a kg:Task ; rdfs:label "Unlearning"', 3),
    ],
)
def test_a_slice_is_named_by_the_iri_of_whatever_holds_results(world, node, results):
    (row,) = world.sparql(f"SELECT ?iri {{ ?iri {node} }}")
    assert len(set(parsed(world, benchmark=row["iri"]).subjects(RDF.type, KG.Result))) == results


def test_a_slice_that_would_be_empty_is_an_error(world):
    with pytest.raises(KgError, match="is a paper, and no benchmark"):
        exported(world, benchmark="https://arxiv.org/abs/2001.00001")
    with pytest.raises(KgError, match='Nothing on "books" is of the task "QA"'):
        exported(world, benchmark="books", task="QA")


def test_a_base_renames_nodes_but_not_text(build):
    name = "<https://w3id.org/sotakg/id/x>"
    graph = parsed(build({"t.csv": table(f"{name},1")}), base="https://example.org/kg")
    assert all(str(node).startswith("https://example.org/kg/") for node in graph.subjects())
    assert Literal(name) in set(graph.objects())


def test_the_description_has_true_counts_sources_and_licences(world):
    graph = parsed(world, void=True)
    dataset = graph.value(None, RDF.type, VOID.Dataset)
    assert graph.value(dataset, VOID.triples).value == len(world.to_rdflib())
    assert graph.value(graph.value(None, VOID["class"], KG.Result), VOID.entities).value == 15
    assert len(list(graph.objects(dataset, DCTERMS.source))) == 7
    ((part, licence),) = graph.subject_objects(DCTERMS.license)
    assert str(licence) == "https://creativecommons.org/licenses/by-sa/4.0/"
    assert (dataset, VOID.subset, part) in graph
    assert (
        sorted(
            str(graph.value(source, KG.licence)) for source in graph.objects(part, DCTERMS.source)
        )
        == ["CC-BY-SA-4.0"] * 2
    )


def test_a_uri_space_holds_all_the_entities_that_it_counts(sample):
    graph = parsed(sample, void=True)
    ((part, space),) = graph.subject_objects(VOID.uriSpace)
    typed = set(sample.to_rdflib().subjects(RDF.type))
    inside = [node for node in typed if node.startswith(space)]
    assert graph.value(part, VOID.entities).value == len(inside) == len(typed) - 18


def test_a_licence_that_every_source_bears_is_that_of_the_whole(build):
    graph = parsed(build({"a.json": archive((("T", "D"), "A", None, None))}), void=True)
    assert [*graph.subjects(DCTERMS.license)] == [*graph.subjects(RDF.type, VOID.Dataset)]


def test_a_killed_export_leaves_nothing(tmp_path):
    needs(hasattr(os, "O_TMPFILE"), "Linux's files with no name")
    code = f"""import os, kg.atomic
with kg.atomic.replacing({str(tmp_path / "g.ttl")!r}) as stream:
    stream.write(b"half"), stream.flush(), os.kill(os.getpid(), 9)"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == -9
    assert os.listdir(tmp_path) == []


def test_implied_triples_answer_a_query_in_other_peoples_terms(sample):
    query = """PREFIX mls: <http://www.w3.org/ns/mls#> PREFIX prov: <http://www.w3.org/ns/prov#>
    PREFIX schema: <https://schema.org/> SELECT * {
      ?score a mls:ModelEvaluation ; mls:hasValue ?value ; mls:specifiedBy [ a mls:EvaluationMeasure ] .
      ?row schema:hasPart ?score ; schema:about ?method ; prov:wasDerivedFrom ?paper .
      ?paper a schema:ScholarlyArticle . ?method a mls:Algorithm }"""
    assert [len(parsed(sample, implied=implied).query(query)) for implied in (False, True)] == [
        0,
        29,
    ]


def test_a_failed_export_leaves_the_old_file(build, tmp_path):
    (target,) = write(tmp_path / "out", {"g.rdf": "old"})
    with pytest.raises(KgError, match="control character"):
        build({"t.csv": table("A\x01,1")}).export(target)
    assert (os.listdir(target.parent), target.read_text()) == (["g.rdf"], "old")
