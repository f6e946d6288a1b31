"""Reading on a Dask cluster, which the tests start on loopback."""

import gzip
import os
import signal
import socket
import sys
from contextlib import closing
from functools import partial
from importlib import import_module
from importlib.util import find_spec

import pytest

from kg import KgError, KnowledgeGraph
from kg.readers.files import find, open_file
from kg.records import TableOptions
from kg.store import cluster, workers
from tests.copies import pdf
from tests.helpers import exported, needs, write
from tests.papers import bulk_tar, study

pytestmark = pytest.mark.xdist_group("cluster")
ON_LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}


@pytest.fixture(scope="module")
def distributed():
    needs(find_spec("distributed"), "the cluster extra")
    return import_module("distributed")


@pytest.fixture(scope="module")
def client(distributed):
    local = distributed.LocalCluster(n_workers=2, threads_per_worker=1, **ON_LOOPBACK)
    with local, distributed.Client(local, set_as_default=False) as connected:
        yield connected


@pytest.fixture
def papers(tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "CHUNK_FILES", 1)
    studies = {n: study(f"Rail{n}", n + 0.5).encode() for n in range(10, 70)}
    members = {f"2301/2301.000{n}.gz": gzip.compress(text) for n, text in studies.items()}
    members |= {"2301/2301.00002.pdf": pdf(), "2301/2301.00003.gz": b"\x1f\x8b junk"}
    return write(tmp_path / "in", {"arXiv_src_2301_001.tar": bulk_tar(members)})[0]


def test_a_worker_that_is_killed_midway_changes_no_byte(client, papers, tmp_path, monkeypatch):
    here, there = KnowledgeGraph(tmp_path / "here"), KnowledgeGraph(tmp_path / "there")
    with monkeypatch.context() as patch:
        patch.setattr(workers, "WORKERS_FROM", 1000)
        expected = here.build(papers)
    doomed, killed = min(client.run(os.getpid).values()), []

    def kill_a_worker(done, total):
        if done == 5:
            killed.append(os.kill(doomed, signal.SIGKILL))

    # Neither this process nor one of its own workers may read.
    monkeypatch.setattr("kg.readers.read", None)
    monkeypatch.setattr(workers.Workers, "_submit", None)
    report = there.build(papers, cluster=client.scheduler.address, progress=kill_a_worker)
    assert killed and vars(report) == vars(expected)
    assert str(report) == "61 added, 0 replaced, 0 unchanged, 1 skipped"
    assert exported(there) == exported(here)


def test_a_worker_needs_no_disk(client, papers):
    first = find([str(papers)], "store", TableOptions()).files[2].sendable()
    os.unlink(papers)
    job = partial(open_file, options=TableOptions())
    with closing(workers.Workers(client.scheduler.address)) as pool:
        ((_, contents),) = pool.map(job, [first], lambda file: 1, lambda file: file)
    assert gzip.decompress(contents.sources[0].source.content).decode() == study("Rail10", 10.5)


def test_a_job_that_fails_there_costs_only_its_file(client):
    with closing(workers.Workers(client.scheduler.address)) as pool:
        made = [str(outcome) for _, outcome in pool.map(int, ["1", "x", "3"], len, str)]
    assert made[::2] == ["1", "3"] and "reading it failed: ValueError" in made[1]


def test_a_worker_with_another_release_is_refused(client, papers, kg, monkeypatch):
    address, ours = client.scheduler.address, cluster.release()
    with closing(workers.Workers(address)) as pool:
        monkeypatch.setattr(cluster, "release", lambda: "sotakg 99")
        with pytest.raises(KgError, match="A worker of the cluster has sotakg"):
            list(pool.map(int, ["1"], len, str))
    with pytest.raises(KgError) as refusal:
        kg.build(papers, cluster=address)
    assert f"of the cluster has {ours}, but this build has sotakg 99" in str(refusal.value)
    assert "The worker tcp://127.0.0.1:" in str(refusal.value)


def test_a_cluster_that_is_empty_or_gone_is_named(distributed, papers, kg, monkeypatch):
    monkeypatch.setattr(cluster, "FIRST_WORKER_SECONDS", 0.2)
    monkeypatch.setattr(cluster, "CONNECTING_SECONDS", 1)
    with distributed.LocalCluster(n_workers=0, **ON_LOOPBACK) as empty:
        with pytest.raises(KgError, match="has no worker"):
            kg.build(papers, cluster=empty.scheduler_address)
        empty.scale(1)
        monkeypatch.setattr(cluster, "FIRST_WORKER_SECONDS", 60)
        with pytest.raises(KgError, match="no longer answers, and nothing was written"):
            kg.build(papers, cluster=empty.scheduler_address, progress=lambda *_: empty.close())
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(KgError, match=r"No Dask scheduler answers at 127\.0\.0\.1:"):
            kg.build(papers, cluster=f"127.0.0.1:{unused.getsockname()[1]}")


def test_the_missing_extra_is_named(papers, kg, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(KgError, match=r"sotakg\[cluster\]"):
        kg.build(papers, cluster="127.0.0.1:1")
