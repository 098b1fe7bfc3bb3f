"""Who is asking, and whether the request may come in at all.

Without --share the server is on loopback and everyone is the host. With it, the host is whoever
holds the key, and everyone else is a guest known by a random cookie.
"""

import hashlib
import ipaddress
import re
import secrets
from dataclasses import dataclass
from functools import partial
from urllib.parse import urlencode, urlsplit

from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from catlab.errors import BusyError, CatlabError, ForbiddenError
from catlab.live.workers import HOST, asker
from catlab.settings import Settings
from catlab.web.language import error_response
from catlab.web.throttle import Throttle

HOST_COOKIE, DEVICE_COOKIE = "catlab_host", "catlab_device"
COOKIE_SECONDS = 365 * 24 * 3600
# No outsider can point a name under these at this machine.
LOCAL_SUFFIXES = (".localhost", ".local", ".lan", ".home.arpa", ".internal", ".test")


SECURITY_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; "
        b"base-uri 'none'; form-action 'self'; frame-ancestors 'self'",
    ),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"referrer-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
]


@dataclass(frozen=True)
class Visitor:
    id: str  # HOST, or a guest's device
    returning: bool = True  # False on a guest's first request, before the cookie comes back

    @property
    def is_host(self) -> bool:
        return self.id == HOST


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings, key: str | None) -> None:
        self._app = app
        self._share = settings.share
        self._public = urlsplit(settings.public_url or "")
        self._pass = _digest(key) if key else secrets.token_hex()
        self._each_guest = Throttle(burst=200, per_second=25)
        self._all_guests = Throttle(burst=4000, per_second=600)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request = HTTPConnection(scope)
        visitor = scope["visitor"] = self._identify(request)
        scope["make_host"] = partial(self._make_host, request)
        asker.set(visitor.id)
        headers = SECURITY_HEADERS.copy()
        if not visitor.returning:
            cookie = f"{DEVICE_COOKIE}={visitor.id}; Path=/; Max-Age={COOKIE_SECONDS}"
            secure = "; Secure" if self._over_tls(request) else ""
            headers.append((b"set-cookie", f"{cookie}; HttpOnly; SameSite=Lax{secure}".encode()))

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *headers]
            await send(message)

        answer: ASGIApp = self._app
        try:
            self._check_host(request)
            self._check_origin(request)
            self._check_rate(request, visitor)
            if self._share and "key" in request.query_params:
                answer = self._sign_in(request)
        except CatlabError as error:
            answer = error_response(error, request)
        await answer(scope, receive, send_with_headers)
        return None

    def _over_tls(self, request: HTTPConnection) -> bool:
        """uvicorn believes only a proxy on loopback, which one outside a container is not.

        Anyone may be believed here: a false claim only costs its sender their own cookie.
        """
        forwarded = request.headers.get("x-forwarded-proto", "").partition(",")[0].strip().lower()
        at_public_url = request.headers.get("host", "").lower() == self._public.netloc.lower()
        scheme = forwarded or (self._public.scheme if at_public_url else "")
        return "https" in (scheme, request.scope["scheme"])

    def _is_pass(self, digest: str) -> bool:
        return secrets.compare_digest(digest.encode(), self._pass.encode())

    def _identify(self, request: HTTPConnection) -> Visitor:
        scheme, _, key = request.headers.get("authorization", "").partition(" ")
        if (
            not self._share
            or self._is_pass(request.cookies.get(HOST_COOKIE, ""))
            or (scheme.lower() == "bearer" and self._is_pass(_digest(key)))
        ):
            return Visitor(HOST)
        device = request.cookies.get(DEVICE_COOKIE, "")
        if re.fullmatch("[0-9a-f]{32}", device):
            return Visitor(device)
        return Visitor(secrets.token_hex(16), returning=False)

    def _sign_in(self, request: HTTPConnection) -> Response:
        """Trade the key for a cookie, and take it out of the address bar."""
        if not self._is_pass(_digest(request.query_params["key"])):
            raise ForbiddenError("This host key is wrong. Use the link that catlab printed.")
        query = urlencode([item for item in request.query_params.multi_items() if item[0] != "key"])
        path = "/" + request.scope["path"].lstrip("/\\")
        response = RedirectResponse(f"{path}?{query}" if query else path, 303)
        self._make_host(request, response)
        return response

    def _make_host(self, request: HTTPConnection, response: Response) -> None:
        secure = self._over_tls(request)
        response.set_cookie(HOST_COOKIE, self._pass, COOKIE_SECONDS, httponly=True, secure=secure)

    def _check_host(self, request: HTTPConnection) -> None:
        """A website that points its own name at this machine (DNS rebinding) gets nothing."""
        name = re.sub(r":\d+$", "", request.headers.get("host", "").lower()).strip("[]")
        try:
            allowed = ipaddress.ip_address(name).is_loopback or self._share
        except ValueError:
            local = "." not in name or name.endswith(LOCAL_SUFFIXES)
            allowed = name == "localhost" or (
                self._share and (local or name == self._public.hostname)
            )
        if not allowed:
            raise ForbiddenError(
                "catlab does not answer at “{name}”. Start it with --share --public-url ADDRESS "
                "to use this name.",
                name=name,
            )

    def _check_origin(self, request: HTTPConnection) -> None:
        origin = request.headers.get("origin")
        own = {request.headers.get("host", "").lower(), self._public.netloc.lower()} - {""}
        foreign = origin is not None and origin.lower().partition("://")[2] not in own
        # Pictures and scripts embedded by another site come with no Origin.
        embedded = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if foreign or (embedded and request.scope["path"].startswith("/api/")):
            raise ForbiddenError("Requests from other websites are refused.")

    def _check_rate(self, request: HTTPConnection, visitor: Visitor) -> None:
        path = request.scope["path"]
        if visitor.is_host or path.startswith("/static/") or path == "/healthz":
            return
        alone = not visitor.returning or self._each_guest.take(visitor.id)
        if not (alone and self._all_guests.take()):
            raise BusyError("Too many requests. Wait a few seconds.")
