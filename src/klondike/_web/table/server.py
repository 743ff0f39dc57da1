"""Listening, saying where, and stopping."""

import errno
import gc
import ipaddress
import logging
import secrets
import socket
import webbrowser
from contextlib import suppress
from threading import Thread

import psutil
import uvicorn

from klondike._config.model import Config
from klondike._game.errors import InputError
from klondike._web.table.guard import SECRET, Guard
from klondike._web.table.routes import new_app

_LOOPBACK = "127.0.0.1"
_YOUNG_OBJECTS = 2000  # a command seldom looks for garbage, but each connection leaves some


def serve_table(config: Config, host: str | None, port: int, opens_browser: bool) -> None:
    """Until Ctrl-C. With a host, every visitor must have the secret."""
    listener = _listener(host or _LOOPBACK, port)
    bound, port = listener.getsockname()[:2]
    names = _own_addresses(listener.family) if ipaddress.ip_address(bound).is_unspecified else []
    names = [f"[{name}]" if ":" in name else name for name in names or [host or _LOOPBACK]]
    ports = [f":{port}", *[""] * (port == 80)]
    hosts = frozenset(name.lower() + each for name in (*names, "localhost") for each in ports)
    secret = secrets.token_urlsafe(12) if host else None

    app = Guard(new_app(config, lambda: server.should_exit), hosts, secret, f"klondike-{port}")
    settings = uvicorn.Config(
        app, log_level="error", lifespan="off", ws="none", timeout_graceful_shutdown=2
    )
    server = uvicorn.Server(settings)
    logging.getLogger("asyncio").setLevel(logging.ERROR)  # it may warn of a worker that we killed

    addresses = [f"http://{name}:{port}/{f'?{SECRET}={secret}' * bool(secret)}" for name in names]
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
    """Those that a phone might reach come first."""
    every = (each for group in psutil.net_if_addrs().values() for each in group)
    found = [ipaddress.ip_address(each.address) for each in every if each.family == family]
    usable = sorted((each for each in found if not each.is_link_local), key=lambda a: a.is_loopback)
    return list(map(str, usable))
