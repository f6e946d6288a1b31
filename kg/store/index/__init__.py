"""The read index: one SQLite file in each generation, which the build writes and nothing changes.

answers.py    the long answers of the templates whose header has `index`
names.py      every name, and the words that find it
patterns.py   which rows of a template a changed triple can affect
writing.py    the file as a whole: made afresh, or from the last generation's
"""

import os
import sqlite3
from urllib.parse import quote

FILE = "index.sqlite"


def opened(generation: str) -> sqlite3.Connection | None:
    """None for a generation that an earlier release made."""
    if not os.path.exists(path := os.path.join(generation, FILE)):
        return None
    address = f"file:{quote(os.fsencode(path))}?immutable=1"
    return sqlite3.connect(address, uri=True, check_same_thread=False)
