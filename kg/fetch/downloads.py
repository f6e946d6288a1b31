"""What `kg fetch` downloads: pages, papers, and the last archive of Papers with Code."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress

from kg.errors import RemoteError
from kg.fetch.arxiv import Arxiv, id_in
from kg.fetch.client import Client
from kg.fetch.crawl import Crawl
from kg.fetch.outcomes import Outcomes, Progress
from kg.parsing.content import GZIP_MAGIC, MIB, unpacked
from kg.rows import Rows

ARCHIVE_FILES = ("jul-28-evaluation-tables.json.gz", "jul-28-methods.json.gz")
LICENCE = (
    "The Papers with Code archive is under CC BY-SA 4.0, and that licence follows it into your "
    "exports. Credit the Papers with Code contributors, and share alike."
)
PIECE = 2 * MIB
_LIMIT = 512 * MIB


def fetch(
    wanted: Sequence[str],
    folder: str,
    match: str | None,
    limit: int | None,
    delay: float,
    timeout: float,
    progress: Progress,
) -> Rows:
    papers = {name: paper for name in wanted if (paper := id_in(name))}
    pages = [name for name in wanted if name not in papers and name.lower() != "archive"]
    outcomes = Outcomes(folder, progress)
    if pages:
        crawled = Crawl(Client(delay, timeout), folder, match, limit, progress).run(pages)
        outcomes += crawled
        outcomes.notes += crawled.notes
    if "archive" in map(str.lower, wanted):
        outcomes.notes.append(LICENCE)
        host = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
        client = Client(0, timeout, _LIMIT, is_service=True)
        for name in outcomes.until_stopped(ARCHIVE_FILES):
            with outcomes.trying(url := f"{host}/datasets/pwc-archive/files/resolve/main/{name}"):
                _in_pieces(client, url, name, outcomes)
    arxiv = Arxiv(outcomes, delay, timeout)
    for paper in outcomes.until_stopped(dict.fromkeys(papers.values())):
        arxiv.source(paper)
    return Rows(outcomes.columns, outcomes, outcomes.notes)


def _in_pieces(client: Client, url: str, name: str, outcomes: Outcomes) -> None:
    """The pieces gather in a hidden file, so a later run goes on where this one stopped."""
    path, draft = (os.path.join(outcomes.folder, one) for one in (name, f".{name}.part"))
    if os.path.exists(path):
        return outcomes.report(url, "unchanged", name)
    with open(draft, "ab") as stream:
        while True:
            reply = client.get(url, {"Range": f"bytes={stream.tell()}-{stream.tell() + PIECE - 1}"})
            span = re.fullmatch(r"bytes (\d+)-\d+/(\d+)", reply.headers.get("Content-Range", ""))
            if reply.status == 200:
                stream.truncate(stream.seek(0))
            elif reply.status == 416:
                break
            elif (
                reply.status != 206
                or not span
                or int(span[1]) != stream.tell()
                or not reply.content
            ):
                if not stream.tell():
                    os.remove(draft)
                raise RemoteError(f"the server answered {reply.status}.")
            stream.write(reply.content)
            stream.flush()
            if reply.status == 200 or not span or stream.tell() >= min(_LIMIT, int(span[2])):
                break
            done = f"{stream.tell() / MIB:.0f} of {int(span[2]) / MIB:.0f} MiB"
            outcomes.tell({"url": url, "outcome": "downloading", "file": name, "cause": done})
    try:
        _check_whole(draft)
        os.replace(draft, path)
    finally:
        with suppress(FileNotFoundError):
            os.remove(draft)
    return outcomes.report(url, "saved", name)


def _check_whole(path: str) -> None:
    """gzip's checksum shows whether the pieces belong together."""
    with open(path, "rb") as stream:
        content = stream.read()
    if not content.startswith(GZIP_MAGIC):
        raise RemoteError("the answer is not the gzip file that was asked for.")
    with unpacked(content) as text:
        while text.read(PIECE):
            pass
