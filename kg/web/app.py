"""Routes, and what every request must pass before a worker sees it."""

import re
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from ipaddress import ip_address
from threading import Event
from urllib.parse import parse_qsl, quote

import anyio
from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kg.api.browsing import SIZE_LIMIT
from kg.display.text import visible
from kg.web import dataset, evidence, method, nodes, pages, protocol, ranking, render
from kg.web.exchange import HttpError, Job, PageRequest, Reply
from kg.web.workers import WORKERS, Pool

REQUEST_LIMIT = 4 * SIZE_LIMIT
WAITING_LIMIT = 256
# The explorer's own questions always end, and a first audit of a large store takes a while.
_PAGE_SECONDS = 120
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; "
        "base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host.strip("[]")).is_loopback
    return host.lower() == "localhost"


class _Guard:
    """Adds the security headers. On loopback, it refuses a site whose name was pointed at us."""

    def __init__(self, app: ASGIApp, local: bool) -> None:
        self._app, self._local = app, local

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app, host = self._app, re.sub(r":\d+$", "", Headers(scope=scope).get("host", ""))
        if self._local and not is_loopback(host):
            app = PlainTextResponse("This server answers only as localhost.\n", 403)
        await app(scope, receive, with_headers)


def _form(encoded: bytes) -> list[tuple[str, str]]:
    return parse_qsl(encoded.decode(), keep_blank_values=True, errors="strict", max_num_fields=200)


async def _body(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        if len(body := body + chunk) > REQUEST_LIMIT:
            raise HttpError(413, f"The request is over the limit of {REQUEST_LIMIT:,} bytes.")
    return bytes(body)


async def _fields(request: Request) -> list[tuple[str, str]]:
    try:
        fields = _form(request.scope["query_string"])
        if request.method != "POST":
            return fields
        media_type, _, rest = request.headers.get("content-type", "").lower().partition(";")
        if media_type.strip() == "application/sparql-update":
            raise HttpError(403, "This endpoint is read-only.")
        if "charset" not in rest or "utf-8" in rest:
            if media_type.strip() == "application/sparql-query":
                return [*fields, ("query", (await _body(request)).decode())]
            if media_type.strip() == "application/x-www-form-urlencoded":
                return fields + _form(await _body(request)) or [("", "")]
    except (ValueError, ClientDisconnect) as error:
        raise HttpError(
            400, "The request is not whole UTF-8 text, or has too many parameters."
        ) from error
    raise HttpError(
        415, "POST takes application/sparql-query or application/x-www-form-urlencoded, in UTF-8."
    )


def _response(reply: Reply) -> Response:
    headers = {"Vary": "Accept", "Cache-Control": "no-cache"}
    if reply.download:
        name = quote(reply.download, safe="")
        headers["Content-Disposition"] = f"attachment; filename*=UTF-8''{name}"
    return Response(reply.body, reply.status, headers, reply.media_type)


def _wants_page(request: Request) -> bool:
    return request.headers.get("accept", "").startswith("text/html")


async def _failure(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, message, headers = error.status_code, error.detail, error.headers
    else:
        status, message, headers = getattr(error, "status", 500), str(error), None
    if _wants_page(request):
        response = _response(render.html("error", None, status, code=status, message=message))
    else:
        response = _response(Reply(f"{visible(message)}\n".encode(), status=status))
    response.headers.update(headers or {})
    return response


async def _while_connected(
    request: Request, work: Callable[[Event], Reply], seats: anyio.CapacityLimiter
) -> Reply | HttpError:
    """A client that hangs up loses its place in the queue, and its query is ended."""
    gone = Event()
    outcome: Reply | HttpError = HttpError(499, "The client has gone.")
    async with anyio.create_task_group() as group:

        async def watch() -> None:
            while (await request.receive())["type"] != "http.disconnect":
                pass
            gone.set()
            group.cancel_scope.cancel()

        group.start_soon(watch)
        try:
            outcome = await anyio.to_thread.run_sync(
                work, gone, limiter=seats, abandon_on_cancel=True
            )
        except HttpError as error:
            outcome = error
        group.cancel_scope.cancel()
    return outcome


def application(pool: Pool, timeout: float, local: bool, origins: Sequence[str]) -> Starlette:
    seats = anyio.CapacityLimiter(WORKERS)

    def handler(job: Job, seconds: float) -> Callable[[Request], Awaitable[Response]]:
        async def handle(request: Request) -> Response:
            fields = await _fields(request)
            if job is protocol.sparql and not fields and _wants_page(request):
                return RedirectResponse("/query", 303)
            if seats.statistics().tasks_waiting >= WAITING_LIMIT:
                raise HttpError(503, "The server is busy. Try again soon.")
            name, url = request.path_params.get("name", ""), str(request.url).partition("?")[0]
            accept = ",".join(request.headers.getlist("accept"))
            page_request = PageRequest(fields, accept, name, url)
            work = partial(pool.run, job, page_request, seconds)
            outcome = await _while_connected(request, work, seats)
            if isinstance(outcome, Reply):
                return _response(outcome)
            if job is pages.query and outcome.status >= 500:
                form = pages.query_form(None, page_request, None, str(outcome), outcome.status)
                return _response(form)
            raise outcome

        return handle

    own = {
        "/": pages.home,
        "/search": pages.search,
        "/audit": pages.audit,
        "/sources": pages.sources,
        "/method": method.named,
        "/parts": dataset.named,
        "/ranking": ranking.download,
        "/node": nodes.node,
        "/id/{name:path}": nodes.node,
        "/kept/{name}": evidence.download,
    }
    routes = [
        Route("/sparql", handler(protocol.sparql, timeout), methods=["GET", "POST"]),
        Route("/query", handler(pages.query, timeout), methods=["GET", "POST"]),
        Route("/api", handler(protocol.template, timeout)),
        Route("/api/{name:path}", handler(protocol.template, timeout)),
        Route("/picture/{name}", handler(evidence.picture, timeout)),
        Route("/export", handler(protocol.turtle, timeout)),
        *(Route(path, handler(job, max(timeout, _PAGE_SECONDS))) for path, job in own.items()),
        Mount("/static", StaticFiles(packages=[("kg.web", "static")])),
    ]
    cors = Middleware(CORSMiddleware, allow_origins=origins, allow_methods=["GET", "POST"])
    middleware = [Middleware(_Guard, local=local), *([cors] if origins else [])]
    handlers = {HttpError: _failure, HTTPException: _failure}
    return Starlette(routes=routes, middleware=middleware, exception_handlers=handlers)
