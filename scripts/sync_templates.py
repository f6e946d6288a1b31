"""Copy queries/parts/NAME.txt between each "# begin NAME" and "# end NAME" in the templates.

A template must be valid SPARQL as it stands, so rules that several share (which direction holds,
which paper a correction makes another) are written once and copied. A test checks the copies.
"""

import re
import textwrap
from pathlib import Path

QUERIES = Path(__file__).parent.parent / "queries"
BLOCK = re.compile(r"^( *)# begin ([\w-]+)\n.*?^ *# end \2\n", re.M | re.S)
INCLUDE = re.compile(r"^( *)# include ([\w-]+)\n", re.M)


def part(name):
    text = (QUERIES / "parts" / f"{name}.txt").read_text("utf-8")
    return INCLUDE.sub(lambda found: textwrap.indent(part(found[2]), found[1]), text)


def synced(text):
    def fill(found):
        indent, name = found.groups()
        return textwrap.indent(f"# begin {name}\n{part(name)}# end {name}\n", indent)

    return BLOCK.sub(fill, text)


if __name__ == "__main__":
    for path in QUERIES.rglob("*.rq"):
        path.write_text(synced(path.read_text("utf-8")), "utf-8")
