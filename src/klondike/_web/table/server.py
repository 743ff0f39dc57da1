"""The card table's server: who may ask, which process answers, the routes, and listening."""

import errno
import gc
import ipaddress
import logging
import os
import secrets
import signal
import socket
import webbrowser
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from threading import Thread
from typing import TypeVar

import anyio
import psutil
import uvicorn
from anyio import to_process
from pydantic import BaseModel, ValidationError
from starlette.applications import Starlette
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from klondike._game.errors import InputError
from klondike._io.processes import start_lean
from klondike._stages.settings import Config
from klondike._web.replay import script_hash
from klondike._web.table import answers, requests, slow_answers
from klondike._web.table.answers import Answer

# Only the table's own page, in the user's own browser, is answered.

_SECRET = "secret"  # its name in the address

# The replay is shown in a frame, which inherits this, and has its script and its styles inline.
_POLICY = (
    "default-src 'self'; script-src 'self' '{}'; style-src 'self' 'unsafe-inline'; "
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


@dataclass
class _Guard:
    """Wraps the application: it refuses strangers, and adds our headers to every answer."""

    app: ASGIApp
    hosts: frozenset[str]  # each as a Host header has it
    secret: str | None
    cookie: str  # a browser shares cookies among a host's ports, so each port has its own

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope)
        if refusal := self._refusal(request):
            await PlainTextResponse(refusal, 403)(scope, receive, send)
            return

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._add_headers(MutableHeaders(scope=message), request)
            await send(message)

        await self.app(scope, receive, send_guarded)

    def _refusal(self, request: HTTPConnection) -> str | None:
        advice = "Open the address that `klondike serve` printed."
        host = request.headers.get("host", "").lower()
        if host not in self.hosts:  # another site's name can be made to lead to this machine
            return f"This request is made out to another host. {advice}"
        is_own = request.headers.get("sec-fetch-site", "none") in ("none", "same-origin")
        if not (is_own or _follows_a_link(request)) or (
            request.headers.get("origin", f"http://{host}") != f"http://{host}"
        ):
            return f"This request comes from another site. {advice}"
        shown = request.query_params.get(_SECRET, ""), request.cookies.get(self.cookie, "")
        if self.secret and not any(map(self._is_secret, shown)):
            return f"This request lacks the table's secret. {advice}"
        return None

    def _is_secret(self, text: str) -> bool:
        return secrets.compare_digest(text.encode(), (self.secret or "").encode())

    def _add_headers(self, headers: MutableHeaders, request: HTTPConnection) -> None:
        headers["Content-Security-Policy"] = _POLICY.format(script_hash())
        headers["X-Content-Type-Options"] = "nosniff"
        headers["Cache-Control"] = "no-cache"
        if self.secret and _SECRET in request.query_params:
            headers["Set-Cookie"] = f"{self.cookie}={self.secret}; HttpOnly; SameSite=Lax"


def _follows_a_link(request: HTTPConnection) -> bool:
    """Any page may link to the table. It cannot read what then opens, nor frame it."""
    asks = request.scope["method"], request.scope["path"], request.headers.get("sec-fetch-dest")
    return asks == ("GET", "/", "document")


# Slow work goes to other processes, so that a move never waits for it and it can be stopped.

_WORKERS = 2
_MOST_WAITING = 40
_WATCH_SECONDS = 0.1

Result = TypeVar("Result")


class _UnavailableError(Exception):
    """The request was sound, but its work was not done."""


class _Workers:
    def __init__(self) -> None:
        self._limiter = anyio.CapacityLimiter(_WORKERS)
        os.environ["PYTHONSAFEPATH"] = "1"  # or a random.py in the working folder would be imported

    async def run(
        self, work: Callable[[], Answer], is_abandoned: Callable[[], Awaitable[bool]]
    ) -> Answer:
        """Have a worker do the work. It is killed once nobody waits for its answer."""
        if self._limiter.statistics().tasks_waiting >= _MOST_WAITING:
            raise _UnavailableError("too much work is waiting. Try again in a moment")

        in_worker = partial(
            to_process.run_sync, _in_worker, work, cancellable=True, limiter=self._limiter
        )
        try:
            return await _unless(is_abandoned, in_worker)
        except anyio.BrokenWorkerProcess as error:
            raise _UnavailableError("a worker ended before its work was done") from error


async def _unless(
    is_abandoned: Callable[[], Awaitable[bool]], work: Callable[[], Awaitable[Result]]
) -> Result:
    """Wait for some work, but no longer than anybody does."""

    async def watch() -> None:
        while not await is_abandoned():
            await anyio.sleep(_WATCH_SECONDS)
        tasks.cancel_scope.cancel()

    outcome: Result | Exception = _UnavailableError("the work was stopped")
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(watch)
        try:
            outcome = await work()
        except Exception as error:  # or the task group would wrap it
            outcome = error
        tasks.cancel_scope.cancel()
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _in_worker(work: Callable[[], Answer]) -> Answer:
    _settle_in()
    return work()


@cache
def _settle_in() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server ends its workers itself
    os.nice(10)  # so that moves come first, however few the cores
    start_lean()


# The routes.

Asked = TypeVar("Asked", bound=BaseModel)


def _new_app(config: Config, is_stopping: Callable[[], bool]) -> Starlette:
    workers = _Workers()

    async def has_stopped() -> bool:
        return is_stopping()

    async def read(request: Request, kind: type[Asked]) -> Asked:
        """A request that is only half sent must not hold up Ctrl-C."""
        return _checked(await _unless(has_stopped, request.body), kind)

    def plain(path: str, work: Callable[[Config], Answer]) -> Route:
        async def endpoint(_: Request) -> Response:
            return JSONResponse(work(config))

        return Route(path, endpoint)

    def quick(path: str, kind: type[Asked], work: Callable[[Asked, Config], Answer]) -> Route:
        async def endpoint(request: Request) -> Response:
            return JSONResponse(work(await read(request, kind), config))

        return Route(path, endpoint, methods=["POST"])

    def slow(path: str, kind: type[Asked], work: Callable[[Asked, Config], Answer]) -> Route:
        async def endpoint(request: Request) -> Response:
            async def is_abandoned() -> bool:
                return is_stopping() or await request.is_disconnected()

            asked = await read(request, kind)
            return JSONResponse(await workers.run(partial(work, asked, config), is_abandoned))

        return Route(path, endpoint, methods=["POST"])

    routes = [
        plain("/api/choices", answers.choices),
        plain("/api/compiling", answers.compiling),
        quick("/api/turn", requests.Turn, answers.turn),
        quick("/api/entry", requests.EnteredCards, answers.entered_game),
        quick("/api/entered", requests.GameSoFar, answers.entered_cards),
        quick("/api/mend", requests.MendedCard, answers.mended_card),
        slow("/api/advice", requests.GameSoFar, slow_answers.advice),
        slow("/api/coaching", requests.LastMoves, slow_answers.coaching),
        slow("/api/verdict", requests.GameSoFar, slow_answers.verdict),
        slow("/api/replay", requests.ReplayWish, slow_answers.replay_page),
        slow("/api/rates", requests.Nothing, slow_answers.study_rates),
        slow("/api/winnable", requests.Wish, slow_answers.winnable_deal),
        slow("/api/upload", requests.Upload, slow_answers.uploaded_deal),
        Mount("/cards", StaticFiles(packages=[("klondike._web", "cards")])),
        Mount("/", StaticFiles(packages=[("klondike._web.table", "page")], html=True)),
    ]
    refusals = {InputError: 400, ClientDisconnect: 400, _UnavailableError: 503}
    handlers = {kind: partial(_refuse, status) for kind, status in refusals.items()}
    return Starlette(routes=routes, exception_handlers=handlers, max_body_size=requests.MOST_BYTES)


def _checked(body: bytes, kind: type[Asked]) -> Asked:
    try:
        return kind.model_validate_json(body)
    except ValidationError as error:
        fault = error.errors(include_input=False)[0]
        where = ".".join(map(str, fault["loc"])) or "the request"
        raise InputError(f"{where}: {fault['msg']}") from error


async def _refuse(status: int, _: Request, error: Exception) -> Response:
    return JSONResponse({"error": str(error)}, status)


# Listening, saying where, and stopping.

_LOOPBACK = "127.0.0.1"
_YOUNG_OBJECTS = 2000  # a command seldom looks for garbage, but each connection leaves some


def serve_table(config: Config, host: str | None, port: int, opens_browser: bool) -> None:
    """Serve until Ctrl-C. With a host, every visitor must have the secret."""
    listener = _listener(host or _LOOPBACK, port)
    bound, port = listener.getsockname()[:2]
    names = _own_addresses(listener.family) if ipaddress.ip_address(bound).is_unspecified else []
    names = [f"[{name}]" if ":" in name else name for name in names or [host or _LOOPBACK]]
    ports = [":80", ""] if port == 80 else [f":{port}"]
    hosts = frozenset(name.lower() + each for name in (*names, "localhost") for each in ports)
    secret = secrets.token_urlsafe(12) if host else None

    app = _Guard(_new_app(config, lambda: server.should_exit), hosts, secret, f"klondike-{port}")
    settings = uvicorn.Config(
        app, log_level="error", lifespan="off", ws="none", timeout_graceful_shutdown=2
    )
    server = uvicorn.Server(settings)
    logging.getLogger("asyncio").setLevel(logging.ERROR)  # it may warn of a worker that we killed

    query = f"?{_SECRET}={secret}" if secret else ""
    addresses = [f"http://{name}:{port}/{query}" for name in names]
    print("The card table is at", "\n               or at ".join(addresses))
    print("Ctrl-C stops it. Your games stay in the browser.", flush=True)
    if opens_browser:
        Thread(target=webbrowser.open, args=addresses[-1:], daemon=True).start()
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS)
    with suppress(KeyboardInterrupt):
        server.run([listener])


def _listener(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:  # the latter for a name that cannot be encoded
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise InputError(f"port {port} is in use. Choose another with --port") from error
        raise InputError(
            f"cannot listen on {host}, port {port}: {error}. --host takes an address of this "
            "machine, or 0.0.0.0 for all of them"
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer waits 40 ms
    return listener


def _own_addresses(family: socket.AddressFamily) -> list[str]:
    """This machine's addresses, with those that a phone might reach first."""
    every = (each for group in psutil.net_if_addrs().values() for each in group)
    found = [ipaddress.ip_address(each.address) for each in every if each.family == family]
    usable = sorted((each for each in found if not each.is_link_local), key=lambda a: a.is_loopback)
    return list(map(str, usable))
