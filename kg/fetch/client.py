"""Polite HTTP: robots.txt, a rate, patience with a busy server, and limits of time and size."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime, timedelta
from queue import Empty, Queue
from threading import Thread
from typing import Any, NamedTuple
from urllib.parse import urljoin, urlsplit

import requests
import urllib3
from protego import Protego

from kg.errors import RemoteError
from kg.readers.page import LIMIT
from kg.version import VERSION

AGENT = f"sotakg/{VERSION}"
TRIES = 4
LONGEST_WAIT = 60
_REDIRECTS = 5
# Protego takes "sota" for our name too, where RFC 9309 wants the whole of it.
_OTHER_AGENT = re.compile(r"(?im)^([ \t]*user-agent[ \t]*:)(?![ \t]*(?:\*|sotakg(?![\w-]))).*")


class UnavailableError(RemoteError):
    """The server is busy or out of reach, whatever the page."""


class ComeBackLaterError(UnavailableError):
    """The server has asked for a longer pause than is worth waiting."""


class ForbiddenError(RemoteError):
    """robots.txt forbids the page."""


class Response(NamedTuple):
    url: str
    status: int
    headers: Mapping[str, str]
    content: bytes = b""


def same_host(a: str, b: str) -> bool:
    """The port counts too, but going from http to https does not."""
    hosts = (
        urlsplit(url).netloc.lower().removesuffix(":80").removesuffix(":443") for url in (a, b)
    )
    return len(set(hosts)) == 1


class Client:
    """With `is_service`, it asks an API or a file host: no robots.txt applies, and any redirect is
    followed.
    """

    def __init__(
        self,
        delay: float,
        timeout: float,
        limit: int = LIMIT,
        is_service: bool = False,
        tries: int | None = None,
    ) -> None:
        self._delay, self._timeout, self._limit = delay, timeout, limit
        self._is_service, self._tries = is_service, tries or TRIES
        self._session = requests.Session()
        self._session.headers.update(
            {"User-Agent": AGENT, "Accept": "text/markdown, text/plain, */*;q=0.1"}
        )
        if is_service:
            self._session.headers.update({"Accept": "*/*", "Accept-Encoding": "identity"})
        self._robots: dict[str, Protego] = {}
        self._last = float("-inf")

    def get(
        self, url: str, conditions: Mapping[str, str], obey_robots: bool = True, json: object = None
    ) -> Response:
        """The reply at the end of any redirects that stay on the host. `json` makes it a POST."""
        obey_robots = obey_robots and not self._is_service
        for _ in range(_REDIRECTS + 1):
            if obey_robots and not self._rules(url).can_fetch(url, AGENT):
                raise ForbiddenError("robots.txt forbids it.")
            reply = self._patiently(url, conditions, json)
            if reply.status not in (301, 302, 303, 307, 308):
                return reply
            target = ""
            with suppress(ValueError):
                target = urljoin(url, reply.headers.get("Location", ""))
            # RFC 9309 has a robots.txt followed to any host.
            may_leave = (
                not obey_robots and json is None and target.startswith(("http://", "https://"))
            )
            if not same_host(url, target) and not may_leave:
                raise RemoteError(f"it redirects to another host: {target[:200]}")
            url = target
        raise RemoteError(f"it redirects more than {_REDIRECTS} times.")

    def _rules(self, url: str) -> Protego:
        if (address := urljoin(url, "/robots.txt")) not in self._robots:
            try:
                reply = self.get(address, {}, obey_robots=False)
            except ComeBackLaterError:
                raise
            except RemoteError as error:
                raise UnavailableError(
                    f"robots.txt cannot be read, so nothing may be fetched: {error}"
                ) from error
            # By RFC 9309, a robots.txt that is not there forbids nothing.
            rules = Protego.parse(
                _OTHER_AGENT.sub(r"\1 another", reply.content.decode("utf-8-sig", "replace"))
            )
            self._delay = max(self._delay, rules.crawl_delay(AGENT) or 0)
            self._robots[address] = rules
        return self._robots[address]

    def _patiently(self, url: str, conditions: Mapping[str, str], json: object) -> Response:
        wait = 0.0
        for attempt in range(self._tries):
            time.sleep(max(wait, self._last + self._delay - time.monotonic()))
            wait = 0.5 * 2**attempt
            try:
                reply = self._in_time(url, conditions, json)
            except (requests.RequestException, urllib3.exceptions.HTTPError, ValueError) as error:
                slow = isinstance(error, requests.Timeout | urllib3.exceptions.TimeoutError)
                cause = (
                    f"no whole answer came within {self._timeout:g} s"
                    if slow
                    else "the connection failed or broke off"
                )
                continue
            finally:
                self._last = time.monotonic()
            if reply.status != 429 and reply.status < 500:
                return reply
            cause = f"the server answered {reply.status}"
            with suppress(urllib3.exceptions.InvalidHeader):
                asked = urllib3.Retry(retry_after_max=10**9).parse_retry_after(
                    reply.headers.get("Retry-After", "")
                )
                if (wait := asked) > LONGEST_WAIT:
                    when = datetime.now() + timedelta(seconds=min(asked, 1e8))
                    raise ComeBackLaterError(
                        f"{cause}, and asks us to stay away for {asked:,.0f} s. "
                        f"Run this again after {when:%H:%M on %Y-%m-%d}."
                    )
        raise UnavailableError(f"{cause}, in {self._tries} tries.")

    def _in_time(self, url: str, conditions: Mapping[str, str], json: object) -> Response:
        """A socket's time-out starts again with every byte, so dripping headers outlast it."""
        outcome: Queue[Response | Exception] = Queue()

        def work() -> None:
            try:
                outcome.put(self._once(url, conditions, json))
            except Exception as error:  # noqa: BLE001 (it is raised again in the caller's thread)
                outcome.put(error)

        Thread(target=work, daemon=True).start()
        try:
            reply = outcome.get(timeout=self._timeout)
        except Empty:
            raise requests.Timeout from None
        if isinstance(reply, Exception):
            raise reply
        return reply

    def _once(self, url: str, conditions: Mapping[str, str], json: object) -> Response:
        deadline = time.monotonic() + self._timeout
        request = self._session.prepare_request(
            requests.Request("GET" if json is None else "POST", url, headers=conditions, json=json)
        )
        settings: Any = self._session.merge_environment_settings(url, {}, True, None, None)
        # Straight to the adapter: a session would read a redirect's body, with no limit.
        with self._session.get_adapter(url).send(
            request, timeout=self._timeout, **settings
        ) as response:
            content = bytearray()
            while response.status_code in (200, 203, 206) and (
                chunk := response.raw.read1(1 << 16, decode_content=True)
            ):
                content += chunk
                if len(content) > self._limit:
                    raise RemoteError(f"it is larger than the limit of {self._limit >> 20} MiB.")
                if time.monotonic() > deadline:
                    raise requests.Timeout
            status = 200 if response.status_code == 203 else response.status_code
            return Response(url, status, response.headers, bytes(content))
