"""Only the table's own page, in the user's own browser, is answered."""

import secrets
from dataclasses import dataclass

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from klondike._web.replay import script_hash

SECRET = "secret"  # its name in the address

# The replay is shown in a frame, which inherits this, and has its script and its styles inline.
_POLICY = (
    "default-src 'self'; script-src 'self' '{}'; style-src 'self' 'unsafe-inline'; "
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


@dataclass
class Guard:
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
        if not is_own or request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return f"This request comes from another site. {advice}"
        shown = request.query_params.get(SECRET, ""), request.cookies.get(self.cookie, "")
        if self.secret and not any(map(self._is_secret, shown)):
            return f"This request lacks the table's secret. {advice}"
        return None

    def _is_secret(self, text: str) -> bool:
        return secrets.compare_digest(text.encode(), (self.secret or "").encode())

    def _add_headers(self, headers: MutableHeaders, request: HTTPConnection) -> None:
        headers["Content-Security-Policy"] = _POLICY.format(script_hash())
        headers["X-Content-Type-Options"] = "nosniff"
        headers["Cache-Control"] = "no-cache"
        if self.secret and SECRET in request.query_params:
            headers["Set-Cookie"] = f"{self.cookie}={self.secret}; HttpOnly; SameSite=Strict"
