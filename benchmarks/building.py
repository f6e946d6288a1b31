"""Builds, changes and exports."""

import shutil
from statistics import mean

from benchmarks.timing import (
    SCRATCH,
    Line,
    Run,
    at_most,
    build_real,
    built,
    disk_use,
    emptied,
    in_turns,
    kg,
    pages,
    real_store,
    rival,
)
from kg import KnowledgeGraph

STORE = SCRATCH / "timed-store"


def fresh(source):
    return kg(emptied(STORE), "build", source)


def _with_export(source):
    build, export = fresh(source), kg(STORE, "export", "-o", SCRATCH / "graph.ttl")
    return Run(build.seconds + export.seconds, max(build.megabytes, export.megabytes))


def _beside_floor(work, triples):
    return in_turns(3, work, lambda: rival("floor", triples, emptied(SCRATCH / "floor")))


def _disk(work):
    size = disk_use(STORE)
    counts = KnowledgeGraph(STORE).stats()[0]
    return Line(
        f"Disk, {work}",
        f"{size / 1e6:,.0f} MB for {counts['results']:,} results and {counts['triples']:,} "
        f"triples: **{size / counts['results'] / 1e3:.1f} kB** a result",
    )


def build():
    shutil.copytree(pages(10_000), folder := SCRATCH / "edited")
    whole, floor = _beside_floor(lambda: fresh(folder), built(pages(10_000))[1])
    yield at_most("Fresh build, 10,000 pages", whole, floor, "floor", 1.8)
    yield _disk("10,000 pages")

    def replace():
        page = folder / "page-005000.md"
        page.write_text(page.read_text().replace("Result ID: ", "Result ID: 0"))
        return kg(STORE, "build", page)

    replaced, same = in_turns(5, replace, lambda: kg(STORE, "build", folder))
    yield at_most("Replace one page among 10,000", replaced, whole, "fresh build", 0.02, ".1%")
    yield at_most("Build again with nothing changed", same, whole, "fresh build", 0.1, ".1%")


def real_build():
    kg(real_store(), "export", "-o", triples := SCRATCH / "real.nt")
    whole, floor = _beside_floor(lambda: build_real(emptied(STORE)), triples)
    yield at_most("Fresh build of all the real data", whole, floor, "floor", 2)
    yield _disk("all the real data")


def turtle():
    store, target = real_store(), SCRATCH / "graph.ttl"
    generation = max((store / "graphs").iterdir(), key=lambda path: int(path.name))
    ours, dump = in_turns(
        3, lambda: kg(store, "export", "-o", target), lambda: rival("dump", generation, target)
    )
    yield at_most("Turtle export of all the real data", ours, dump, "the engine's dump", 1.2)


def scale():
    """The large run takes too long to repeat, so it stands between two small ones."""
    small, large = pages(10_000), pages(100_000)
    before, big, disk = _with_export(small), _with_export(large), _disk("100,000 pages")
    middle = Run(*map(mean, zip(before, _with_export(small), strict=True)))
    yield at_most("Build and export, 100,000 pages", big, middle, "10,000 pages", 12, ".1f")
    yield Line(
        "Peak memory, 100,000 pages",
        f"**{big.megabytes / 1e3:.2f} GB**; 10,000 pages {middle.megabytes / 1e3:.2f} GB",
        "under 1.5 GB",
        big.megabytes < 1500,
    )
    yield disk
