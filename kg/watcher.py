"""Whoever wants to hear of long work, such as a build or an upgrade."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

# It is told how much is done, and of how much.
Advance = Callable[[int, int], None]


class Watcher:
    """This one says nothing. The command line's prints, and draws a progress bar."""

    def tell(self, sentence: str) -> None:
        pass

    def progress(self, doing: str, unit: str | None = None) -> AbstractContextManager[Advance]:
        """One stage of the work. With no `unit`, only the share that is done means anything."""
        return nullcontext(lambda done, total: None)
