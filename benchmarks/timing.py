"""Whole processes, timed in turns so that each side meets the same machine."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

from benchmarks import generate

ROOT = Path(__file__).parent.parent
DATA = ROOT.parent / "shared/data"
ARCHIVE = DATA / "pwc/evaluation-tables.json.gz"
BUNDLES, FLAT, LABELLED = map(os.environ.get, ("KG_BUNDLES", "KG_FLAT", "KG_LABELLED"))
_SCRATCH = tempfile.TemporaryDirectory(prefix="kg-bench-")
SCRATCH = Path(_SCRATCH.name)
# An installed program has its bytecode cached and its output buffered.
_ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if name not in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED")
}


class Line(NamedTuple):
    """A row of the printed table. `met` is None where there is no target."""

    work: str
    figures: str
    target: str = ""
    met: bool | None = None


NO_PAPERS = Line("Real papers", "skipped: set KG_BUNDLES to the unpacked papers")


class Run(NamedTuple):
    seconds: float
    megabytes: float


def at_most(work, ours, beside, name, limit, form=".2f"):
    ratio = ours.seconds / beside.seconds
    figures = f"{ours.seconds:.2f} s; {name} {beside.seconds:.2f} s: **{ratio:{form}}**"
    shown = f"{limit * 100:g}%" if "%" in form else limit
    return Line(work, figures, f"at most {shown}", ratio <= limit)


def _family(pid):
    with suppress(psutil.Error):
        return [parent := psutil.Process(pid), *parent.children(recursive=True)]
    return []


def _sum_over(processes, measure):
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            total += measure(process)
    return total


def _watch(process, peaks, orphans, done, every, kill_when):
    """The memory of a process and its workers together. Nobody waits for a killed one's workers."""
    while not done.wait(every):
        family = _family(process.pid)
        peaks.append(_sum_over(family, lambda member: member.memory_info().rss))
        if kill_when():
            orphans.append(_sum_over(family[1:], lambda member: sum(member.cpu_times()[:4])))
            os.kill(process.pid, signal.SIGKILL)
            return


def python(
    *arguments,
    status=0,
    patience=3600,
    every=0.25,
    in_processor_time=False,
    kill_when=lambda: False,
    program=sys.executable,
):
    """Memory is sampled `every` so many seconds, and the run is ended after `patience`.

    `status` is the exit status that is expected, or several.
    """
    peaks, orphans, done, start = [], [], threading.Event(), time.perf_counter()
    with tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(
            [program, *map(str, arguments)],
            cwd=ROOT,
            env=_ENVIRONMENT,
            stdout=subprocess.DEVNULL,
            stderr=errors,
        )

        def is_over():
            return time.perf_counter() - start > patience or kill_when()

        watched = (process, peaks, orphans, done, every, is_over)
        threading.Thread(target=_watch, args=watched, daemon=True).start()
        _, ending, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        done.set()
        process.returncode = os.waitstatus_to_exitcode(ending)
        errors.seek(0)
        said = errors.read().decode(errors="replace")
        is_expected = process.returncode in (status if isinstance(status, tuple) else [status])
        assert orphans or (is_expected and "Traceback (most" not in said), said[-5000:]
    if in_processor_time:
        seconds = usage.ru_utime + usage.ru_stime + sum(orphans)
    return Run(seconds, max(peaks, default=0) / 1e6)


def kg(store, *arguments, **options):
    return python("-m", "kg", "--store", store, *arguments, **options)


def rival(*arguments, **options):
    return python(ROOT / "benchmarks/rivals.py", *arguments, **options)


def disk_use(path):
    """In bytes. Generations share files by hard links, which count once."""
    files = map(Path.stat, [path, *path.rglob("*")])
    return sum({stat.st_ino: stat.st_size for stat in files}.values())


def in_turns(rounds, *sides):
    """Each side's median time and greatest memory."""
    runs = zip(*([side() for side in sides] for _ in range(rounds)), strict=True)
    return [
        Run(median(run.seconds for run in side), max(run.megabytes for run in side))
        for side in runs
    ]


def emptied(path):
    shutil.rmtree(path, ignore_errors=True)
    return path


@cache
def pages(count):
    generate.write(folder := SCRATCH / f"pages-{count}", count)
    return folder


@cache
def built(*sources):
    """A store of these sources, and its N-Triples. Neither is to be changed."""
    store = Path(tempfile.mkdtemp(dir=SCRATCH)) / "store"
    kg(store, "build", *sources)
    kg(store, "export", "-o", triples := store.with_suffix(".nt"))
    return store, triples


REAL = [DATA / name for name in ("pwc", "sota-extractor", "model-index", "model-cards")]
REAL.append(DATA.parent / "pages")
TIMM = [
    DATA / "timm/results-imagenet.csv",
    *("--task", "Image Classification", "--dataset", "ImageNet", "--method-column", "model"),
    *("--metric-column", "top1", "--metric-column", "top5", "--setting-column", "img_size"),
]


def build_real(store):
    """The archive, the catalogue, the zoos, the cards, the pages and timm's table."""
    runs = [kg(store, "build", *sources) for sources in (REAL, TIMM)]
    return Run(sum(run.seconds for run in runs), max(run.megabytes for run in runs))


@cache
def real_store():
    build_real(store := SCRATCH / "real-store")
    return store


@cache
def paper_store():
    kg(store := SCRATCH / "paper-store", "build", BUNDLES)
    return store
