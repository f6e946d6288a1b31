"""How far long work has come, and how long it will take, on standard error."""

import sys
from collections import deque
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from time import monotonic

from kg.cli.output import say
from kg.watcher import Advance, Watcher

# A log gets its first line after so many seconds, and then one in each interval.
_QUIET, _INTERVAL = 10, 30


class Terminal(Watcher):
    def tell(self, sentence: str) -> None:
        say(sentence)

    def progress(self, doing: str, unit: str | None = None) -> AbstractContextManager[Advance]:
        return _bar(doing, unit) if sys.stderr.isatty() else nullcontext(_Log(doing, unit))


@contextmanager
def _bar(doing: str, unit: str | None) -> Iterator[Advance]:
    from tqdm import tqdm

    count = f"{{n:,}} of {{total_fmt}} {unit}, " if unit else ""
    form = f"{doing}: {{percentage:3.0f}}% |{{bar}}| {count}{{remaining}} left"
    # Where the pace is uneven, the average of the whole stage tells more than that of its end.
    smoothing = 0.02 if unit else 0
    with tqdm(
        total=1, bar_format=form, leave=False, delay=0.5, smoothing=smoothing, miniters=0
    ) as bar:

        def advance(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield advance


class _Log:
    """Whole lines, seldom. Counted things go by their recent pace: a resumed build starts fast."""

    def __init__(self, doing: str, unit: str | None) -> None:
        self._doing, self._unit = doing, unit
        self._marks: deque[tuple[float, int]] = deque(maxlen=4 if unit else None)
        self._next = monotonic() + _QUIET

    def __call__(self, done: int, total: int) -> None:
        now = monotonic()
        if not self._marks:
            self._marks.append((now, done))
        if now < self._next:
            return
        then, done_then = self._marks[0]
        self._marks.append((now, done))
        self._next = now + _INTERVAL
        line = f"{done:,} of {total:,} {self._unit}" if self._unit else f"{done * 100 // total}%"
        if done > done_then:
            line += f", about {_duration((total - done) * (now - then) / (done - done_then))} left"
        say(f"{self._doing}: {line}.")


def _duration(seconds: float) -> str:
    """
    >>> _duration(0.2), _duration(200), _duration(9000)
    ('2 seconds', '3 minutes', '2.5 hours')
    """
    if seconds < 100:
        return f"{max(2, seconds):.0f} seconds"
    return f"{seconds / 60:.0f} minutes" if seconds < 6000 else f"{seconds / 3600:.1f} hours"
