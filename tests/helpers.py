import io
import json
import os
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import click
import pytest

from kg import readers
from kg.answers.entries import correction
from kg.cli import cli
from kg.records import Input, TableOptions

ROOT = Path(__file__).parent.parent
KG = [sys.executable, "-m", "kg"]
PAPER = "https://www.sota2.com/research/paper/"
MUSE_PAGE = ROOT / "data/sample/muse-books-harry-potter.md"
MUSE = (
    "https://www.sota2.com/research/sota/machine-unlearning-on-muse-books-harry-potter-v1-0-overall"
)
# Hours of work in little memory. A plain cross product would fill the machine's.
ENDLESS = """?a ?b ?c FILTER EXISTS { ?d ?e ?f FILTER EXISTS { ?g ?h ?i FILTER EXISTS {
    ?j ?k ?l FILTER (CONCAT(STR(?a), STR(?d), STR(?g), STR(?j)) = "") } } }"""


def needs(present, what):
    """Skip without something from outside, except in CI, where all of it must be there."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def commands(group=cli, path=()):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        yield (*path, name)
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return [folder / name for name in files]


def pick(rows, columns):
    """Each row as a tuple of some columns, or as the value of one."""
    names = columns.split()
    return [row[names[0]] if len(names) == 1 else tuple(map(row.get, names)) for row in rows]


def exported(kg, **options):
    kg.export(stream := io.BytesIO(), **options)
    return stream.getvalue()


def read(content, name="file", **options):
    content = content.encode() if isinstance(content, str) else content
    kind = readers.kind_of(name, content, TableOptions(**options))
    return readers.read(Input(kind, name, content, {}, TableOptions(**options)))


def table(*rows, columns="method,value"):
    """A long-form table on one benchmark and metric."""
    return f"task,dataset,metric,{columns}\n" + "".join(f"T,D,Accuracy,{row}\n" for row in rows)


@contextmanager
def mock_server(answer):
    """`answer(request)` gives a status, headers and body. Yields the URL and the requests seen."""
    seen = []

    class Handler(BaseHTTPRequestHandler):
        def handle_any(self):
            self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            seen.append(self)
            status, headers, body = answer(self)
            body = body.encode() if isinstance(body, str) else body
            self.send_response(status)
            for name, value in ({"Content-Length": len(body)} | headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_POST = do_PUT = handle_any

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.handle_error = lambda *_: None
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}", seen
    finally:
        server.shutdown()
        server.server_close()


def arxiv(number):
    return f"https://arxiv.org/abs/{number}"


def archive(*rows):
    """A row is a task and dataset, a name, a paper's link and title, and perhaps its values."""
    tables = {}
    for board, name, link, title, *values in rows:
        row = {"model_name": name, "paper_url": link, "paper_title": title}
        tables.setdefault(board, []).append(
            row | {"metrics": values[0] if values else {"Accuracy": 1}}
        )
    return json.dumps(
        [
            {"task": task, "datasets": [{"dataset": dataset, "sota": {"rows": found}}]}
            for (task, dataset), found in tables.items()
        ]
    )


def catalogue(*entries):
    """An entry is a name, a link and a title, and perhaps a full name and a description."""
    keys = ("name", "source_url", "source_title", "full_name", "description")
    return json.dumps([dict(zip(keys, entry, strict=False)) for entry in entries])


def toml(*entries):
    """An entry is a kind of correction and its keys."""
    return "\n".join(correction(kind, "It is so.", **keys) for kind, keys in entries)
