"""Keeping the pages of other sites from using the service through a visitor's browser."""

import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from srl_plugins.server.settings import Settings


class SiteGuard:
    """Refuses a foreign `Origin`, and on the loopback a foreign `Host`.

    A browser sends a `text/plain` POST to any address without asking, so CORS alone stops nothing.
    A site can also point its name at the loopback, and then only `Host` gives it away.
    """

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._origins = set(settings.allowed_origins)
        self._hosts = set(settings.allowed_hosts)
        self._local_names = {"localhost", socket.gethostname().lower(), settings.host.lower()}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(scope) if scope["type"] == "http" else None
        app = JSONResponse({"message": refusal}, 403) if refusal else self._app
        await app(scope, receive, send)

    def _refusal(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host"), headers.get("origin")
        if host is not None and not self._answers_to(_name_in(f"//{host}"), scope["server"][0]):
            return (
                f"The service does not answer to the host {host!r}. "
                "If that is your proxy's name, start the service with --allow-host and the name."
            )
        if origin is not None and not self._trusts(origin.lower(), host or ""):
            return (
                f"Pages of {origin!r} may not call the service. Start it with --allow-origin "
                "if that is your site, or with --allow-host if it is your proxy."
            )
        return None

    def _answers_to(self, name: str, local_address: str) -> bool:
        if "*" in self._hosts or not (self._hosts or _is_loopback(local_address)):
            return True
        return name in {*self._hosts, *self._local_names, local_address} or _is_loopback(name)

    def _trusts(self, origin: str, host: str) -> bool:
        """A proxy may rewrite `Host`, and then its name shows in `Origin` alone."""
        is_our_page = origin.partition("://")[2] == host.lower() or _name_in(origin) in self._hosts
        return is_our_page or not self._origins.isdisjoint({origin, "*"})


def _name_in(url: str) -> str:
    try:
        return (urlsplit(url).hostname or "").removesuffix(".")
    except ValueError:
        return ""


def _is_loopback(name: str) -> bool:
    try:
        address = ip_address(name.removeprefix("::ffff:"))
    except ValueError:
        return name.endswith(".localhost")
    return address.is_loopback
