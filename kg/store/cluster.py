"""Handing jobs to a Dask cluster. Its scheduler sees only bytes, and its workers no disk."""

import logging
import pickle
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import cache
from importlib.metadata import version
from typing import Any

from kg.errors import KgError, RemoteError, require
from kg.store import recipe
from kg.version import VERSION

CONNECTING_SECONDS, FIRST_WORKER_SECONDS = 10, 60
# Another version of one of these may read a paper in another way.
_LIBRARIES = ("bibtexparser", "lxml", "pylatexenc", "pypdfium2")


@cache
def release() -> str:
    """All that a worker must have in common with the build."""
    libraries = ", ".join(f"{name} {version(name)}" for name in _LIBRARIES)
    python = "{}.{}".format(*sys.version_info)
    return f"sotakg {VERSION} ({recipe.installed()[:8]}) on Python {python} with {libraries}"


def _on_a_worker() -> Callable[..., tuple[str, bytes]]:
    """A nested function travels whole, so it runs on a worker that has no sotakg too."""

    def work(wanted: str, call: bytes = b"") -> tuple[str, bytes]:
        try:
            from kg.store.cluster import release
        except ImportError:
            return "no sotakg, or an older release", b""
        if release() != wanted or not call:
            return release(), b""
        function, arguments = pickle.loads(call)
        return wanted, pickle.dumps(function(*arguments))

    return work


class Cluster:
    def __init__(self, address: str) -> None:
        require("cluster", "distributed")
        from distributed import Client

        # It logs a traceback for each failure that it also raises.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        self._address, self._work = address, _on_a_worker()
        try:
            self._client: Any = Client(address, timeout=CONNECTING_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError) as error:
            raise RemoteError(
                f"No Dask scheduler answers at {address}. Give the address that "
                "`dask scheduler` prints, such as tcp://HOST:8786."
            ) from error
        try:
            self._check_the_workers()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._client.close()

    def _check_the_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
        except TimeoutError as error:
            raise RemoteError(
                f"The cluster at {self._address} has no worker. Start one with `dask worker`."
            ) from error
        answers = self._client.run(self._work, release(), on_error="return")
        for worker, answer in sorted(answers.items()):
            # One that has just died has no say. Code for another Python fails in any way.
            if not isinstance(answer, OSError):
                has = answer[0] if isinstance(answer, tuple) else "another Python or Dask"
                self._check(f"The worker {worker}", has)

    def _check(self, worker: str, has: str) -> None:
        if has != release():
            raise KgError(
                f"{worker} of the cluster has {has}, but this build has {release()}. "
                "Install the same on every worker. Nothing was written."
            )

    def threads(self) -> int:
        """Workers may come and go."""
        with self._while_it_answers():
            return int(sum(self._client.nthreads().values()))

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Callable[[], Any]:
        """What waits for the result. That is None if the job failed, or killed its workers."""
        import dask

        call = pickle.dumps((function, arguments))
        quietly = dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"})
        with self._while_it_answers(), quietly:
            future = self._client.submit(self._work, release(), call, pure=False)

        def result() -> Any:
            with self._while_it_answers():
                if future.exception():
                    return None
                has, made = future.result()
            # A worker may have joined since the start.
            self._check("A worker", has)
            return pickle.loads(made)

        return result

    @contextmanager
    def _while_it_answers(self) -> Iterator[None]:
        from distributed.client import ClosedClientError

        try:
            yield
        except (OSError, CancelledError, ClosedClientError) as error:
            raise RemoteError(
                f"The cluster at {self._address} no longer answers, and nothing was written. "
                "Run this again to resume."
            ) from error
