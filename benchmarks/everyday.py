"""The commands that people really run, on the real data and papers, and on ten times the papers."""

import re
import shutil
from functools import cache
from pathlib import Path

from benchmarks.timing import (
    BUNDLES,
    DATA,
    NO_PAPERS,
    SCRATCH,
    Line,
    Run,
    at_most,
    build_real,
    emptied,
    in_turns,
    kg,
    paper_store,
    rival,
)
from kg import KnowledgeGraph
from kg.lexicon.methods import is_coinage, lineage_as_written

DRAFT = DATA.parent / "faults/papers/drafts/clean.tex"
COMMANDS = {
    "provenance ResNet-50": 6,
    "search resnet": 6,
    "table ImageNet": 6,
    "leaderboard ImageNet --top 20": 6,
    "check clean.tex": 15,
}
# A paper whose main table is on ImageNet.
ADDED = "1905.11946"
TIMES, MOST = 10, 15


def _generation(store):
    return max((store / "graphs").iterdir(), key=lambda path: int(path.name))


def _asked(store, command, rounds):
    """The command, and a bare open of the store. No command leaves anything for the next."""
    words = [DRAFT if word == DRAFT.name else word for word in command.split()]

    return in_turns(
        rounds, lambda: kg(store, *words), lambda: rival("one_question", _generation(store))
    )


@cache
def everything():
    """All the real data and the papers, with what building them took."""
    store = SCRATCH / "everything"
    runs = build_real(store), kg(store, "build", BUNDLES)
    return store, Run(sum(run.seconds for run in runs), max(run.megabytes for run in runs))


def everyday():
    if not BUNDLES:
        yield NO_PAPERS
        return
    store, whole = everything()
    for command, limit in COMMANDS.items():
        first, bare = _asked(store, command, 5)
        yield at_most(f"`{command}`, first after a build", first, bare, "a bare open", limit, ".1f")
    (paper,) = Path(BUNDLES).glob(f"{ADDED}*")
    _, added = in_turns(3, lambda: kg(store, "remove", paper), lambda: kg(store, "build", paper))
    yield at_most("Add one paper on ImageNet to it all", added, whole, "fresh build", 0.05, ".1%")


def paper_build():
    if not BUNDLES:
        yield NO_PAPERS
        return
    kg(paper_store(), "export", "-o", triples := SCRATCH / "papers.nt")
    ours, floor = in_turns(
        3,
        lambda: kg(emptied(SCRATCH / "timed-papers"), "build", BUNDLES),
        lambda: rival("floor", triples, emptied(SCRATCH / "floor")),
    )
    yield at_most("Fresh build of the 161 papers", ours, floor, "floor", 6)


def _copies(folder):
    """The papers again, under other IDs and titles, with other names for their own models."""
    own = (
        row["method"]
        for row in KnowledgeGraph(paper_store()).query("results")
        if row["origin_paper"] and row["origin_paper"] == row["reporting_paper"]
    )
    names = {name for name in map(lineage_as_written, own) if is_coinage(name) and name.isalnum()}
    papers = sorted(path.name for path in Path(BUNDLES).iterdir() if path.is_dir())
    ids = {paper[:10].rstrip("v_-"): number for number, paper in enumerate(papers)}
    found = re.compile(rf"(?<![\w\\])(?:{'|'.join(map(re.escape, [*names, *ids]))})(?![A-Za-z])")
    shutil.copytree(BUNDLES, folder / "0")
    for copy in range(1, TIMES):
        mark = "Q" + "abcdefghij"[copy]

        def renamed(name, copy=copy, mark=mark):
            is_an_id = name[0] in ids
            return f"{name[0][:4]}.9{copy}{ids[name[0]]:03}" if is_an_id else mark + name[0]

        for paper in papers:
            target = folder / str(copy) / found.sub(renamed, paper)
            for path in shutil.copytree(Path(BUNDLES, paper), target).rglob("*"):
                if path.suffix in (".tex", ".bbl", ".bib") and path.is_file():
                    text = found.sub(renamed, path.read_text("latin-1"))
                    text = re.sub(
                        r"(title(?:\[[^]]*\])?\{[^{}]{9,})\}", rf"\1 {mark}}}", text, count=1
                    )
                    path.write_text(text, "latin-1")
    return folder


def tenfold_papers():
    if not BUNDLES:
        yield NO_PAPERS
        return
    small, large = SCRATCH / "onefold-papers", SCRATCH / "tenfold-papers"
    single, ten = kg(small, "build", BUNDLES), kg(large, "build", _copies(SCRATCH / "copies"))
    count = len(KnowledgeGraph(large).sources())
    yield at_most(f"Fresh build of {count:,} papers", ten, single, "161 papers", MOST, ".1f")
    size = sum(path.stat().st_size for path in large.rglob("*"))
    yield Line(
        f"Peak memory, {count:,} papers",
        f"**{ten.megabytes / 1e3:.2f} GB**; 161 papers {single.megabytes / 1e3:.2f} GB; "
        f"the store takes {size / 1e9:.1f} GB of disk",
        "under 2 GB",
        ten.megabytes < 2000,
    )
    for command in COMMANDS:
        few, many = (_asked(store, command, 3)[0] for store in (small, large))
        work = f"`{command}`, first after a build of {count:,} papers"
        yield at_most(work, many, few, "161 papers", MOST, ".1f")
