import pytest

from kg import KnowledgeGraph
from kg.store import prepared
from tests.helpers import pick, table


@pytest.fixture
def long(build):
    return build({"t.csv": table(*(f"Model{n},{n}" for n in range(200)))})


def kept(tmp_path):
    return sorted((tmp_path / "store").glob("graphs/*/prepared/*"))


def test_a_kept_answer_is_the_one_that_was_made(long, tmp_path, monkeypatch):
    monkeypatch.setattr(prepared, "LEAST_BYTES", 0)
    first = long.leaderboard("D"), long.search("modle7")
    assert kept(tmp_path)
    again = KnowledgeGraph(tmp_path / "store")
    assert (again.leaderboard("D"), again.search("modle7")) == first
    assert pick(first[0], "value") == list(range(199, -1, -1))


def test_a_damaged_one_is_made_again(long, tmp_path):
    rows = long.leaderboard("D")
    (path,) = kept(tmp_path)
    path.write_bytes(path.read_bytes().replace(b"Model7", b"Model8"))
    assert long.leaderboard("D") == rows


def test_a_build_leaves_none_standing(long, build):
    long.leaderboard("D")
    assert build({"u.csv": table("Newest,1000")}).leaderboard("D")[0]["method"] == "Newest"


def test_they_take_no_more_than_their_share_of_the_disk(long, tmp_path, monkeypatch):
    monkeypatch.setattr(prepared, "MOST_BYTES", 1000)
    assert (len(long.leaderboard("D")), kept(tmp_path)) == (200, [])
