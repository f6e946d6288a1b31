"""Real servers, started on loopback: Oxigraph, Virtuoso and our own."""

import re
import shutil
import socket
import subprocess
import sys
import sysconfig
import threading
import time
from contextlib import contextmanager, suppress

import requests

VIRTUOSO_INI = """
[Database]
DatabaseFile = v.db
ErrorLogFile = v.log
LockFile = v.lck
TransactionFile = v.trx
xa_persistent_file = v.pxa
[TempDatabase]
DatabaseFile = t.db
TransactionFile = t.trx
[Parameters]
ServerPort = 127.0.0.1:{sql}
DisableUnixSocket = 1
NumberOfBuffers = 20000
[HTTPServer]
ServerPort = 127.0.0.1:{http}
ServerThreads = 4
[SPARQL]
ResultSetMaxRows = {rows}
"""


def program(name):
    return shutil.which(name, path=sysconfig.get_path("scripts")) or shutil.which(name)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running(command, folder, url):
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(command, cwd=folder, stdout=quiet, stderr=quiet)
    try:
        for _ in range(600):
            assert process.poll() is None, f"{command[0]} ended as it started"
            with suppress(requests.RequestException):
                if requests.post(url, {"query": "ASK {}"}, timeout=5).ok:
                    break
            time.sleep(0.2)
        yield
    finally:
        process.kill()
        process.wait()


@contextmanager
def oxigraph(folder, *flags):
    address = f"127.0.0.1:{free_port()}"
    command = [program("oxigraph"), "serve", "--location", "data", "--bind", address, *flags]
    with running(command, folder, f"http://{address}/query"):
        yield f"http://{address}"


@contextmanager
def virtuoso(folder, rows=10000):
    port = free_port()
    (folder / "v.ini").write_text(VIRTUOSO_INI.format(sql=free_port(), http=port, rows=rows))
    command = [program("virtuoso-t"), "+foreground", "+configfile", "v.ini"]
    with running(command, folder, f"http://127.0.0.1:{port}/sparql"):
        yield f"http://127.0.0.1:{port}"


@contextmanager
def kg_serve(store, *flags):
    command = [sys.executable, "-m", "kg", "--store", str(store), "serve", "--port", "0", *flags]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    try:
        url = re.search(r"(http://\S+)/ ", process.stderr.readline())[1]
        threading.Thread(target=process.stderr.read, daemon=True).start()
        yield url
    finally:
        process.terminate()
        process.wait(20)
