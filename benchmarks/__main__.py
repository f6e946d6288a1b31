"""Print the table of docs/performance.md: python -m benchmarks [PART]..."""

import os
import platform
import sys
from importlib.metadata import version

from benchmarks import asking, building, serving
from benchmarks.timing import ARCHIVE

ON_THE_ARCHIVE = [building.archive_build, asking.analysis, serving.explorer]
PARTS = {
    part.__name__: part
    for part in [
        building.build,
        building.turtle,
        asking.commands,
        asking.beside_rdflib,
        asking.at_scale,
        serving.load,
        *ON_THE_ARCHIVE,
        building.scale,
    ]
}

if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"No part is named {', '.join(sorted(unknown))}. The parts: {', '.join(PARTS)}.")
print(
    f"{os.cpu_count()} cores ({platform.machine()}), Python {platform.python_version()}, "
    f"pyoxigraph {version('pyoxigraph')}, rdflib {version('rdflib')}\n\n"
    "| Work | Measured | Target | |\n| --- | --- | --- | --- |"
)
for name in sys.argv[1:] or PARTS:
    if PARTS[name] in ON_THE_ARCHIVE and not ARCHIVE.exists():
        print(f"| {name} | skipped: needs the archive in ../shared/data | | |")
        continue
    for line in PARTS[name]():
        verdict = {True: "met", False: "missed", None: ""}[line.met]
        print(f"| {line.work} | {line.figures} | {line.target} | {verdict} |", flush=True)
