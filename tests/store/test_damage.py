import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from kg import KgError, KnowledgeGraph
from kg.store import seal
from tests.helpers import exported, pick, table, write
from tests.store.releases import as_another_release


def values(kg):
    return pick(kg.provenance("A"), "value")


def alter_the_kept_copy(store):
    with closing(sqlite3.connect(store / "ledger.sqlite")) as ledger, ledger:
        ledger.execute("UPDATE file SET content = replace(content, '77.2', '97.2')")


def overwrite(path, at, length=4096):
    """As a failing disk would, with no change to the file's time."""
    before = path.stat()
    with open(path, "r+b") as stream:
        stream.seek(at)
        stream.write(bytes(length))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_a_file_that_is_edited_in_a_copy_of_its_project_replaces_its_old_self(tmp_path):
    KnowledgeGraph(tmp_path / "a/store").build(write(tmp_path / "a", {"t.csv": table("A,1")}))
    shutil.copytree(tmp_path / "a", tmp_path / "b")
    copy = KnowledgeGraph(tmp_path / "b/store")
    report = copy.build(write(tmp_path / "b", {"t.csv": table("A,2")}))
    assert (report.added, report.replaced, values(copy)) == (0, 1, [2])


def test_an_altered_copy_of_a_source_is_not_believed(build, tmp_path):
    build({"t.csv": table("A,77.2"), "u.csv": table("A,5")})
    alter_the_kept_copy(tmp_path / "store")
    shutil.rmtree(tmp_path / "store/graphs")
    kg = KnowledgeGraph(tmp_path / "store")
    assert values(kg) == [5]
    assert "t.csv no longer reads" in kg.sources().notes[0]
    kg.build(tmp_path / "in/t.csv")
    assert (values(kg), kg.sources().notes) == ([77.2, 5], [])


def test_validate_names_an_altered_copy_and_the_good_file_repairs_it(build, tmp_path):
    kg = build({"t.csv": table("A,77.2")})
    alter_the_kept_copy(tmp_path / "store")
    with pytest.raises(KgError, match=r"is damaged: .*t\.csv\. Build each"):
        kg.validate()
    (warning,) = kg.build(tmp_path / "in/t.csv").warnings
    assert warning.endswith("t.csv: repaired the store's damaged copy of it")
    assert kg.validate() == []


def test_no_lost_page_of_the_ledger_loses_triples_in_silence(build, tmp_path):
    files = {f"{n}.csv": table(*(f"M{n}-{row},{row}" for row in range(12))) for n in range(3)}
    whole = exported(build(files), format="nt")
    ledger = tmp_path / "store/ledger.sqlite"
    noticed = 0
    for page in range(1, min(24, ledger.stat().st_size // 4096)):
        store = shutil.copytree(tmp_path / "store", tmp_path / f"copy{page}")
        overwrite(store / "ledger.sqlite", page * 4096)
        with pytest.raises(KgError):
            KnowledgeGraph(store).validate()
        shutil.rmtree(store / "graphs")
        try:
            kg = KnowledgeGraph(store)
            assert exported(kg, format="nt") == whole or kg.sources().notes
        except KgError:
            noticed += 1
    assert noticed


@pytest.fixture
def rotten(kg, tmp_path, monkeypatch):
    """A graph that is too large to be hashed whenever it is opened, with holes in its data."""
    monkeypatch.setattr(seal, "_ALWAYS_HASHED", 0)
    kg.build(sample=True)
    whole = exported(kg, format="nt")
    for path in (tmp_path / "store/graphs/1").glob("*.sst"):
        if path.stat().st_size > 8000:
            overwrite(path, 64, 64)
    return KnowledgeGraph(tmp_path / "store"), whole


def test_validate_hashes_every_file_and_mends_the_graph(rotten):
    kg, whole = rotten
    assert (kg.validate(), exported(kg, format="nt")) == ([], whole)


def test_the_engines_report_of_damage_leads_to_a_rebuild(rotten):
    kg, whole = rotten
    with pytest.raises(KgError, match=r"is damaged\. Run the command again"):
        exported(kg, format="nt")
    assert exported(kg, format="nt") == whole


def test_an_old_store_that_cannot_be_written_is_not_called_damaged(run, tmp_path, monkeypatch):
    run("build", "--sample")
    as_another_release(monkeypatch)
    real = sqlite3.connect

    def connect(path, *rest, **named):
        if path == str(tmp_path / "store/ledger.sqlite"):
            raise sqlite3.OperationalError("attempt to write a readonly database")
        return real(path, *rest, **named)

    monkeypatch.setattr(sqlite3, "connect", connect)
    said = run("stats").stderr
    assert "was made by another release" in said and "damaged" not in said


def test_a_graph_that_the_engine_cannot_open_is_made_afresh_at_once(rotten, tmp_path):
    kg, whole = rotten
    for path in (tmp_path / "store/graphs/1").glob("*.sst"):
        overwrite(path, 0, path.stat().st_size)
    assert exported(kg, format="nt") == whole


def test_a_store_that_has_lost_its_format_file_opens_and_is_marked_again(build, tmp_path):
    kg = build({"t.csv": table("A,1")})
    (tmp_path / "store/FORMAT").unlink()
    assert pick(kg.provenance("A"), "value") == [1]
    build({"t.csv": table("A,1")})
    assert (tmp_path / "store/FORMAT").read_text() == "sotakg store 3\n"


def test_a_stranger_named_like_the_ledger_makes_no_store(kg, tmp_path):
    write(tmp_path / "store", {"ledger.sqlite": b""})
    with pytest.raises(KgError, match="not a sotakg store"):
        kg.build(sample=True)
