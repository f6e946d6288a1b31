"""Print the table of docs/performance.md: python -m benchmarks [PART]..."""

import os
import platform
import sys
from importlib.metadata import version

from benchmarks import (
    asking,
    baselines,
    building,
    corpus,
    drafts,
    everyday,
    growth,
    kills,
    labelled,
    limits,
    papers,
    pdfs,
    serving,
)
from benchmarks.timing import ARCHIVE

ON_REAL_DATA = [
    labelled.accuracy,
    labelled.labelled_by_people,
    labelled.beside_the_archive,
    drafts.drafts,
    papers.reading,
    pdfs.pdfs,
    everyday.everyday,
    corpus.beside_a_release,
    corpus.corpus,
    building.real_build,
    building.turtle,
    asking.long_answer,
    asking.analysis,
    serving.explorer,
    growth.tenfold_archive,
]
ON_MADE_DATA = [
    building.build,
    asking.commands,
    asking.beside_rdflib,
    asking.at_scale,
    serving.load,
    growth.growth,
    baselines.shared_baselines,
    limits.limits,
    kills.kills,
    building.scale,
]
PARTS = {part.__name__: part for part in [*ON_REAL_DATA, *ON_MADE_DATA]}


def main(names):
    if unknown := set(names) - set(PARTS):
        sys.exit(f"No part is named {', '.join(sorted(unknown))}. The parts: {', '.join(PARTS)}.")
    print(
        f"{os.cpu_count()} cores ({platform.machine()}), Python {platform.python_version()}, "
        f"pyoxigraph {version('pyoxigraph')}\n\n"
        "| Work | Measured | Target | |\n| --- | --- | --- | --- |"
    )
    for name in names or PARTS:
        if PARTS[name] in ON_REAL_DATA and not ARCHIVE.exists():
            print(f"| {name} | skipped: needs the real data in ../shared/data | | |")
            continue
        for line in PARTS[name]():
            verdict = {True: "met", False: "missed", None: ""}[line.met]
            print(f"| {line.work} | {line.figures} | {line.target} | {verdict} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
