"""How each download went, and when to stop asking a server."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import takewhile
from typing import TypeVar

from kg.errors import InputError, KgError, RemoteError
from kg.fetch.client import UnavailableError
from kg.rows import Row, Rows

T = TypeVar("T")
Progress = Callable[[Row], None] | None


class Outcomes(Rows):
    def __init__(self, folder: str, progress: Progress) -> None:
        super().__init__(("url", "outcome", "file", "cause"))
        self.folder, self.tell = folder, progress or (lambda row: None)
        self._has_stopped = False

    def report(
        self, url: str, outcome: str, file: str | None = None, cause: str | None = None
    ) -> None:
        self.append({"url": url, "outcome": outcome, "file": file, "cause": cause})
        self.tell(self[-1])

    def until_stopped(self, requests: Iterable[T]) -> Iterator[T]:
        """What to ask one server for, for as long as it is neither failing nor busy."""
        self._has_stopped = False
        return takewhile(lambda _: not self._has_stopped, requests)

    @contextmanager
    def trying(self, url: str) -> Iterator[None]:
        try:
            os.makedirs(self.folder, exist_ok=True)
            yield
        except OSError as error:
            raise KgError(f"{self.folder} cannot be written: {error.strerror}.") from error
        except (RemoteError, InputError) as error:
            self.report(url, "failed", cause=str(error))
            if isinstance(error, UnavailableError):
                self._has_stopped = True
                self.notes.append(
                    "Stopped, because the server is failing or busy. Run this again to resume."
                )
