"""Builds that change derived facts, each killed at a random moment."""

import multiprocessing
import os
import random
import time
from collections import Counter

from benchmarks.timing import SCRATCH, Line
from kg import KnowledgeGraph
from tests.copies import pdf
from tests.helpers import archive, arxiv, catalogue, exported

KILLS = int(os.environ.get("KG_KILLS", 1000))
STORE, CATALOGUE, PDF = SCRATCH / "killed", SCRATCH / "methods.json", SCRATCH / "paper.pdf"


def _build(store, paths):
    KnowledgeGraph(store).build(paths)


def _changing(state):
    """The one small file that decides the origin and family of every row, and a PDF."""
    CATALOGUE.write_text(catalogue(("Wade", arxiv(f"1501.0000{state + 1}"), "Wading Through")))
    PDF.write_bytes(pdf(("otter", "marten")[state]))
    return CATALOGUE, PDF


def kills():
    rows = [
        (("T", f"D{n % 10}"), f"Wade-{n}", arxiv(f"2001.{n % 20:05}"), f"On Topic Number {n % 20}")
        for n in range(100)
    ]
    (tables := SCRATCH / "tables.json").write_text(archive(*rows))
    graph, states, origins = KnowledgeGraph(STORE), [], set()
    for state in (0, 1):
        graph.build(tables, _changing(state))
        states.append(exported(graph, format="nt"))
        origins.add(graph.provenance("Wade-50")[0]["origin_paper"])
    assert len(origins) == 2, "the build changes no derived fact"

    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["kg.store.build", "kg.api", __name__])
    chance, outcomes, window = random.Random(0), Counter(), 0.2
    while outcomes.total() < KILLS and not outcomes["torn"]:
        (process := context.Process(target=_build, args=(STORE, _changing(1 - state)))).start()
        time.sleep(chance.uniform(0, window))
        process.kill()
        process.join()
        assert process.exitcode in (0, -9), "a build failed after a kill"
        # The window follows a build's length, so that about a tenth of them end unharmed.
        window *= 1.005 if process.exitcode else 0.955
        now = exported(graph, format="nt")
        outcome = {states[state]: "old", states[1 - state]: "new"}.get(now, "torn")
        outcomes[outcome] += bool(process.exitcode) or outcome == "torn"
        state = 1 - state if outcome == "new" else state
    yield Line(
        f"{outcomes.total():,} killed builds that change origins and a PDF",
        f"{outcomes['old']} left the old graph, {outcomes['new']} the new, "
        f"and **{outcomes['torn']}** a torn one",
        "none torn",
        not outcomes["torn"],
    )
