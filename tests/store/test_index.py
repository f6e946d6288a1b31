import os
import random
import re
import shutil
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from kg import KgError, KnowledgeGraph
from kg.answers.search.models import variants_of
from kg.graph import Graph
from kg.store import transaction
from kg.store.index import FILE, answers, writing
from kg.store.index.patterns import Patterns
from tests import family, papers, world
from tests.helpers import pick, table, write
from tests.store.test_invariants import SLOTS, name_of, random_source

# For each parameter that is a key, the triples whose objects are its values.
TERMS = "answersTo ranking lineageKey spellingKey groupKey modelKey measureKey datasetName"
KEYS = f"?s {'|'.join(f'kg:{term}' for term in TERMS.split())} ?key"


@pytest.fixture
def eager(monkeypatch):
    """Keep answers from two rows on, so that small graphs have both kept ones and others."""
    for indexed in writing.indexed():
        monkeypatch.setattr(
            indexed, "least", {name: 1 + (count > 3) for name, count in indexed.least.items()}
        )


@pytest.fixture
def long(build):
    return build({"t.csv": table(*(f"Model{n},{n}" for n in range(300)))})


def index_of(kg):
    return f"{kg._snapshot()._path}/{FILE}"


def content(path):
    with closing(sqlite3.connect(path)) as index:
        index.execute("CREATE VIRTUAL TABLE temp.held USING fts5vocab(main, found, instance)")
        terms = "SELECT term, iri, label FROM held LEFT JOIN thing ON id = doc"
        queries = ("SELECT * FROM answer", "SELECT kind, label, iri, results FROM thing", terms)
        return [sorted(index.execute(query), key=repr) for query in queries]


def compared(kg):
    """Hold every kept answer against the engine's, and give the names of their templates."""
    graph, found = kg._snapshot(), []
    keys = pick(kg.sparql(f"SELECT DISTINCT ?key {{ {KEYS} }}"), "key")
    for indexed in writing.indexed():
        template = indexed.template
        is_an_iri = indexed.key and template.parameters[indexed.key].type == "iri"
        fitting = (key for key in keys if key.startswith("https://") or not is_an_iri)
        for given in ({indexed.key: key} for key in fitting) if indexed.key else [{}]:
            if (kept := answers.kept(graph._index, template, template.bind(given))) is not None:
                asked = Graph.ask(graph, template.name, **given)
                assert (repr(kept), kept.columns) == (repr(asked), asked.columns)
                found.append(template.name)
    assert len(found) == graph._index.execute("SELECT count(template) FROM answer").fetchone()[0]
    return set(found)


def test_each_kept_answer_is_its_templates(eager, build):
    rows = ("Otter & 70.5", "w/o dropout & 68.5", "w/o warm-up & 66.5")
    ablation = papers.paper(papers.table("Ablation on MMLU.", "Model & Accuracy", *rows), "Otters")
    more = {"more.csv": table("Alpha,1", "alpha,2", "ALPHA,3"), "2301.00009.tex": ablation}
    kg = build(world.FILES | family.FILES | more)
    assert compared(kg) == {indexed.template.name for indexed in writing.indexed()}


@pytest.mark.parametrize("seed", range(int(os.environ.get("HISTORIES", 4))))
def test_any_history_leaves_the_index_of_a_fresh_build(seed, eager, kg, tmp_path, monkeypatch):
    monkeypatch.setattr(transaction, "_WASTE_ALLOWED", 10**9)
    # With an odd seed, amendments are made and worked in by turns. With an even one, there is none.
    monkeypatch.setattr(answers, "_BYTES_FOR_A_CHANGE", 10 if seed % 2 else 10**9)
    chance, present = random.Random(seed), set()
    for _ in range(8):
        if len(present) > 1 and chance.random() < 0.15:
            kg.remove(gone := chance.choice(sorted(present)))
            present.remove(gone)
        else:
            slots = chance.sample(range(SLOTS), chance.randint(1, 5))
            files = {name_of(slot): random_source(chance, slot) for slot in slots}
            kg.build(paths := write(tmp_path / "in", files))
            present.update(paths)
        shutil.rmtree(copy := tmp_path / "copy", ignore_errors=True)
        shutil.copytree(kg._snapshot()._path, copy, ignore=shutil.ignore_patterns(FILE))
        writing.write(str(copy), None, None)
        ours, fresh = content(index_of(kg)), content(copy / FILE)
        assert ours[seed % 2 :] == fresh[seed % 2 :]
    assert compared(kg)
    graph = kg._snapshot()
    for name in {*pick(kg.query("names"), "label")}:
        assert variants_of(graph, name) == graph.ask("variants", method=name)


def test_a_change_asks_only_about_the_rows_that_it_affects(long, build, monkeypatch):
    asked, rows = [], writing._rows

    def counted(engine, queries):
        return (asked.append(row) or row for row in rows(engine, queries))

    monkeypatch.setattr(writing, "_rows", counted)
    ranked = build({"u.csv": table("Newest,1000")}).leaderboard("D")
    assert pick(ranked, "value") == [1000, *range(299, -1, -1)]
    assert [row["method"] for row in asked if "score_iri" in row] == ["Newest"]
    assert len(asked) < 10


def test_small_changes_amend_a_long_answer_until_they_add_up(long, build):
    def amendments(kg):
        return sum(template is None for _, template, _ in content(index_of(kg))[0])

    build({"u.csv": table("Newest,1000", "Middling,150.5")})
    kg = build({"u.csv": table("Newest,-1"), "v.csv": table("Other,2.5")})
    assert pick(kg.leaderboard("D"), "value") == [*range(299, 2, -1), 2.5, 2, 1, 0, -1]
    assert amendments(kg) == 1
    assert "ranked" in compared(kg)
    kg = build({"w.csv": table(*(f"Later{n},{n}" for n in range(300, 400)))})
    assert pick(kg.leaderboard("D"), "value") == [*range(399, 2, -1), 2.5, 2, 1, 0, -1]
    assert amendments(kg) == 0


def test_a_long_ranking_and_a_search_run_no_query_of_their_size(long, monkeypatch):
    graph, sizes = long._snapshot(), []
    run = graph.run
    monkeypatch.setattr(graph, "run", lambda query: sizes.append(len(run(query))) or run(query))
    assert len(long.leaderboard("D")) == 300
    assert pick(long.search("modle7"), "label")[0] == "Model7"
    assert max(sizes) < 50


def test_kept_and_other_names_come_in_the_order_asked(eager, build):
    graph = build(
        {
            "t.csv": table(
                *(f"{row},{world.P1}" for row in ("A,1", "B,2", "B,3", "C,4")),
                columns="method,value,paper",
            )
        }
    )._snapshot()
    assert graph._kept("provenance", {"method": "b"})
    for order, values in (("cba", [4, 3, 2, 1]), ("bac", [3, 2, 1, 4]), ("bb", [3, 2, 3, 2])):
        rows = graph.ask_about_each("provenance", order)
        assert pick(rows, "value") == values
        assert rows.columns == list(rows[0]) == list(rows[-1])


def test_values_keep_their_types():
    cells = [1, 1.0, True, "1", None, 0.0, -0.0, "\ud7ff\0"]
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute(answers.SCHEMA)
        rows = [{"place": at, "x": cell, answers.PART: "a"} for at, cell in enumerate(cells)]
        template = SimpleNamespace(name="t", order=[("place", False)])
        answers.amend(index, template, "query", set(), rows)
        assert repr(pick(answers.kept(index, template, "# Why.\nquery"), "x")) == repr(cells)


def test_a_pattern_that_cannot_be_followed_is_refused():
    for pattern in ("?a kg:b* ?c", "?a ^kg:b ?c", "?a kg:b|kg:c ?d", "?a kg:b ?c, ?d"):
        with pytest.raises(ValueError, match="only plain patterns"):
            Patterns(f"SELECT * WHERE {{ {pattern} }}", "?a")
    with pytest.raises(ValueError, match=r"No pattern leads from \?a to \?c"):
        Patterns("SELECT * WHERE { ?a kg:b ?x . ?c kg:b ?y FILTER (?x = ?y) }", "?a")


def test_a_removed_source_leaves_no_text(build, tmp_path):
    rows = (f"Zyzzyva{n},{n}" for n in range(300))
    kg = build({"t.csv": table("Kept,1"), "u.csv": table(*rows)})
    build({"u.csv": table("Quokka,2")}).remove(tmp_path / "in/u.csv")
    with open(index_of(kg), "rb") as stream:
        assert not re.search(rb"(?i)yzzyva|uokka", stream.read())
    assert compared(kg) == {"datasets", "sources"}


def test_a_damaged_index_is_made_again(long, tmp_path):
    with open(path := index_of(long), "r+b") as stream:
        stream.write(bytes(os.path.getsize(path)))
    assert len(KnowledgeGraph(tmp_path / "store").leaderboard("D")) == 300
    held = KnowledgeGraph(tmp_path / "store")._snapshot()
    with open(path := f"{held._path}/{FILE}", "r+b") as stream:
        stream.write(bytes(os.path.getsize(path)))
    with pytest.raises(KgError, match="is damaged"):
        held.ask("datasets")


def test_a_store_that_is_copied_over_another_gives_its_own_answers(long, tmp_path):
    assert long.leaderboard("D")[0]["value"] == 299
    rows = (f"Model{n},{n + 1000}" for n in range(300))
    KnowledgeGraph(tmp_path / "other").build(write(tmp_path, {"t.csv": table(*rows)}))
    shutil.copytree(tmp_path / "other", tmp_path / "store", dirs_exist_ok=True)
    for kg in (KnowledgeGraph(tmp_path / "store"), long):
        assert kg.leaderboard("D")[0]["value"] == 1299
