"""How much a request may carry. FastAPI reads a body before it checks who sent it."""

from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from catlab.data.importing import limits
from catlab.data.pictures import reader
from catlab.errors import BusyError, TooLargeError
from catlab.live import large_photos
from catlab.web.language import error_response, worded
from catlab.web.throttle import Quota

FORM_OVERHEAD = 100_000
JSON_BYTES, GUEST_JSON_BYTES = 1_000_000, 20_000


def _is_upload(request: HTTPConnection) -> bool:
    return request.headers.get("content-type", "").lower().startswith("multipart/")


def _limit(request: HTTPConnection) -> int:
    is_host = request.scope["visitor"].is_host
    if not _is_upload(request):
        return JSON_BYTES if is_host else GUEST_JSON_BYTES
    if not is_host:
        return large_photos.MAX_BYTES
    is_import = request.scope["path"].startswith("/api/imports/")
    return limits.MAX_TOTAL_BYTES if is_import else reader.MAX_BYTES


def too_large(request: HTTPConnection) -> TooLargeError:
    megabytes = f"{_limit(request) / 1e6:g}"
    return TooLargeError("The upload is larger than {limit} MB.", limit=megabytes)


class LimitBodies:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._guests_uploads = Quota(each=60_000_000, total=500_000_000)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request, visitor = HTTPConnection(scope), scope["visitor"]
        limit = _limit(request)
        most = limit + min(limit, FORM_OVERHEAD)
        if int(request.headers.get("content-length", 0)) > most:  # Starlette would not say why
            return await error_response(too_large(request), request)(scope, receive, send)
        app = RequestBodyLimitMiddleware(self._app, most)
        if visitor.is_host or not _is_upload(request):
            return await app(scope, receive, send)
        held = 0

        async def receive_within_quota() -> Message:
            """A guest's upload counts from its arrival until it is answered."""
            nonlocal held
            message = await receive()
            size = len(message.get("body", b""))
            if not self._guests_uploads.take(visitor.id, size):
                busy = BusyError("The server is busy. Try again in a few seconds.")
                raise HTTPException(busy.status, worded(busy, request))
            held += size
            return message

        try:
            return await app(scope, receive_within_quota, send)
        finally:
            self._guests_uploads.give_back(visitor.id, held)
