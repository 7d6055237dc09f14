"""Lets through only small, read-only requests for a known host, and marks every response."""

from collections.abc import Collection

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wordhood.explorer.render import POLICY

LOOPBACK = ("localhost", "127.0.0.1", "::1")
LONGEST_ADDRESS = 4096
LONGEST_HEAD = 32_768

_HEADERS = {
    "content-security-policy": f"{POLICY}; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cross-origin-resource-policy": "same-origin",
    # Another study may be served at the same address tomorrow.
    "cache-control": "private, no-cache",
}


class Guard:
    def __init__(self, app: ASGIApp, hosts: Collection[str]) -> None:
        self._app, self._hosts = app, {host.lower().strip("[]") for host in hosts}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, marked)

    def _refusal(self, scope: Scope) -> PlainTextResponse | None:
        headers = Headers(scope=scope)
        # A hostile page can point a name of its own at this computer, but cannot change this.
        if _host(headers.get("host", "")) not in self._hosts:
            return _refuse(400, "Unknown host. To serve under this name, give --allow-host.")
        if scope["method"] not in ("GET", "HEAD"):
            return _refuse(405, "The explorer is read-only.", allow="GET, HEAD")
        if headers.get("content-length", "0") != "0" or "transfer-encoding" in headers:
            return _refuse(413, "Requests take no body.")
        if len(scope["path"]) + len(scope["query_string"]) > LONGEST_ADDRESS:
            return _refuse(414, "The address is too long.")
        if sum(len(name) + len(value) for name, value in scope["headers"]) > LONGEST_HEAD:
            return _refuse(431, "The headers are too long.")
        return None


def _host(header: str) -> str:
    name, _, port = header.lower().rpartition(":")
    return (name if name and port.isdecimal() else header.lower()).strip("[]")


def _refuse(status: int, text: str, **headers: str) -> PlainTextResponse:
    return PlainTextResponse(text, status, {"connection": "close", **headers})
