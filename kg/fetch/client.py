"""Polite HTTP: robots.txt, a rate, patience with a busy server, and limits of time and size."""

import time
from collections.abc import Mapping
from contextlib import suppress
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


class UnavailableError(RemoteError):
    """The server is busy or out of reach, whatever the page."""


class ForbiddenError(RemoteError):
    """robots.txt forbids the page."""


class Reply(NamedTuple):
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
    def __init__(self, delay: float, timeout: float) -> None:
        self._delay, self._timeout = delay, timeout
        self._session = requests.Session()
        self._session.headers.update(
            {"User-Agent": AGENT, "Accept": "text/markdown, text/plain, */*;q=0.1"}
        )
        self._robots: dict[str, Protego] = {}
        self._last = float("-inf")

    def get(self, url: str, conditions: Mapping[str, str], obey_robots: bool = True) -> Reply:
        """The reply at the end of any redirects that stay on the host."""
        for _ in range(_REDIRECTS + 1):
            if obey_robots and not self._rules(url).can_fetch(url, AGENT):
                raise ForbiddenError("robots.txt forbids it.")
            reply = self._patiently(url, conditions)
            if reply.status not in (301, 302, 303, 307, 308):
                return reply
            target = ""
            with suppress(ValueError):
                target = urljoin(url, reply.headers.get("Location", ""))
            if not same_host(url, target):
                raise RemoteError(f"it redirects to another host: {target[:200]}")
            url = target
        raise RemoteError(f"it redirects more than {_REDIRECTS} times.")

    def _rules(self, url: str) -> Protego:
        if (address := urljoin(url, "/robots.txt")) not in self._robots:
            try:
                reply = self.get(address, {}, obey_robots=False)
            except RemoteError as error:
                raise UnavailableError(
                    f"robots.txt cannot be read, so nothing may be fetched: {error}"
                ) from error
            # By RFC 9309, a robots.txt that is not there forbids nothing.
            rules = Protego.parse(reply.content.decode("utf-8-sig", "replace"))
            self._delay = max(self._delay, rules.crawl_delay(AGENT) or 0)
            self._robots[address] = rules
        return self._robots[address]

    def _patiently(self, url: str, conditions: Mapping[str, str]) -> Reply:
        wait = 0.0
        for attempt in range(TRIES):
            time.sleep(max(wait, self._last + self._delay - time.monotonic()))
            wait = 0.5 * 2**attempt
            try:
                reply = self._once(url, conditions)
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
                asked = urllib3.Retry().parse_retry_after(reply.headers.get("Retry-After", ""))
                wait = min(asked, LONGEST_WAIT)
        raise UnavailableError(f"{cause}, in {TRIES} tries.")

    def _once(self, url: str, conditions: Mapping[str, str]) -> Reply:
        deadline = time.monotonic() + self._timeout
        request = self._session.prepare_request(requests.Request("GET", url, headers=conditions))
        settings: Any = self._session.merge_environment_settings(url, {}, True, None, None)
        # Straight to the adapter: a session would read a redirect's body, with no limit.
        with self._session.get_adapter(url).send(
            request, timeout=self._timeout, **settings
        ) as response:
            content = bytearray()
            while response.status_code == 200 and (
                chunk := response.raw.read1(1 << 16, decode_content=True)
            ):
                content += chunk
                if len(content) > LIMIT:
                    raise RemoteError(f"it is larger than the limit of {LIMIT >> 20} MiB.")
                if time.monotonic() > deadline:
                    raise requests.Timeout
            return Reply(url, response.status_code, response.headers, bytes(content))
